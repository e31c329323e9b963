"""Move entries out of a hot file, word for word, and keep the pointer that says where they went."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from hermes_grid import model, places
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import Filing, file_one
from hermes_grid.edits.hot_file import HotFile, Part, hot_files, kept_marks
from hermes_grid.edits.overwritten import all_expected
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import checkpoint_in, find_checkpoints
from hermes_grid.formats.hot import pointer_line, pointer_subjects, pointer_target
from hermes_grid.formats.masking import glimpse
from hermes_grid.guess import threats
from hermes_grid.guess.lasting import is_identity, urgency_of
from hermes_grid.guess.subjects import MOST_NOTES, main_subjects
from hermes_grid.guess.urgency import RULE
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, verbatim
from hermes_grid.model import Checkpoint, Entry
from hermes_grid.outcome import Outcome
from hermes_grid.recall.checkpoints import domain_of, is_stale, owner_of
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.writer import Change
from hermes_grid.text.fold import fold
from hermes_grid.text.markdown import SEPARATOR
from hermes_grid.text.merge_markers import MARKER

_SEPARATOR = len(SEPARATOR)
_MOST_LISTED = 30
_MOST_STUCK_NAMED = 5
_SPENT, _ORDINARY, _STANDING_RULE, _OPEN_CHECKPOINT, _SAFETY_LIMIT, _ABOUT_TO_BE_EDITED = range(6)

_POINTER_SHARE = 0.15
_INBOX_SHARE = 0.06
_MOST_SUBJECTS = 12


def demote(view: View) -> Outcome:
    with editing(view, "demote") as change:
        demote_overflow(view, change)
        if not change.messages:
            memory, threshold = HotFile(change), view.tree.settings.demote_at
            usage = f"{memory.size:,}/{memory.limit:,}"
            change.note(
                "Nothing to move: MEMORY.md holds {usage} characters, and moving starts above {threshold:.0%}.",
                usage=usage,
                threshold=threshold,
            )
    return outcome(change)


def demote_past(view: View) -> None:
    """The host sends a hot entry until it has left the file, whatever its last day."""
    view.refresh()
    if any(entry.is_past(view.tree.today) for _, entry in view.all_entries(kinds.HOT)):
        demote(view)


def demote_overflow(view: View, change: Change) -> None:
    for user in (False, True):
        if user and view.tree.layout.user_file in view.for_owner().problems():
            continue  # `check` reports it, and it must not hold up MEMORY.md
        file = HotFile(change, user=user)
        make_room(view, file)
        if file.size > _threshold(file) and any(hot.is_pinned(part.text) for part in file.parts()):
            change.note(
                "{file} is still at {share:.0%}, because pinned notes never move. Unpin some with "
                "`{command[memory unpin]}`.",
                file=file.name,
                share=file.size / file.limit,
            )
        file.save()


def can_hold(file: HotFile, entries: list[str], among: list[str] | None = None) -> bool:
    """Whether these entries would fit once everything that may move, `among` the file's, has moved."""
    pinned = [entry for entry in (file.entries if among is None else among) if hot.is_pinned(entry)]
    return hot.size_of(pinned + entries) <= file.limit


def add_with_room(view: View, file: HotFile, entry: str, earlier: Entry | None = None) -> bool:
    """Append an entry, demoting others as needed. False if it cannot fit."""
    if not can_hold(file, [entry]):
        return False
    make_room(view, file, growth=len(entry) + (_SEPARATOR if file.entries else 0))
    if hot.size_of([*file.entries, entry]) > file.limit:  # what would have made room could not move
        return False
    file.entries.append(entry)
    file.note_arrival(entry, earlier)
    return True


def make_room(view: View, file: HotFile, growth: int = 0, spare: Sequence[str] = ()) -> None:
    """Demote what is past its last day, and more if the file, `growth` characters larger, would be too full.

    Entries with a `spare` text stay.
    """
    marks = kept_marks(file.change).values()
    if file.size + growth <= _threshold(file) and not any(each.is_past(view.tree.today) for each in marks):
        return
    before = list(file.entries)
    try:
        _run(_Demotion(view, file, spare, is_one_by_one=False), growth)
    except GridError:
        file.entries = before
        _run(_Demotion(view, file, spare, is_one_by_one=True), growth)


def _run(demotion: _Demotion, growth: int) -> None:
    file = demotion.file
    comfortable = int(file.limit * demotion.tree.settings.demote_to)
    # The profile is meant to be present, and one large entry should not drive out all the others.
    goal = (file.limit if file.is_user or growth > comfortable / 2 else comfortable) - growth
    size_before = file.size
    if file.size + growth <= _threshold(file):
        goal = file.limit - growth
    while demotion.take_until(goal, split_above=comfortable) and file.size > goal:
        pass
    if file.size + growth > file.limit:
        demotion.take_until(file.limit - growth, split_above=None)  # even the headings of a document
    while file.size + growth > file.limit and file.pointer_lines:
        file.set_pointer(file.pointer_lines[:-1])
    demotion.finish(size_before)


