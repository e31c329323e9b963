"""Choose the single notes that a message brings, with no keyword."""

from typing import NamedTuple

from hermes_grid import formats, model, places
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.model import Entry
from hermes_grid.recall.overlap import NOTHING, WORD, Fit, Overlap, overlap_with_notes, related_fits
from hermes_grid.recall.query import Query
from hermes_grid.store.settings import EAGER, OFF
from hermes_grid.store.usage import Usage
from hermes_grid.text.terms import (
    distinctive_terms,
    is_distinctive,
    is_word,
    stands_for,
    subject_of,
    word_count,
)

_PREVIOUS_WEIGHT = 0.6
_WEAKEST_RELATED = 0.2  # of the best score
_MOST_ON_A_CHARACTER = 3
_MOST_NEAR_MISSES = 5
_NO_FIT = Fit(0, NOTHING, [])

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

_LATEST = 3


class Note(NamedTuple):
    path: str
    entry: Entry
    words: list[str]  # that it shares with the message
    earlier_words: tuple[str, ...] = ()  # with the message before


class ChosenNotes:
    """Each list has the best first."""

    def __init__(
        self, view: View, query: Query, overlap: Overlap, previous: Query | None, *, lacks_memory: bool
    ) -> None:
        self.clear: list[Note] = []
        self.related: list[Note] = []
        self.too_weak: list[Note] = []
        self.withheld: list[Note] = []  # past, or like an injection
        self.would_load: list[Note] = []  # of those
        revival = view.tree.settings.revival
        if revival == OFF:
            return
        self._view, self._query, self._overlap = view, query, overlap
        self._lacks_memory = lacks_memory
        self._fits = related_fits(view, query, overlap, self._may_come)
        self._earlier_fits: dict[Posting, Fit] = {}
        if revival == EAGER and previous:
            self._earlier_fits = related_fits(
                view, previous, overlap_with_notes(view, previous), self._may_come
            )
        clear = clear_notes(view, query, overlap, set(filter(self._may_come, overlap.shared)))
        if view.caller.repositories:
            clear += clear_notes(view, query, overlap, set(filter(self._must_fit_clearly, overlap.shared)))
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
        if self._view.caller.repositories:
            return self._view.is_of_this_repository(file)
        return file.kind != kinds.HOT and file.path != places.STARTER and self._view.is_here(file)

    def _must_fit_clearly(self, posting: Posting) -> bool:
        """In a repository, any note that belongs to no place."""
        file = posting.file
        if file.kind == kinds.HOT:
            return self._lacks_memory and file.path == self._view.tree.layout.memory_file
        return not file.places and file.path != places.STARTER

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
            elif posting.file.kind == kinds.HOT and formats.checkpoint.checkpoint_in(entry.text):
                continue
            elif entry.section not in (model.LINKS, model.OPEN):  # signposts, and what the opening gives
                notes.append(note)
        return notes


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
