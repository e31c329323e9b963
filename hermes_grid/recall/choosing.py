"""Choose the notes that a message brings: one ranked list, as long as its best note deserves."""

import math

from hermes_grid import formats, model, places, recall
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.model import Entry
from hermes_grid.recall.fits import Fit, Fits
from hermes_grid.recall.note_list import Note
from hermes_grid.recall.overlap import Overlap, overlap_with_notes
from hermes_grid.recall.query import Query
from hermes_grid.store.settings import EAGER, OFF
from hermes_grid.store.usage import Usage
from hermes_grid.text.terms import distinctive_terms, is_distinctive

_CLEAR = 2.33  # a score, of which 1 is just worth sending
_IN_A_NAMED_DOMAIN = 1.05
_PREVIOUS_WEIGHT = 0.25
_NEIGHBOUR_WEIGHT = 0.09  # notes that were saved together tend to be about one thing
_WEAKEST_KEPT = 0.65  # for a best score of 1; it grows with the root
_LEAST_ROOM = 260  # for a best score of 1; it grows with the square
NOTES_ROOM = 2000
_NOTE_OVERHEAD = 24  # about what its date and its place add
_MOST_NEAR_MISSES = 5

_LATEST = 3


class ChosenNotes:
    """Each list has the best first. `named` are the domains whose keyword was said."""

    def __init__(
        self,
        view: View,
        query: Query,
        overlap: Overlap,
        previous: Query | None,
        named: list[File],
        *,
        lacks_memory: bool,
    ) -> None:
        self._view, self._query, self._previous = view, query, previous
        self._named, self._lacks_memory = named, lacks_memory
        self._fits = Fits(view, query, overlap, self._favour).of
        self._earlier_fits: dict[Posting, Fit] = {}
        if previous and view.tree.settings.revival == EAGER:
            self._earlier_fits = Fits(view, previous, overlap_with_notes(view, previous), self._favour).of
        self._entries = {posting: fit.entry for posting, fit in (self._earlier_fits | self._fits).items()}
        own = {posting: self._score(posting) for posting in self._entries if self._is_a_note(posting)}
        loadable = {posting: score for posting, score in own.items() if self._is_loadable(posting)}
        self.scores = {
            posting: score + _NEIGHBOUR_WEIGHT * max(loadable.get(posting.beside(step), 0) for step in (-1, 1))
            for posting, score in own.items()
        }
        # Of notes that fit equally well, the newest comes first.
        ranked = sorted(own, key=Posting.order)
        ranked.sort(
            key=lambda posting: (self.scores[posting], self._entries[posting].latest_date), reverse=True
        )
        best = max((score for p, score in loadable.items() if self._may_lead(p, score)), default=0)
        self.is_clear = best >= _CLEAR
        strong = [p for p in ranked if self._is_strong(p, best) and self._is_allowed(p, best)]
        self.withheld = [
            self._note(p) for p in ranked if p not in loadable and self._would_load(p, own[p], best)
        ]
        chosen = self._within_room([posting for posting in strong if posting in loadable], best)
        self.fitting = [note for posting in chosen for note in self._with_later_notes(posting)]
        self.beyond_room = [self._note(p) for p in strong if loadable.get(p, 0) >= 1 and p not in chosen]
        self.too_weak = [self._note(p) for p in ranked if p in loadable and p not in strong][:_MOST_NEAR_MISSES]

    def _favour(self, posting: Posting) -> float:
        if posting.file in self._named:
            return _IN_A_NAMED_DOMAIN
        is_on = self._view.tree.settings.revival != OFF
        return is_on and (self._may_come(posting) or self._must_fit_clearly(posting))

    def _may_come(self, posting: Posting) -> bool:
        """The agent has the hot files already, and the starter domain is our manual."""
        file = posting.file
        if self._view.caller.repositories:
            return self._view.is_of_this_repository(file)
        return file.kind != kinds.HOT and file.path != places.STARTER and self._view.is_here(file)

    def _must_fit_clearly(self, posting: Posting) -> bool:
        """In a repository, any note that belongs to no place."""
        file = posting.file
        if not self._view.caller.repositories:
            return False
        if file.kind == kinds.HOT:
            return self._lacks_memory and file.path == self._view.tree.layout.memory_file
        return not file.places and file.path != places.STARTER

    def _score(self, posting: Posting) -> float:
        now, before = (
            fits[posting].score if posting in fits else 0 for fits in (self._fits, self._earlier_fits)
        )
        return now + _PREVIOUS_WEIGHT * before

    def _is_a_note(self, posting: Posting) -> bool:
        """And no signpost, nor open work, which the opening gives."""
        entry = self._entries[posting]
        is_checkpoint = posting.file.kind == kinds.HOT and formats.checkpoint.checkpoint_in(entry.text)
        return not (is_checkpoint or entry.section in (model.LINKS, model.OPEN))

    def _is_loadable(self, posting: Posting) -> bool:
        entry = self._entries[posting]
        return not (entry.is_suspect or entry.is_past(self._view.tree.today))

    def _may_lead(self, posting: Posting, score: float) -> bool:
        """Everyday words and stray characters may add to a note's score, but bring nothing by themselves."""
        fits = (fits[posting] for fits in (self._fits, self._earlier_fits) if posting in fits)
        return any(fit.is_telling for fit in fits) and self._is_allowed(posting, score)

    def _is_allowed(self, posting: Posting, best: float) -> bool:
        """Whether it may come when the best note has this score."""
        if posting.file in self._named:
            return True
        if not self._may_come(posting):
            return self._score(posting) >= _CLEAR
        return best >= (1 if self._view.tree.settings.revival == EAGER else _CLEAR)

    def _is_strong(self, posting: Posting, best: float) -> bool:
        return self.scores[posting] >= _WEAKEST_KEPT * math.sqrt(max(best, 1))

    def _would_load(self, posting: Posting, score: float, best: float) -> bool:
        return self._is_strong(posting, best) and (
            self._is_allowed(posting, best) or self._may_lead(posting, score)
        )

    def _within_room(self, postings: list[Posting], best: float) -> list[Posting]:
        """The first always has room, and the budget decides whether it is too long."""
        room, kept = min(_LEAST_ROOM * max(best, 1) ** 2, NOTES_ROOM), postings[:1]
        for number, posting in enumerate(postings):
            size = len(self._entries[posting].in_full) + _NOTE_OVERHEAD
            if size <= room:
                room -= size
                kept += [posting] if number else []
        return kept

    def _with_later_notes(self, posting: Posting) -> list[Note]:
        if posting in self._fits and self._fits[posting].is_by_day:
            return recall.similar.with_later_notes(self._view, self._note(posting))
        return [self._note(posting)]

    def _note(self, posting: Posting) -> Note:
        words = _words(self._query, self._fits.get(posting))
        earlier = _words(self._previous, self._earlier_fits.get(posting))
        return Note(posting.file.path, self._entries[posting], words, tuple(earlier))