def _threshold(file: HotFile) -> float:
    return file.limit if file.is_user else file.limit * file.change.tree.settings.demote_at


class _Demotion:
    """Filing one by one is slow, but shows which entry or file is refused, so that the rest can go on."""

    def __init__(self, view: View, file: HotFile, spare: Sequence[str], *, is_one_by_one: bool) -> None:
        self.is_one_by_one = is_one_by_one
        self.stuck: dict[str, GridError] = {}  # by text
        self.view, self.tree, self.file, self.spare = view.for_owner(), view.tree, file, spare
        self.filing = Filing(file.change)
        self.destinations = Destinations(view)
        self.usage = file.change.usage
        self.moved: list[tuple[str, str]] = []
        self.pointer = Pointer(view, file)
        self.awaited = {item.old for each in all_expected(self.tree.home) for item in each.items if item.named}
        checkpoints = [found[0] for entry in file.entries for found in find_checkpoints(entry)]
        self.newest = {owner_of(view, c): c for c in sorted(checkpoints, key=lambda c: c.date)}

    def take_until(self, goal: int, split_above: int | None) -> bool:
        """False if nothing could move."""
        pointer = self.file.pointer_lines
        size = hot.size_of(self.file.notes)
        taken = []
        for part, _ in sorted(self._movable(split_above), key=lambda pair: (self._tier(pair[0]), pair[1])):
            pointer_size = len("\n".join(pointer)) + _SEPARATOR if pointer else 0
            if size + pointer_size <= goal and not self.file.leaving(part.block).is_past(self.tree.today):
                continue
            try:
                path, entry = self._file(*self._destination(part))
            except GridError as error:
                self.stuck[part.text] = error
                continue
            self.moved.append((part.text, path))
            pointer = self.pointer.after(pointer, path, entry)
            size -= len(part.text) + (_SEPARATOR if part.is_whole else 1)
            taken.append(part)
        self.file.remove(taken)
        self.file.set_pointer(pointer)
        return bool(taken)

    def finish(self, size_before: int) -> None:
        self.filing.save()
        for text, error in list(self.stuck.items())[:_MOST_STUCK_NAMED]:
            self.file.change.note(
                '"{text}" could not be moved, so it stays. {reason}',
                text=glimpse(text, 50),
                reason=error.reason,
            )
        if not self.moved:
            return
        self.pointer.name_inbox_subjects()
        file, number = self.file, len(self.moved)
        sizes = f"{size_before / file.limit:.0%} → {file.size / file.limit:.0%}"
        file.change.note(
            "Moved {entries} out of {file} to make room ({sizes}):",
            entries=Count(number, "note", "notes"),
            file=file.name,
            sizes=sizes,
        )
        if number > _MOST_LISTED:
            totals = Counter(path for _, path in self.moved)
            file.change.messages += [
                verbatim(f"  {total} → {path}") for path, total in totals.most_common(_MOST_LISTED)
            ]
        else:
            file.change.messages += [verbatim(f"  {glimpse(text, 50)} → {path}") for text, path in self.moved]

    def _movable(self, split_above: int | None) -> list[tuple[Part, float]]:
        """What may move, each with the time it was last used."""
        by_entry: dict[str, list[Part]] = {}
        for part in self.file.parts():
            by_entry.setdefault(part.whole, []).append(part)
        found: list[tuple[Part, float]] = []
        for entry, parts in by_entry.items():
            times = [self.usage.entry_last_used(part.text) for part in parts]
            has_special = any(hot.is_pinned(part.text) or checkpoint_in(part.text) for part in parts)
            if has_special or (split_above is not None and len(entry) > split_above):
                found += zip(parts, times, strict=True)
            else:
                found.append((Part(entry, hot.whole_entry(entry)), max(times)))
        return [pair for pair in found if not self._stays(pair[0])]

    def _stays(self, part: Part) -> bool:
        is_past = self.file.leaving(part.block).is_past(self.tree.today)
        if (hot.is_pinned(part.text) and not is_past) or part.text in self.stuck:
            return True
        return any(text in part.text or (part.text in text and text in part.whole) for text in self.spare)

    def _tier(self, part: Part) -> int:
        if part.whole in self.awaited:  # the host refuses an approved edit to an entry that has moved
            return _ABOUT_TO_BE_EDITED
        if any(
            map(MARKER.fullmatch, part.text.split("\n"))
        ):  # without its markers, a conflict cannot be merged
            return _ABOUT_TO_BE_EDITED
        if checkpoint := checkpoint_in(part.text):
            is_live = self._is_open(checkpoint) and not is_stale(self.tree, checkpoint)
            return _OPEN_CHECKPOINT if is_live else _SPENT
        entry = self.file.leaving(part.block)
        if entry.is_past(self.tree.today):
            return _SPENT
        if entry.marks.kind == model.SAFETY:
            return _SAFETY_LIMIT
        is_rule = entry.marks.is_standing or (not entry.marks.kind and urgency_of(entry.text, [RULE]))
        is_lasting = is_rule or (self.file.is_user and is_identity(part.text))
        return _STANDING_RULE if is_lasting else _ORDINARY

    def _is_open(self, checkpoint: Checkpoint) -> bool:
        return bool(checkpoint.next_step) and self.newest.get(owner_of(self.view, checkpoint)) == checkpoint

    def _destination(self, part: Part) -> tuple[str, Entry]:
        checkpoint = checkpoint_in(part.text)
        if checkpoint is None:
            return self.destinations.of(self.file.leaving(part.block).demoted())
        entry = Entry(part.text, model.HISTORY, checkpoint.date)
        if self._is_open(checkpoint):
            entry = Entry(part.text, model.OPEN)
        return self.destinations.into(domain_of(self.view, checkpoint), entry)

    def _file(self, path: str, entry: Entry) -> tuple[str, Entry]:
        """Gives where it went, and as what."""
        if not self.is_one_by_one:
            self.filing.add(path, entry)
            return path, entry
        try:
            file_one(self.file.change, path, entry)
        except GridError:
            path, entry = self.destinations.instead_of(path, entry)
            file_one(self.file.change, path, entry)
        return path, entry


