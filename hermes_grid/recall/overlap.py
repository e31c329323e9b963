"""Which notes share which words with a query, or words that stand for them, and how much each word tells."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hermes_grid.guess.asking import equivalents
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.recall.query import Match, Query
from hermes_grid.text.fold import is_han
from hermes_grid.text.phrases import Said
from hermes_grid.text.terms import PREFIX, all_terms, is_distinctive, strength
from hermes_grid.text.vocabulary import CALENDAR_WORDS

# Five entries cannot say which words are rare, so every tree is judged as if it had this many more.
_IMAGINED_ENTRIES = 100
# Reading every holder of a common word would make each turn slower as the tree grows.
_MOST_HOLDERS = 300
_MOST_COUNTED = 3000
_MOST_COMMON_TERMS = 8
_MOST_HOLDERS_OF_ALL = 60

_MOST_OTHER_WORDS = 40
_MOST_BY_OTHER_WORD = 100

# What a note shares at best: nothing that tells, a Chinese noun of one character, or a telling word.
NOTHING, CHARACTER, WORD = range(3)
_MOST_COMPARED = 60
_OTHER_TERMS_WEIGHT = 0.5
_SUBJECT_WEIGHT = 0.3
_OPENING = 24  # characters
_OTHER_WORD = "="  # marks its key among the text's own terms


class Overlap:
    def __init__(
        self, holders: dict[str, list[Posting]], total: int, counts: dict[str, int] | None = None
    ) -> None:
        """`holders` have each term, out of `total` entries. `counts` are for lists that were cut short."""
        self.counts = {term: len(postings) for term, postings in holders.items()} | (counts or {})
        self.holders = holders
        self.total = total
        self.shared: dict[Posting, set[str]] = {}
        for term, postings in holders.items():
            for posting in postings:
                self.shared.setdefault(posting, set()).add(term)
        self._weights = {
            term: strength(term) * rarity(max(count, 1), total + _IMAGINED_ENTRIES)
            for term, count in self.counts.items()
        }

    def weight(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))

    def fit(self, posting: Posting) -> float:
        """The weight of all that an entry shares with the query."""
        return self.weight(self.shared.get(posting, ()))

    def votes(self, files: list[File]) -> dict[File, float]:
        """Each term votes for those of the files that use it most."""
        votes = dict.fromkeys(files, 0.0)
        for postings in self.holders.values():
            uses = Counter(posting.file for posting in postings if posting.file in votes)
            for file, count in uses.items():
                votes[file] += count / (1 + uses.total())
        return votes


def overlap_with_notes(view: View, query: Query) -> Overlap:
    """With the live entries of domains, pages and hot files.

    A common term is looked for only beside the rarer ones, and beside the other common ones.
    """
    holders: dict[str, list[Posting]] = {}
    counts = {}
    for term in sorted(query.terms):
        count = view.note_count(term, _MOST_COUNTED if is_distinctive(term) else _MOST_HOLDERS + 1)
        holders[term] = view.note_postings(term) if 0 < count <= _MOST_HOLDERS else []
        if count > _MOST_HOLDERS:
            counts[term] = count
    rare = [term for term in holders if holders[term] and is_distinctive(term)]
    common = sorted(filter(is_distinctive, counts), key=counts.__getitem__)[:_MOST_COMMON_TERMS]
    with_all = view.note_postings(*common, most=_MOST_HOLDERS_OF_ALL) if common else []
    for term in common:
        with_rare = view.note_postings(term, with_any_of=rare) if rare else []
        holders[term] = list(dict.fromkeys(with_rare + with_all))
    entries = {
        term: [posting for posting in postings if posting.position] for term, postings in holders.items()
    }
    return Overlap(entries, view.totals(*kinds.NOTES)[1], counts)


def rarity(holders: int, total: float) -> float:
    return math.log(1 + total / (holders + 0.5))


def holders_by_other_words(view: View, query: Query) -> dict[str, dict[Posting, str]]:
    """For each word of the text that has others, the notes that hold one of them, and which."""
    stands_for = equivalents(query.runs)
    widened = Said("\n".join([query.gist, *stands_for]))
    for name, other in view.aliases(widened.keys()):
        if widened.says(name, []):
            stands_for.setdefault(other, stands_for.get(name, name))
    unsaid = [word for word in stands_for if not query.terms.issuperset(all_terms(word))]
    holders: dict[str, dict[Posting, str]] = {}
    for word in unsaid[:_MOST_OTHER_WORDS]:
        terms = [word] if is_han(word[0]) else all_terms(word)
        found = {
            posting: word
            for posting in view.note_postings(*terms, most=_MOST_BY_OTHER_WORD)
            if posting.position
        }
        holders.setdefault(stands_for[word], {}).update(found)
    return holders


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


def best_first(matches: list[Match], overlap: Overlap) -> list[Match]:
    """By priority, then by the number of keywords said, then by which file uses the other words most."""
    votes = overlap.votes([match.file for match in matches])

    def order(match: Match) -> tuple[int, int, float, int, str]:
        said, letters = len(match.keywords), sum(map(len, match.keywords))
        return -match.subject.priority, -said, -votes.get(match.file, 0), -letters, match.file.path

    return sorted(matches, key=order)
