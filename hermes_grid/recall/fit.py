"""The domain whose text clearly fits some text. Fallback routing and filing share this score."""

from __future__ import annotations

import math
from collections import Counter
from itertools import pairwise

from hermes_grid.index import schema
from hermes_grid.index.queries import File, Index
from hermes_grid.index.term_tables import make_searchable
from hermes_grid.recall.match import Match, find_matches
from hermes_grid.store import layout
from hermes_grid.text.fold import is_unspaced
from hermes_grid.text.terms import all_terms, as_written, is_distinctive, terms

_CLEAR_FIT = 0.5
_UNKNOWN_TERM_WEIGHT = 2  # a word that no domain has is evidence that none is meant
_BEST_ENTRY_WEIGHT = 0.25
_LONGEST_TEXT = 4000
_MOST_ENTRIES_COMPARED = 400


class _Uses:
    """Where a term, or a pair of words, is used."""

    def __init__(self, entries: set[int], *, is_whole_word: bool) -> None:
        self.entries = entries
        self.by_domain = Counter(number >> schema.FILE_SHIFT for number in entries)
        self.weight = 1.0 if is_whole_word else 0.5


class Fitter:
    """It remembers what it has looked up, so one instance can file thousands of entries."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._uses: dict[tuple[str, ...], _Uses] = {}
        self._files: dict[int, File] | None = None

    def fitting_domain(self, text: str) -> Match | None:
        text = text[:_LONGEST_TEXT]
        uses = self._uses_in(text) if self._domains() else {}
        scores = self._scores(list(uses.values()))
        best = min(scores, key=lambda file: (-scores[file], self._domains()[file].path), default=None)
        if best is None or scores[best] < _CLEAR_FIT:
            return None
        shared = {key[0] for key, found in uses.items() if len(key) == 1 and best in found.by_domain}
        if len(shared) <= 1 and not any(map(is_distinctive, shared)):
            return None
        match = Match(best, self._domains()[best], self.index.subjects([best])[best])
        match.fitting_words = as_written(text, shared)
        return match

    def _domains(self) -> dict[int, File]:
        if self._files is None:
            is_ready = make_searchable(self.index, schema.DOMAIN)
            files = self.index.files(self.index.file_ids(schema.DOMAIN)) if is_ready else {}
            self._files = {
                number: file
                for number, file in files.items()
                if file.path not in (layout.INBOX, layout.STARTER)
            }
        return self._files

    def _uses_in(self, text: str) -> dict[tuple[str, ...], _Uses]:
        """Chinese has its pairs of characters. Pairs of words give spaced scripts the same kind of evidence."""
        telling = terms(text)
        pairs = (pair for pair in pairwise(all_terms(text)) if not any(is_unspaced(term[0]) for term in pair))
        keys = [(term,) for term in sorted(telling)] + [pair for pair in pairs if not telling.isdisjoint(pair)]
        return {key: self._look_up(key) for key in keys}

    def _look_up(self, key: tuple[str, ...]) -> _Uses:
        if key not in self._uses:
            if len(key) == 2:
                entries = self._look_up(key[:1]).entries & self._look_up(key[1:]).entries
            else:
                domains, holders = self._domains(), self.index.holders("searchable", key[0])
                entries = {n for n in holders if n >> schema.FILE_SHIFT in domains and not n & schema.RETIRED}
            self._uses[key] = _Uses(entries, is_whole_word=len(key) == 1 and len(key[0]) > 1)
        return self._uses[key]

    def _scores(self, uses: list[_Uses]) -> dict[int, float]:
        """Each term votes for the domains that use it, by their share of its uses."""
        domains = self._domains()
        votes: dict[int, float] = {}
        for found in uses:
            rates = {file: count / math.sqrt(domains[file].size + 1) for file, count in found.by_domain.items()}
            all_rates = math.fsum(rates.values())
            for file, count in found.by_domain.items():
                votes[file] = votes.get(file, 0) + found.weight * rates[file] / all_rates * count / (count + 1)
        voters = sum(found.weight * (1 if found.entries else _UNKNOWN_TERM_WEIGHT) for found in uses)
        best_entries = self._best_entries(uses) if votes else {}
        return {
            file: vote / math.sqrt(voters) + _BEST_ENTRY_WEIGHT * best_entries.get(file, 0)
            for file, vote in votes.items()
        }

    def _best_entries(self, uses: list[_Uses]) -> dict[int, float]:
        """For each domain, how much of the text its closest entry has, among holders of the rarer terms."""
        candidates: set[int] = set()
        for found in sorted(uses, key=lambda found: len(found.entries)):
            if len(candidates) + len(found.entries) <= _MOST_ENTRIES_COMPARED:
                candidates |= found.entries
        total = sum(file.size for file in self._domains().values()) + 1
        rarities = [found.weight * math.log(1 + total / (len(found.entries) + 0.5)) for found in uses]
        covered = dict.fromkeys(candidates, 0.0)
        for found, rarity in zip(uses, rarities, strict=True):
            for number in candidates & found.entries:
                covered[number] += rarity
        whole = sum(rarities)
        return {
            number >> schema.FILE_SHIFT: covered[number] / whole
            for number in sorted(covered, key=covered.__getitem__)
        }


class Filer:
    """Chooses where entries go. It always sees private domains, or their text could land in public."""

    def __init__(self, index: Index) -> None:
        self._index = index.for_owner()
        self._fitter = Fitter(self._index)
        self._broken = index.problems()

    def destination(self, text: str) -> str:
        """The domain that the text's keywords or else its words point to, or the inbox."""
        named = [m for m in find_matches(self._index, text) if m.keywords and m.file.kind == schema.DOMAIN]
        named = [match for match in named if match.file.is_private] or named
        chosen = named[0] if named else self._fitter.fitting_domain(text)
        return chosen.file.path if chosen and chosen.file.path not in self._broken else layout.INBOX
