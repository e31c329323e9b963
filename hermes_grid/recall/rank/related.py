"""How well notes fit a text when one telling word is enough, be it the text's own or one that stands for it."""

from collections.abc import Callable
from typing import NamedTuple

from hermes_grid.index.view import Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.other_words import holders_by_other_words
from hermes_grid.recall.rank.overlap import Overlap
from hermes_grid.text.words.fold import is_han
from hermes_grid.text.words.terms import PREFIX, all_terms, is_distinctive
from hermes_grid.text.words.vocabulary import CALENDAR_WORDS

# What a note shares at best: nothing that tells, a Chinese noun of one character, or a telling word.
NOTHING, CHARACTER, WORD = range(3)
_MOST_COMPARED = 60
_OTHER_TERMS_WEIGHT = 0.5
_SUBJECT_WEIGHT = 0.3
_OPENING = 24  # characters
_OTHER_WORD = "="  # marks its key among the text's own terms


class Fit(NamedTuple):
    score: float
    evidence: int
    words: list[str]  # for showing to a person


def related_fits(
    view: View, query: Query, own: Overlap, is_wanted: Callable[[Posting], bool]
) -> dict[Posting, Fit]:
    overlap, found_as = _widened(view, query, own)
    best = sorted(filter(is_wanted, overlap.shared), key=lambda p: (-overlap.fit(p), p.order()))[
        :_MOST_COMPARED
    ]
    entries, fits = view.entries_at(best), {}
    for posting, real_words in view.words_at(entries).items():
        shared, others = own.shared.get(posting, set()), found_as.get(posting, {})
        telling = {term for term in shared if is_telling(term, real_words)} | _shortened(query, real_words)
        # A note names its subject first, and one about a word fits better than one that mentions it.
        opening = entries[posting].in_full[:_OPENING].lower()
        leading = [term for term in telling if term.removesuffix(PREFIX) in opening] + [
            key for key in others if others[key] in opening
        ]
        score = overlap.weight([*telling, *others]) + _OTHER_TERMS_WEIGHT * overlap.weight(shared - telling)
        score += _SUBJECT_WEIGHT * overlap.weight(leading)
        has_word = others or any(len(term) > 1 for term in telling)
        words = query.words(telling or shared) or sorted(telling)
        words += [f"{key.removeprefix(_OTHER_WORD)} = {word}" for key, word in others.items()]
        fits[posting] = Fit(score, WORD if has_word else CHARACTER if telling else NOTHING, words)
    return fits


def _widened(view: View, query: Query, own: Overlap) -> tuple[Overlap, dict[Posting, dict[str, str]]]:
    """The overlap with one more key for each word that has others, and under which of them each note has it.

    A word and its others are one thing: they count once in a note, and are as rare as all of them together.
    """
    holders, counts = dict(own.holders), dict(own.counts)
    found_as: dict[Posting, dict[str, str]] = {}
    for said, by_other in holders_by_other_words(view, query).items():
        key, terms = _OTHER_WORD + said, query.terms.intersection(all_terms(said))
        holders[key] = [
            posting for posting in by_other if not (terms and terms <= own.shared.get(posting, set()))
        ]
        counts[key] = len(holders[key]) + min((own.counts[term] for term in terms), default=0)
        for term in terms:
            counts[term] = max(counts[term], counts[key])
        for posting in holders[key]:
            found_as.setdefault(posting, {})[key] = by_other[posting]
    return Overlap(holders, own.total, counts), found_as


def is_telling(term: str, real_words: list[str]) -> bool:
    """Two Chinese characters may only happen to stand together, so they must lie inside a word of the note."""
    if term in CALENDAR_WORDS:
        return False
    if not is_han(term[0]):
        return len(term) > 1 and is_distinctive(term)
    if len(term) == 1:
        return term in real_words
    return is_distinctive(term) and any(term in word for word in real_words)


def _shortened(query: Query, real_words: list[str]) -> set[str]:
    """Chinese shortens a name to its first character and a later one: 招行 for 招商银行."""
    pairs = {word[0] + later for word in real_words for later in word[2:]}
    return set(filter(is_distinctive, pairs & query.terms))
