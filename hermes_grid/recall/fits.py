"""How well each note fits a text: the weight of the words that they share, against the text's length."""

import functools
import heapq
import math
from collections.abc import Callable
from typing import NamedTuple

from hermes_grid.index.view import Posting, View
from hermes_grid.model import Entry
from hermes_grid.recall.overlap import Overlap, holders_by_other_words, is_telling, weight_in_language
from hermes_grid.recall.query import Query
from hermes_grid.text.fold import is_han
from hermes_grid.text.terms import all_terms, is_distinctive, is_word, word_count
from hermes_grid.text.terms import terms as meaningful_terms

_OTHER_WORD = 0.62  # the word itself, which weighs up to 1, is surer
_EVERYDAY_NAME = 0.6
_NAMED_DAY = 1.8
_NOUN_OF_ONE_CHARACTER = 2.2  # times any other character
_IN_A_CUE = 1.55  # that is said in full: the model stated that these words are to bring the note
_IN_THE_OPENING = 0.4  # a note names its subject first, and one about a word fits better than one that has it
_OPENING = 24  # characters
_IN_ANOTHER_SENTENCE = 0.1
_SAY_OF_THE_NOTES = 0.1  # in how rare a word is: a main subject is common in them, and still matters

_BAR = 0.34
_SHORT = 7.4  # words; each as many again add the bar once more
_RISE_WITH_SIZE = 0.3
_USUAL_SIZE = 100  # notes
_USUAL_LENGTH = 150  # characters
_LOSS_OF_A_LONG_NOTE = 0.15
_MOST_LENGTHS = 4
_MOST_COMPARED = 60
_REMEMBERED_CUES = 10_000


class Fit(NamedTuple):
    entry: Entry
    score: float  # 1 is just worth sending
    terms: set[str]  # the telling ones, if there are any
    others: list[str]  # what else they share, in words for a person
    is_telling: bool  # and more than everyday words or stray characters
    is_by_day: bool  # it names a day that was asked for


class _Clue(NamedTuple):
    """Something in the text that notes may have too."""

    term: str  # by which it belongs to a sentence
    weight: float
    found_as: dict[Posting, str]  # if not as the term itself