def _words(query: Query | None, fit: Fit | None) -> list[str]:
    if not (query and fit):
        return []
    return [*(query.words(fit.terms) or sorted(fit.terms)), *fit.others]


def core_rules_of(view: View, path: str) -> list[Note]:
    """Those that hold in this domain alone, and may load."""
    rules = (entry for entry in view.core_rules(path) if not entry.marks.is_standing)
    return [Note(path, e, []) for e in rules if not (e.is_suspect or e.is_past(view.tree.today))]


def hot_entries_used(view: View, overlap: Overlap) -> list[Entry]:
    """Hot entries with a distinctive word that few of their fellows have."""
    used: set[Posting] = set()
    for term in filter(is_distinctive, overlap.holders):
        hot = [posting for posting in overlap.holders[term] if posting.file.kind == kinds.HOT]
        if len(hot) <= 2:
            used.update(hot)
    return list(view.entries_at(used).values())


def latest_progress(view: View, query: Query) -> list[Note]:
    if view.tree.settings.revival == OFF:
        return []
    notes = []
    for file in view.projects():
        if name := _name_said(view, file, query):
            timeline = [entry for entry in view.entries_of(file.path) if entry.section == model.TIMELINE]
            loadable = (entry for entry in timeline if not (entry.is_suspect or entry.is_past(view.tree.today)))
            latest = sorted(loadable, key=lambda entry: (entry.date, entry.start), reverse=True)[:_LATEST]
            notes += [Note(file.path, entry, [name]) for entry in latest]
    return notes


def _name_said(view: View, file: File, query: Query) -> str:
    """A project called "new" or "plan" cannot be told from the everyday word."""
    names = (view.title_of(file), file.path.split("/")[1])
    return next(
        (name for name in names if distinctive_terms(name) & query.terms and query.said.says(name, [])), ""
    )


def dated_hot_entries(view: View) -> dict[Posting, Entry]:
    usage, dated = Usage(view.tree.home), {}
    for file in view.files(kinds.HOT):
        for posting, entry in view.entries_in(file).items():
            first_seen = usage.entry_first_seen(entry.text)
            dated[posting] = (
                entry._replace(date=view.tree.day_of(first_seen)) if first_seen and not entry.date else entry
            )
    return dated
