"""Choose the single notes that a message brings back, with no keyword."""

from __future__ import annotations

from typing import NamedTuple

from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.overlap import Overlap
from hermes_grid.store import places
from hermes_grid.text.words.terms import is_distinctive, is_word, subject_of, word_count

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


class Revived(NamedTuple):
    path: str
    entry: Entry
    words: list[str]


def revive(view: View, query: Query, overlap: Overlap) -> list[Revived]:
    """Best first."""
    cold = {p for p in overlap.shared if p.file.kind == kinds.DOMAIN and p.file.path != places.STARTER}
    if not view.shows_unasked or not _Waking(view, overlap).wakes_any(query, cold):
        return []
    ranked = _ranked(overlap, cold)[:_MOST_ENTRIES]
    entries = view.entries_at(ranked)
    return [
        Revived(posting.file.path, entries[posting], query.words(overlap.shared[posting]))
        for posting in ranked
        if posting in entries and not entries[posting].is_suspect
    ]


def hot_entries_used(view: View, overlap: Overlap) -> list[Entry]:
    """Hot entries with a distinctive word that few of their fellows have."""
    used: set[Posting] = set()
    for term in filter(is_distinctive, overlap.holders):
        hot = [posting for posting in overlap.holders[term] if posting.file.kind == kinds.HOT]
        if len(hot) <= 2:
            used.update(hot)
    return list(view.entries_at(used).values())


def _ranked(overlap: Overlap, candidates: set[Posting]) -> list[Posting]:
    own = {posting: overlap.fit(posting) for posting in candidates}
    worded = {posting for posting in candidates if any(map(is_distinctive, overlap.shared[posting]))}
    scores = {}
    for posting, score in own.items():
        neighbours = posting.beside(-1), posting.beside(1)
        if posting in worded or (len(overlap.shared[posting]) > 1 and not worded.isdisjoint(neighbours)):
            scores[posting] = score + _NEIGHBOUR_WEIGHT * max(own.get(other, 0) for other in neighbours)
    weakest = max(scores.values(), default=0) * _WEAKEST_KEPT
    return sorted((p for p in scores if scores[p] >= weakest), key=lambda p: (-scores[p], p.order()))


class _Waking:
    """Whether a message clearly asks about some note."""

    def __init__(self, view: View, overlap: Overlap) -> None:
        self.view = view
        self.overlap = overlap
        self.subject_share = min(_SUBJECT_SHARES[0] + overlap.total / _ENTRIES_PER_SHARE, _SUBJECT_SHARES[1])

    def wakes_any(self, query: Query, candidates: set[Posting]) -> bool:
        """Each sentence is tried alone too, or a long message could never share enough."""
        for terms in {frozenset(terms) for terms in (query.terms, *query.sentences)}:
            words = {term for term in terms if is_word(term) and term in self.overlap.holders}
            holders = candidates.intersection(p for word in words for p in self.overlap.holders[word])
            shares = {frozenset(self.overlap.shared[posting] & words) for posting in holders}
            if any(self._is_enough(shared, words) for shared in shares):
                return True
        return False

    def _is_enough(self, shared: frozenset[str], words: set[str]) -> bool:
        count, share = word_count(shared), self.overlap.weight(shared) / self.overlap.weight(words)
        if any(count >= fewest and share >= needed for fewest, needed in _SHARES_NEEDED):
            return True
        rare = {word for word in shared if is_distinctive(word) and len(self.overlap.holders[word]) <= _RARE}
        # Pairs that straddle the edge of a shared word are not words of their own.
        characters = set("".join(word for word in rare if not word.isascii()))
        others = frozenset(word for word in words - shared if characters.isdisjoint(word))
        if not rare or count < self.subject_share * (count + word_count(others)):
            return False
        return any(map(self._is_a_subject, rare))

    def _is_a_subject(self, word: str) -> bool:
        entries = self.view.entries_at(self.overlap.holders[word]).values()
        return 2 * sum(word in subject_of(entry.text) for entry in entries) > len(entries)
