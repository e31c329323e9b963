"""Which notes share which words with a query, or words that stand for them, and how much each word tells."""

import math
from collections import Counter
from collections.abc import Iterable

from hermes_grid.guess.asking import equivalents
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.recall.query import Match, Query
from hermes_grid.text.fold import is_han
from hermes_grid.text.frequency import RARE, zipf
from hermes_grid.text.phrases import Said
from hermes_grid.text.terms import all_terms, is_distinctive
from hermes_grid.text.vocabulary import WEEKDAYS

# Five entries cannot say which words are rare, so every tree is judged as if it had this many more.
_IMAGINED_ENTRIES = 100
# Reading every holder of a common word would make each turn slower as the tree grows.
_MOST_HOLDERS = 300
_MOST_COUNTED = 3000
_MOST_COMMON_TERMS = 8
_MOST_HOLDERS_OF_ALL = 60

_MOST_OTHER_WORDS = 40
_MOST_BY_OTHER_WORD = 100

# A rare word that one note has weighs 1.
_EVERYDAY_WORD = 0.43
_PAIR = 0.29  # of Chinese characters, each of which counts too
_CHARACTER = 0.44
_LOSS_OF_A_WORD = 0.05  # for each ten times that it is commoner in the language
_LOSS_OF_A_CHARACTER = 0.38
_RARE_CHARACTER = 4.5
_LEAST_KEPT = 0.05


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
        self._rarest = rarity(1, total + _IMAGINED_ENTRIES)

    def rareness(self, holders: int) -> float:
        """Up to 1, for something that so many entries have."""
        return rarity(max(holders, 1), self.total + _IMAGINED_ENTRIES) / self._rarest

    def weight(self, terms: Iterable[str]) -> float:
        return math.fsum(weight_in_language(term) * self.rareness(self.counts[term]) for term in terms)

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


def weight_in_language(term: str) -> float:
    if is_han(term[0]) and len(term) == 1:
        return _CHARACTER * max(1 - _LOSS_OF_A_CHARACTER * max(zipf(term) - _RARE_CHARACTER, 0), _LEAST_KEPT)
    if len(term) == 1 or (term.isdigit() and not is_distinctive(term)):
        return 0
    size = _PAIR if is_han(term[0]) else 1 if is_telling(term, []) else _EVERYDAY_WORD
    return size * (1 - _LOSS_OF_A_WORD * (zipf(term) - RARE))


def is_telling(term: str, real_words: list[str]) -> bool:
    """Two Chinese characters may only happen to stand together, so they must lie inside a word of the note."""
    if term in WEEKDAYS:
        return False
    if not is_han(term[0]):
        return len(term) > 1 and is_distinctive(term)
    if len(term) == 1:
        return term in real_words
    return is_distinctive(term) and any(term in word for word in real_words)


def best_first(matches: list[Match], overlap: Overlap) -> list[Match]:
    """By priority, then by the number of keywords said, then by which file uses the other words most."""
    votes = overlap.votes([match.file for match in matches])

    def order(match: Match) -> tuple[int, int, float, int, str]:
        said, letters = len(match.keywords), sum(map(len, match.keywords))
        return -match.subject.priority, -said, -votes.get(match.file, 0), -letters, match.file.path

    return sorted(matches, key=order)
