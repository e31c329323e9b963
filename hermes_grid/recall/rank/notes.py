"""Choose the single notes that a message brings, with no keyword."""

from typing import NamedTuple

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.clear import clear_notes
from hermes_grid.recall.rank.overlap import Overlap, overlap_with_notes
from hermes_grid.recall.rank.related import NOTHING, WORD, Fit, related_fits
from hermes_grid.store import places
from hermes_grid.store.settings import EAGER, OFF
from hermes_grid.text.words.terms import is_distinctive

_PREVIOUS_WEIGHT = 0.6
_WEAKEST_RELATED = 0.2  # of the best score
_MOST_ON_A_CHARACTER = 3
_MOST_NEAR_MISSES = 5
_NO_FIT = Fit(0, NOTHING, [])


class Note(NamedTuple):
    path: str
    entry: Entry
    words: list[str]  # that it shares with the message
    earlier_words: tuple[str, ...] = ()  # with the message before


class ChosenNotes:
    """Each list has the best first."""

    def __init__(self, view: View, query: Query, overlap: Overlap, previous: Query | None) -> None:
        self.clear: list[Note] = []
        self.related: list[Note] = []
        self.too_weak: list[Note] = []
        self.withheld: list[Note] = []  # past, or like an injection
        self.would_load: list[Note] = []  # of those
        revival = view.tree.settings.revival
        if revival == OFF:
            return
        self._view, self._query, self._overlap = view, query, overlap
        self._fits = related_fits(view, query, overlap, self._may_come)
        self._earlier_fits: dict[Posting, Fit] = {}
        if revival == EAGER and previous:
            self._earlier_fits = related_fits(
                view, previous, overlap_with_notes(view, previous), self._may_come
            )
        clear = clear_notes(view, query, overlap, set(filter(self._may_come, overlap.shared)))
        self._entries = view.entries_at({*clear, *self._fits, *self._earlier_fits})
        ranked = self._ranked()
        related = self._strong_enough(ranked) if revival == EAGER else []
        if revival == EAGER:
            clear.sort(key=self._score, reverse=True)
        self.clear = self._notes(clear)
        self.related = self._notes([posting for posting in related if posting not in clear])
        self.would_load = list(self.withheld)
        self.too_weak = self._notes(
            [p for p in ranked if p not in clear and p not in related][:_MOST_NEAR_MISSES]
        )

    def _may_come(self, posting: Posting) -> bool:
        """The agent has the hot files already, and the starter domain is our manual."""
        file = posting.file
        return file.kind != kinds.HOT and file.path != places.STARTER and self._view.is_here(file)

    def _score(self, posting: Posting) -> float:
        return (
            self._fits.get(posting, _NO_FIT).score
            + _PREVIOUS_WEIGHT * self._earlier_fits.get(posting, _NO_FIT).score
        )

    def _evidence(self, posting: Posting) -> int:
        return max(fits.get(posting, _NO_FIT).evidence for fits in (self._fits, self._earlier_fits))

    def _ranked(self) -> list[Posting]:
        """Of notes that fit equally well, the newest comes first."""
        scored = sorted(filter(self._score, self._entries), key=Posting.order)
        return sorted(
            scored, key=lambda posting: (self._score(posting), self._entries[posting].latest_date), reverse=True
        )

    def _strong_enough(self, ranked: list[Posting]) -> list[Posting]:
        """Once some note shares a telling word, others that score nearly as well come along."""
        by_word = [posting for posting in ranked if self._evidence(posting) == WORD]
        if not by_word:
            return list(filter(self._evidence, ranked))[:_MOST_ON_A_CHARACTER]
        best = self._score(by_word[0])
        return [posting for posting in ranked if self._score(posting) >= best * _WEAKEST_RELATED]

    def _notes(self, postings: list[Posting]) -> list[Note]:
        notes = []
        for posting in filter(self._entries.__contains__, postings):
            entry = self._entries[posting]
            words = self._fits.get(posting, _NO_FIT).words or self._query.words(
                self._overlap.shared.get(posting, set())
            )
            note = Note(posting.file.path, entry, words, tuple(self._earlier_fits.get(posting, _NO_FIT).words))
            if entry.is_suspect or entry.is_past(self._view.tree.today):
                self.withheld.append(note)
            elif entry.section not in (records.LINKS, records.OPEN):  # signposts, and what the opening gives
                notes.append(note)
        return notes


def hot_entries_used(view: View, overlap: Overlap) -> list[Entry]:
    """Hot entries with a distinctive word that few of their fellows have."""
    used: set[Posting] = set()
    for term in filter(is_distinctive, overlap.holders):
        hot = [posting for posting in overlap.holders[term] if posting.file.kind == kinds.HOT]
        if len(hot) <= 2:
            used.update(hot)
    return list(view.entries_at(used).values())
