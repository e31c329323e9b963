"""Which entries hold which terms of a query, and how much each term tells."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.text.words.terms import strength

# Five entries cannot say which words are rare, so every tree is judged as if it had this many more.
_IMAGINED_ENTRIES = 100


class Overlap:
    def __init__(self, holders: dict[str, list[Posting]], total: int) -> None:
        """`holders` are the entries that have each term, out of `total`."""
        self.holders = holders
        self.total = total
        self.shared: dict[Posting, set[str]] = {}
        for term, postings in holders.items():
            for posting in postings:
                self.shared.setdefault(posting, set()).add(term)
        self._weights = {
            term: strength(term) * rarity(max(len(postings), 1), total + _IMAGINED_ENTRIES)
            for term, postings in holders.items()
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
    """With the live entries of domains, pages and hot files."""
    holders = {term: [p for p in view.note_postings(term) if p.position] for term in sorted(query.terms)}
    return Overlap(holders, view.totals(*kinds.NOTES)[1])


def rarity(holders: int, total: float) -> float:
    return math.log(1 + total / (holders + 0.5))
