"""The domain whose text clearly fits some text. Fallback routing and filing share this score."""

from __future__ import annotations

import math
from collections import Counter
from itertools import pairwise

from hermes_grid import places
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.recall.overlap import Overlap, rarity
from hermes_grid.recall.query import Match, Query
from hermes_grid.text.fold import is_unspaced
from hermes_grid.text.terms import is_distinctive

_CLEAR_FIT = 0.5
_UNKNOWN_TERM_WEIGHT = 2  # a word that no domain has is evidence that none is meant
_BEST_ENTRY_WEIGHT = 0.25
_MOST_ENTRIES_COMPARED = 400


class _Uses:
    """Where a term, or a pair of words, is used."""

    def __init__(self, entries: set[Posting], *, is_whole_word: bool) -> None:
        self.entries = entries
        self.by_domain = Counter(posting.file for posting in entries)
        self.weight = 1.0 if is_whole_word else 0.5


class DomainFit:
    """It remembers what it has looked up, so one instance can place thousands of entries."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._uses: dict[tuple[str, ...], _Uses] = {}
        self._domains = {
            file
            for file in view.files(kinds.DOMAIN)
            if file.path not in (places.INBOX, places.STARTER) and not file.repositories
        }
        self._total = sum(file.size for file in self._domains) + 1

    def overlap(self, query: Query) -> Overlap:
        return Overlap(
            {term: list(self._look_up((term,)).entries) for term in sorted(query.terms)}, self._total
        )

    def best(self, query: Query) -> Match | None:
        uses = self._uses_in(query) if self._domains else {}
        scores = self._scores(list(uses.values()))
        best = min(scores, key=lambda file: (-scores[file], file.path), default=None)
        if best is None or scores[best] < _CLEAR_FIT or self.view.is_partial:
            return None
        shared = {key[0] for key, found in uses.items() if len(key) == 1 and best in found.by_domain}
        if len(shared) <= 1 and not any(map(is_distinctive, shared)):
            return None
        match = Match(best, self.view.subjects([best])[best])
        match.fitting_words = query.words(shared)
        return match

    def _uses_in(self, query: Query) -> dict[tuple[str, ...], _Uses]:
        """Chinese has its pairs of characters. Pairs of words give spaced scripts the same kind of evidence."""
        pairs = (pair for pair in pairwise(query.sequence) if not any(is_unspaced(term[0]) for term in pair))
        keys = [(term,) for term in sorted(query.terms)] + [
            pair for pair in pairs if not query.terms.isdisjoint(pair)
        ]
        return {key: self._look_up(key) for key in keys}

    def _look_up(self, key: tuple[str, ...]) -> _Uses:
        if key not in self._uses:
            if len(key) == 2:
                entries = self._look_up(key[:1]).entries & self._look_up(key[1:]).entries
            else:
                entries = {
                    posting for posting in self.view.note_postings(key[0]) if posting.file in self._domains
                }
            self._uses[key] = _Uses(entries, is_whole_word=len(key) == 1 and len(key[0]) > 1)
        return self._uses[key]

    def _scores(self, uses: list[_Uses]) -> dict[File, float]:
        """Each term votes for the domains that use it, by their share of its uses."""
        votes: dict[File, float] = {}
        for found in uses:
            rates = {file: count / math.sqrt(file.size + 1) for file, count in found.by_domain.items()}
            all_rates = math.fsum(rates.values())
            for file, count in found.by_domain.items():
                votes[file] = votes.get(file, 0) + found.weight * rates[file] / all_rates * count / (count + 1)
        voters = sum(found.weight * (1 if found.entries else _UNKNOWN_TERM_WEIGHT) for found in uses)
        best_entries = self._best_entries(uses) if votes else {}
        return {
            file: vote / math.sqrt(voters) + _BEST_ENTRY_WEIGHT * best_entries.get(file, 0)
            for file, vote in votes.items()
        }

    def _best_entries(self, uses: list[_Uses]) -> dict[File, float]:
        """For each domain, how much of the text its closest entry has, among holders of the rarer terms."""
        candidates: set[Posting] = set()
        for found in sorted(uses, key=lambda found: len(found.entries)):
            if len(candidates) + len(found.entries) <= _MOST_ENTRIES_COMPARED:
                candidates |= found.entries
        weights = [found.weight * rarity(len(found.entries), self._total) for found in uses]
        covered = dict.fromkeys(candidates, 0.0)
        for found, weight in zip(uses, weights, strict=True):
            for posting in candidates & found.entries:
                covered[posting] += weight
        whole = sum(weights)
        return {posting.file: covered[posting] / whole for posting in sorted(covered, key=covered.__getitem__)}
