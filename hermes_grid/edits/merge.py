"""Join what two machines wrote to one file, after git or a sync tool could not."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from hermes_grid import model, places
from hermes_grid.edits.filing import older_pages_of
from hermes_grid.errors import GridError
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.formats.erased import Erased
from hermes_grid.formats.generated import BLOCKS, GeneratedBlock
from hermes_grid.formats.marks import hot_marks_text, read_hot_marks
from hermes_grid.formats.merging import Merged, Moved, is_one_document, merge_hot, merge_notes, quoted
from hermes_grid.formats.notes import Notes
from hermes_grid.formats.statements import Statement, statements_made
from hermes_grid.guess.copies import conflicts_with
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Entry
from hermes_grid.store.own_files import load_text
from hermes_grid.store.usage import Usage
from hermes_grid.store.writer import Change
from hermes_grid.text.decode import Decoded
from hermes_grid.text.merge_markers import Sides, first_conflict, sides_of

_MOST_NAMED = 10

ANCESTOR, OURS, THEIRS = 1, 2, 3
_PATIENCE_SECONDS = 5


class Conflict(NamedTuple):
    path: str
    copy: str = ""  # the other version, unless both stand in the file between markers


class Merger:
    def __init__(self, view: View, read: Callable[[str], str | None]) -> None:
        self._view, self._tree, self._read = view, view.tree, read

    @cached_property
    def copies(self) -> list[Conflict]:
        paths = dict.fromkeys(self._view.listed_paths())
        originals = (
            (conflicts_with(path, paths, partial(load_text, self._tree.home)), path)
            for path in paths
            if path.endswith(".md")
        )
        return [Conflict(original, copy) for original, copy in originals if original]

    def merged(self, conflict: Conflict) -> Merged:
        """Raises GridError with what to choose."""
        sides = self._sides(conflict)
        if not _is_as_git_left_it(sides):
            return self._merged(conflict.path, sides)
        # Git lines up equal headings, and so may put one side's notes into another section.
        whole = Sides(sides.originals[0], sides.originals[1], sides.base)
        first, second = (whole, sides) if any(Notes(text).strays for text in sides[:2]) else (sides, whole)
        try:
            return self._merged(conflict.path, first)
        except GridError:
            return self._merged(conflict.path, second)

    def _merged(self, path: str, sides: Sides) -> Merged:
        if path.startswith(f"{places.SKILLS}/"):
            raise GridError("the steps of a skill have an order. Choose one.")
        if path == places.HOT_MARKS:
            marks = read_hot_marks(f"{sides.ours}\n{sides.theirs}")
            added = len(marks) - len(read_hot_marks(sides.ours))
            return Merged(hot_marks_text(marks, self._tree.settings.language), added, [])
        if path == places.ERASED:
            return Merged(Erased(f"{sides.ours}\n{sides.theirs}").text(self._tree.settings.language), 0, [])
        if path in BLOCKS:
            sides = _with_our_block(sides, BLOCKS[path])
        moved = self._moved_from(path, has_base=sides.base is not None)
        corrections = {key for _, entry in self._in_domains for key in entry.marks.successors}
        moved = moved._replace(is_erased=self.is_erased, corrections=corrections)
        if path in self._tree.layout.entry_files and not all(map(is_one_document, sides[:2])):
            return merge_hot(sides, moved, self._demoted)
        return merge_notes(sides, moved, self._tree.settings.language)

    def is_erased(self, entry: Entry) -> bool:
        day = self._erased.day_of(entry)
        written = Usage(self._tree.home).entry_written_here(entry.text) if day else 0
        return bool(day) and max(entry.date, self._tree.day_of(written) if written else "") <= day

    @cached_property
    def _erased(self) -> Erased:
        paths = [places.ERASED, *(conflict.copy for conflict in self.copies if conflict.path == places.ERASED)]
        return Erased("\n".join(self._read(path) or "" for path in paths))

    def _moved_from(self, path: str, *, has_base: bool) -> Moved:
        if path in self._tree.layout.entry_files:
            return self._left_hot(has_base=has_base)
        # Tidying empties the inbox. Of two other domains, only the base can tell which had a note first.
        if path == places.INBOX or (has_base and path.startswith(places.DOMAINS)):
            return _with_their_dates(entry for other, entry in self._in_domains if other != path)
        return _with_their_dates(entry for _, entry in self._in_pages(older_pages_of(self._tree.home, path)))

    def _sides(self, conflict: Conflict) -> Sides:
        text = self._read(conflict.path) or ""
        if conflict.copy:
            other = self._read(conflict.copy) or ""
            if not (first_conflict(text) or first_conflict(other)):
                return Sides(text, other, None)
        elif sides := sides_of(text):
            full = self._tree.absolute(conflict.path)
            ancestor, *originals = (unmerged_version(full, n) for n in (ANCESTOR, OURS, THEIRS))
            base = sides.base if ancestor is None else ancestor
            return sides._replace(base=base, originals=tuple(text for text in originals if text is not None))
        raise GridError("it is half merged. Finish that.")

    @cached_property
    def _in_domains(self) -> list[tuple[str, Entry]]:
        """With what only a copy holds so far, if that copy is going to be merged."""
        older = (path for path in self._view.listed_paths() if path.startswith(f"{places.OLDER}/"))
        placed = [*self._view.all_entries(kinds.DOMAIN, with_retired=True), *self._in_pages(older)]
        for conflict in self.copies:
            if conflict.path.startswith(places.DOMAINS):
                placed += [(conflict.path, entry) for entry in self._entries_after(conflict)]
        return placed

    def _in_pages(self, paths: Iterable[str]) -> list[tuple[str, Entry]]:
        return [(path, entry) for path in paths for entry in Notes(self._read(path) or "").entries]

    def _entries_after(self, conflict: Conflict) -> Iterator[Entry]:
        try:
            yield from Notes(merge_notes(self._sides(conflict), Moved(), "en").text).entries
        except GridError:
            return

    @cached_property
    def _demoted(self) -> set[Statement]:
        return statements_made(entry for _, entry in self._in_domains if _was_demoted(entry))

    def _left_hot(self, *, has_base: bool) -> Moved:
        """A hot entry has no date, so only the machine that saved it again can know that it did."""
        days = _days_of(entry for _, entry in self._in_domains if entry.is_superseded or _was_demoted(entry))
        usage = Usage(self._tree.home)

        def is_saved_anew(entry: Entry) -> bool:
            written = usage.entry_written_here(entry.text)
            left = {day for statement in statements_made([entry]) for day in days.get(statement, ())}
            return bool(written) and all(day and day < self._tree.day_of(written) for day in left)

        return Moved(days.keys()) if has_base else Moved(days.keys(), is_saved_anew)


def _is_as_git_left_it(sides: Sides) -> bool:
    """Whether no line has been added since, and none deleted that either machine wrote or both had."""
    if len(sides.originals) < 2:
        return False
    ours, theirs, base = (set(text.split("\n")) for text in (*sides.originals, sides.base or ""))
    present = set(f"{sides.ours}\n{sides.theirs}".split("\n"))
    return (ours & theirs) | (ours - base) | (theirs - base) <= present <= ours | theirs


def _was_demoted(entry: Entry) -> bool:
    return entry.section == model.DEMOTED or bool(find_checkpoints(entry.text))


def _with_their_dates(entries: Iterable[Entry]) -> Moved:
    """An entry keeps its date when it moves."""
    days = _days_of(entries)

    def is_saved_anew(entry: Entry) -> bool:
        left = {day for statement in statements_made([entry]) for day in days.get(statement, ())}
        return bool(entry.date) and left.isdisjoint([entry.date, ""])

    return Moved(days.keys(), is_saved_anew)


def _days_of(entries: Iterable[Entry]) -> dict[Statement, set[str]]:
    days: dict[Statement, set[str]] = {}
    for entry in entries:
        for statement in statements_made([entry]):
            days.setdefault(statement, set()).add(entry.date)
    return days


def merge_conflicts(view: View, change: Change, marked: list[str]) -> bool:
    """`marked` are the files with merge markers. What cannot be merged is left as it is."""
    merger, is_any_merged = Merger(view, change.read), False
    for conflict in [*map(Conflict, marked), *merger.copies]:
        try:
            merged = merger.merged(conflict)
            change.require_storable(conflict.path, merged.text)
            change.write(conflict.path, merged.text)
        except GridError:
            continue  # `check` says what to choose
        if conflict.copy:
            change.write_bytes(conflict.copy, None)
        left_out = [entry for entry in merged.left_out if not merger.is_erased(entry)]
        if left_out != merged.left_out:
            change.record.is_kept = False  # or the history would hold what was erased
        _note(change, conflict, merged._replace(left_out=left_out))
        is_any_merged = True
    return is_any_merged


def _with_our_block(sides: Sides, name: str) -> Sides:
    """It is generated anew after the merge."""
    ours = GeneratedBlock(sides.ours, name)
    theirs, base = (GeneratedBlock(text or "", name).with_block_of(ours) for text in sides[1:3])
    return sides._replace(theirs=theirs, base=None if sides.base is None else base)


def _note(change: Change, conflict: Conflict, merged: Merged) -> None:
    path, copy, added = *conflict, Count(merged.added, "note", "notes")
    if copy:
        change.note(
            "Merged {copy} into {path}, which gained {entries}, and removed the copy.",
            copy=copy,
            path=path,
            entries=added,
        )
    else:
        change.note(
            "Merged both sides of {path}, with {entries} from the other. Now add and commit it in git.",
            path=path,
            entries=added,
        )
    for words in (quoted(entry.text) for entry in merged.left_out[:_MOST_NAMED]):
        change.note('  One side had moved or retired "{words}".', words=words)


def unmerged_version(path: str, stage: int) -> str | None:
    """None without git, or once the conflict has been staged."""
    folder, name = os.path.split(path)
    command = ["git", "cat-file", "blob", f":{stage}:./{name}"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
        return Decoded(done.stdout).text
    except (OSError, subprocess.SubprocessError, GridError):
        return None
