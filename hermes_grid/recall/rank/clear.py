"""The notes that a message clearly asks about."""

from __future__ import annotations

from hermes_grid.index.view import Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.overlap import Overlap
from hermes_grid.text.words.terms import is_distinctive, is_word, stands_for, subject_of, word_count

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


def clear_notes(view: View, query: Query, overlap: Overlap, candidates: set[Posting]) -> list[Posting]:
    """Best first. One note that shares enough wakes all that share nearly as much."""
    if not _Waking(view, overlap).wakes_any(query, candidates):
        return []
    return _ranked(overlap, candidates)[:_MOST_ENTRIES]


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
        rare = {word for word in shared if is_distinctive(word) and self.overlap.counts[word] <= _RARE}
        # Pairs that straddle the edge of a shared word are not words of their own.
        characters = set("".join(word for word in rare if not word.isascii()))
        others = frozenset(word for word in words - shared if characters.isdisjoint(word))
        if not rare or count < self.subject_share * (count + word_count(others)):
            return False
        return any(map(self._is_a_subject, rare))

    def _is_a_subject(self, word: str) -> bool:
        entries = self.view.entries_at(self.overlap.holders[word]).values()
        return 2 * sum(
            any(stands_for(word, term) for term in subject_of(entry.text)) for entry in entries
        ) > len(entries)
