"""Bring back demoted entries that share enough distinctive words with a message."""

from __future__ import annotations

import math

from hermes_grid.documents.records import Entry
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.text.plain import sentences
from hermes_grid.text.terms import as_written, is_distinctive, is_word, strength, subject_of, terms, word_count

# A sentence wakes an entry when what they share is enough of the sentence's weight: a fifth for two
# words, more for less.
_SHARES_NEEDED = ((2.0, 0.2), (1.5, 0.3), (1.0, 0.75))
# One word will also do if few entries have it and most of them are about it: "When does my passport
# expire?" That happens by chance more often in a larger tree, so the share needed grows with it.
_SUBJECT_SHARES = 0.2, 0.5
_ENTRIES_PER_SHARE = 1000
_RARE = 3
# Entries saved together tend to be about one thing, so a neighbour's fit counts for a little.
_NEIGHBOUR_WEIGHT = 0.3
_WEAKEST_KEPT = 0.2  # of the best score
_MOST_ENTRIES = 60
# Five entries cannot say which words are rare, so every tree is judged as if it had this many more.
_IMAGINED_ENTRIES = 100


class Revived:
    def __init__(self, path: str, entry: Entry, words: list[str], is_private: bool) -> None:
        self.path = path
        self.entry = entry
        self.words = words
        self.is_private = is_private


class Overlap:
    """The terms that a message shares with the demoted, inbox and hot entries."""

    def __init__(self, index: Index, message: str) -> None:
        self.index = index
        self.message = message
        total = index.revivable_count()
        self.subject_share = min(_SUBJECT_SHARES[0] + total / _ENTRIES_PER_SHARE, _SUBJECT_SHARES[1])
        self.holders = (
            {term: index.holders("revivable", term) for term in sorted(terms(message))} if total else {}
        )
        self.weights = {
            term: strength(term) * math.log(1 + (total + _IMAGINED_ENTRIES) / (max(len(holders), 1) + 0.5))
            for term, holders in self.holders.items()
        }
        self.shared: dict[int, set[str]] = {}
        for term, holders in self.holders.items():
            for number in holders:
                self.shared.setdefault(number, set()).add(term)
        self.files = index.files({number >> schema.FILE_SHIFT for number in self.shared})

    def hot_entries_used(self) -> list[str]:
        """Hot entries with a distinctive word that few of their fellows have."""
        hot = set(self._of_kind(schema.HOT))
        groups = (hot.intersection(holders) for term, holders in self.holders.items() if is_distinctive(term))
        used = {number for group in groups if len(group) <= 2 for number in group}
        return [entry.text for entry in self.index.entries(used).values()]

    def revived(self) -> list[Revived]:
        """Best first."""
        cold = self._of_kind(schema.DOMAIN)
        if not self._wakes_any(set(cold)):
            return []
        own = {number: self._weight(self.shared[number]) for number in cold}
        worded = {number for number in cold if any(map(is_distinctive, self.shared[number]))}
        scores = {
            number: score + _NEIGHBOUR_WEIGHT * max(own.get(number - 1, 0), own.get(number + 1, 0))
            for number, score in own.items()
            if number in worded
            or (len(self.shared[number]) > 1 and not worded.isdisjoint((number - 1, number + 1)))
        }
        weakest = max(scores.values(), default=0) * _WEAKEST_KEPT
        ranked = sorted(
            (number for number in scores if scores[number] >= weakest), key=lambda n: self._order(n, scores)
        )
        entries = self.index.entries(ranked[:_MOST_ENTRIES])
        found = []
        for number in filter(entries.__contains__, ranked):
            file = self.files[number >> schema.FILE_SHIFT]
            if not entries[number].is_suspect:
                words = as_written(self.message, self.shared[number])
                found.append(Revived(file.path, entries[number], words, file.is_private))
        return found

    def _wakes_any(self, candidates: set[int]) -> bool:
        """Each sentence is tried alone too, or a long message could never share enough."""
        for text in {self.message, *sentences(self.message)}:
            words = {term for term in terms(text) if is_word(term) and term in self.weights}
            holders = candidates.intersection(number for word in words for number in self.holders[word])
            if any(
                self._is_enough(shared, words)
                for shared in {frozenset(self.shared[n] & words) for n in holders}
            ):
                return True
        return False

    def _is_enough(self, shared: frozenset[str], words: set[str]) -> bool:
        count, share = word_count(shared), self._weight(shared) / self._weight(words)
        if any(count >= fewest and share >= needed for fewest, needed in _SHARES_NEEDED):
            return True
        rare = {word for word in shared if is_distinctive(word) and len(self.holders[word]) <= _RARE}
        # Pairs that straddle the edge of a shared word are not words of their own.
        characters = set("".join(word for word in rare if not word.isascii()))
        others = frozenset(word for word in words - shared if characters.isdisjoint(word))
        if not rare or count < self.subject_share * (count + word_count(others)):
            return False
        return any(map(self._is_a_subject, rare))

    def _is_a_subject(self, word: str) -> bool:
        entries = self.index.entries(self.holders[word]).values()
        return 2 * sum(word in subject_of(entry.text) for entry in entries) > len(entries)

    def _of_kind(self, kind: str) -> list[int]:
        wanted = {number for number, file in self.files.items() if file.kind == kind}
        return [number for number in self.shared if number >> schema.FILE_SHIFT in wanted]

    def _weight(self, chosen: set[str] | frozenset[str]) -> float:
        return math.fsum(self.weights[term] for term in chosen)

    def _order(self, number: int, scores: dict[int, float]) -> tuple[float, str, int]:
        return -scores[number], self.files[number >> schema.FILE_SHIFT].path, number
