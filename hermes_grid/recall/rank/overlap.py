"""Which entries hold which terms of a query, and how much each term tells."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.text.words.terms import is_distinctive, strength

# Five entries cannot say which words are rare, so every tree is judged as if it had this many more.
_IMAGINED_ENTRIES = 100
# Reading every holder of a common word would make each turn slower as the tree grows.
_MOST_HOLDERS = 300
_MOST_COUNTED = 3000
_MOST_COMMON_TERMS = 8
_MOST_HOLDERS_OF_ALL = 60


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