class Fits:
    """`favour` multiplies a note's score, and is 0 for one that is not wanted."""

    def __init__(self, view: View, query: Query, overlap: Overlap, favour: Callable[[Posting], float]) -> None:
        self._query, self._overlap = query, overlap
        self._clues: dict[str, _Clue] = {}
        self._shared = {posting: set(terms) for posting, terms in overlap.shared.items()}
        self._by_day: set[Posting] = set()
        self._add_words(view)
        self._add_days(view)
        self._requests = [(terms, self._bar(terms)) for terms in query.requests()]
        self._whole_bar = self._bar(query.terms)
        favours = {posting: factor for posting in self._shared if (factor := favour(posting))}
        entries = view.entries_at(self._worth_comparing(favours))
        self.of = {
            posting: self._fit(posting, entries[posting], words, favours[posting])
            for posting, words in view.words_at(entries).items()
        }

    def _add_words(self, view: View) -> None:
        """A word and its others are one thing: they count once in a note, and are as rare as all together."""
        overlap, counts = self._overlap, dict(self._overlap.counts)
        for said, by_other in holders_by_other_words(view, self._query).items():
            terms = self._query.terms.intersection(all_terms(said))
            lacking = {
                p: w for p, w in by_other.items() if not (terms and terms <= overlap.shared.get(p, set()))
            }
            together = len(lacking) + min((overlap.counts[term] for term in terms), default=0)
            counts |= {term: max(counts[term], together) for term in terms}
            self._add(f"{said} =", min(terms, default=""), _OTHER_WORD * self._rareness(together), lacking)
        for term, count in counts.items():
            if count:
                self._clues[term] = _Clue(term, weight_in_language(term) * self._rareness(count), {})

    def _add_days(self, view: View) -> None:
        """The more else a message says, the less it asks for everything on those days."""
        by_words: dict[str, dict[Posting, str]] = {}
        for days in self._query.days(view.tree.today):
            by_words.setdefault(days.words, {}).update(view.naming_days(days.first, days.last))
        for words, naming in by_words.items():
            own = self._query.terms.intersection(all_terms(words))
            others = word_count(frozenset(filter(is_distinctive, self._query.terms - own)))
            self._add(f"{words} →", min(own, default=""), _NAMED_DAY / (1 + others), naming)
            self._by_day.update(naming)

    def _add(self, name: str, term: str, weight: float, found_as: dict[Posting, str]) -> None:
        self._clues[name] = _Clue(term, weight, found_as)
        for posting in found_as:
            self._shared.setdefault(posting, set()).add(name)

    def _rareness(self, holders: int) -> float:
        return math.pow(self._overlap.rareness(holders), _SAY_OF_THE_NOTES)

    def _bar(self, terms: set[str]) -> float:
        """More words, and more notes, have more in common by chance."""
        length = 1 + word_count(frozenset(filter(is_word, terms))) / _SHORT
        size = (1 + self._overlap.total / _USUAL_SIZE) / 2
        return _BAR * length * math.pow(size, _RISE_WITH_SIZE)

    def _worth_comparing(self, favours: dict[Posting, float]) -> set[Posting]:
        """Judged without reading them. Each request has its own, or a long text would crowd them out."""
        in_order, chosen = sorted(favours, key=Posting.order), set()
        for terms in (self._query.terms | {""}, *(terms for terms, _ in self._requests)):
            weights = {name: clue.weight * (clue.term in terms) for name, clue in self._clues.items()}
            rough = {p: favours[p] * math.fsum(map(weights.__getitem__, self._shared[p])) for p in in_order}
            chosen.update(heapq.nlargest(_MOST_COMPARED, filter(rough.get, in_order), key=rough.__getitem__))
        return chosen

    def _fit(self, posting: Posting, entry: Entry, real_words: list[str], favour: float) -> Fit:
        opening, cues = set(all_terms(entry.in_full[:_OPENING])), self._in_cues_said(entry)
        weights: dict[str, float] = {}  # by term
        telling, others = set(), []
        for name in sorted(self._shared[posting]):
            term, weight, found_as = self._clues[name]
            own = all_terms(found_as[posting]) if found_as else [term]
            if found_as:
                others.append(f"{name} {found_as[posting]}")
            elif is_telling(term, real_words):
                telling.add(term)
                weight *= _NOUN_OF_ONE_CHARACTER if len(term) == 1 else 1
            elif term in self._query.capitalised and term.title() in entry.text:  # a name, such as May
                telling.add(term)
                weight = max(weight, _EVERYDAY_NAME)
            elif len(term) > 1 and is_han(term[0]) and term not in cues:
                continue
            weight *= 1 + _IN_A_CUE * cues.issuperset(own) + _IN_THE_OPENING * opening.issuperset(own)
            weights[term] = weights.get(term, 0) + weight
        for term in _shortened(self._query, real_words) - telling:
            telling.add(term)
            weights[term] = weight_in_language(term)
        telling |= cues.intersection(weights)
        length = 1 + _LOSS_OF_A_LONG_NOTE * (min(len(entry.in_full) / _USUAL_LENGTH, _MOST_LENGTHS) - 1)
        score, is_clue = favour * self._score(weights) / length, bool(telling or others)
        return Fit(entry, score, telling if is_clue else set(weights), others, is_clue, posting in self._by_day)

    def _in_cues_said(self, entry: Entry) -> set[str]:
        return {
            term for cue in map(_terms_of_cue, entry.marks.cues) if cue <= self._query.terms for term in cue
        }

    def _score(self, weights: dict[str, float]) -> float:
        """By the best sentence, or by a request that is judged apart from the rest."""

        def within(terms: set[str]) -> float:
            return math.fsum(weight for term, weight in weights.items() if term in terms or not term)

        best = max(map(within, self._query.sentences), default=0)
        whole = best + _IN_ANOTHER_SENTENCE * (math.fsum(weights.values()) - best)
        return max([whole / self._whole_bar, *(within(terms) / bar for terms, bar in self._requests)])


@functools.lru_cache(_REMEMBERED_CUES)
def _terms_of_cue(cue: str) -> set[str]:
    return meaningful_terms(cue)


def _shortened(query: Query, real_words: list[str]) -> set[str]:
    """Chinese shortens a name to its first character and a later one: 招行 for 招商银行."""
    pairs = {word[0] + later for word in real_words for later in word[2:]}
    return set(filter(is_distinctive, pairs & query.terms))