class Pointer:
    """Its lines while entries leave. The inbox's subjects are known only at the end, so their room is kept."""

    def __init__(self, view: View, file: HotFile) -> None:
        self._view, self._file, self._tree = view.for_owner(), file, view.tree
        self._new_lines: dict[str, str] = {}
        self._in_inbox: list[Entry] = []

    def after(self, lines: list[str], path: str, entry: Entry) -> list[str]:
        """The lines once this entry has gone to that file."""
        if entry.marks.is_private:
            return lines
        if path == places.INBOX and entry.section == model.DEMOTED:
            self._in_inbox.append(entry)
        if path not in self._new_lines:
            self._new_lines[path] = self._line_for(path)
        if not self._new_lines[path]:
            return lines
        lines = [self._new_lines[path], *(line for line in lines if pointer_target(line) != path)]
        while len("\n".join(lines)) > self._file.limit * _POINTER_SHARE:
            lines.pop()
        return lines

    def name_inbox_subjects(self) -> None:
        """Only from demoted entries: a group may get the pointer, and may once have got those."""
        placeholder = self._new_lines.get(places.INBOX)
        if not placeholder:
            return
        public = self._view.without_private().first_entries(places.INBOX, MOST_NOTES)
        earlier = [entry for entry in public if entry.section == model.DEMOTED]
        subjects = main_subjects([entry.in_full for entry in self._in_inbox + earlier], _MOST_SUBJECTS)
        while len(line := self._safe_line(places.INBOX, subjects)) > len(placeholder):
            subjects.pop()
        self._file.set_pointer([line if old == placeholder else old for old in self._file.pointer_lines])

    def _line_for(self, path: str) -> str:
        if path == places.INBOX:
            subjects: list[str] = []
            while len(self._line(path, [*subjects, "…"])) <= self._file.limit * _INBOX_SHARE:
                subjects.append("…")
            return self._line(path, subjects[: _MOST_SUBJECTS * 4])
        domain = self._view.subject_at(path)
        if domain and domain.is_private:
            return ""
        return self._safe_line(path, [domain.title if domain else places.slug_of(path)])

    def _safe_line(self, path: str, subjects: list[str]) -> str:
        lines = (self._line(path, names) for names in (subjects, []))
        return next((line for line in lines if self._tree.layout.is_safe(line, threats.MEMORY)), "")

    def _line(self, path: str, subjects: list[str]) -> str:
        return pointer_line(path, subjects, self._tree.settings.language)


def unname_in_pointers(change: Change, text: str) -> None:
    """Take the words of a text that is erased, or made private, out of the inbox's subjects."""
    language, folded = change.tree.settings.language, fold(text)
    with suppress(GridError):  # a hot file that cannot be edited is `check`'s to report
        for file in hot_files(change):
            lines = file.pointer_lines
            for number, line in enumerate(lines):
                subjects = pointer_subjects(line) if pointer_target(line) == places.INBOX else []
                if (kept := [name for name in subjects if fold(name) not in folded]) != subjects:
                    lines[number] = pointer_line(places.INBOX, kept, language)
            file.set_pointer(lines)
            file.save()
