"""MEMORY.md or USER.md while it is being edited, with its pointer and the marks of its entries."""

from __future__ import annotations

import time
import zlib
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.edits.overwritten import release
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.hot import is_pointer, pointer_subjects, pointer_target
from hermes_grid.formats.marks import HotMarks, hot_marks_text, read_hot_marks, read_marks
from hermes_grid.model import Entry, Marks
from hermes_grid.store import own_files
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.dates import split_date
from hermes_grid.text.decode import Decoded
from hermes_grid.text.fold import fold
from hermes_grid.text.markdown import SEPARATOR, split_entries

_MOST_KEPT = 500

_AWAITED_SECONDS = 30 * 86400  # for an entry that waits for approval, or has yet to sync


class Part(NamedTuple):
    """An entry of the file, or one block of an entry that is really a document."""

    whole: str
    block: Entry

    @property
    def text(self) -> str:
        return self.block.text

    @property
    def is_whole(self) -> bool:
        return self.block.text == self.whole


class HotFile:
    def __init__(self, change: Change, *, user: bool = False) -> None:
        layout = change.tree.layout
        layout.require_entry_files()
        self.change = change
        self.is_user = user
        self.path = layout.user_file if user else layout.memory_file
        self.name = self.path.rpartition("/")[2]
        # Hermes counts a byte order mark as a character.
        self.limit = change.tree.limit_of(self.path) - len(change.form(self.path).mark)
        self.entries = split_entries(change.read(self.path) or "")
        self._saved = list(self.entries)
        self._pointers = {entry for entry in self.entries if is_own_pointer(change, entry)}

    @property
    def notes(self) -> list[str]:
        """The entries less our pointer."""
        return [entry for entry in self.entries if entry not in self._pointers]

    @property
    def size(self) -> int:
        return hot.size_of(self.entries)

    @property
    def pointer_lines(self) -> list[str]:
        return [line for entry in self.entries if entry in self._pointers for line in entry.split("\n")]

    def set_pointer(self, lines: list[str]) -> None:
        if lines == self.pointer_lines:
            return
        self.entries = self.notes
        if lines:
            self._pointers.add("\n".join(lines))
            self.entries.append("\n".join(lines))

    def parts(self) -> list[Part]:
        notes = self.notes
        return [
            Part(entry, block) for entry in notes for block in hot.parts_of(entry, is_alone=len(notes) == 1)
        ]

    def part_for(self, entry: Entry) -> Part:
        if part := next((part for part in self.parts() if part.block.id == entry.id), None):
            return part
        raise GridError("it was edited just now. Try again.").at(self.path)

    def leaving(self, block: Entry) -> Entry:
        """An entry of this file with all that must go with it, and that the file has no place for."""
        date = next(filter(None, (split_date(heading)[0] for heading in reversed(block.headings))), "")
        kept = kept_marks(self.change).get(block.key, Entry(""))
        first_seen = self.change.usage.entry_first_seen(block.text)
        date = date or kept.date or (self.change.tree.day_of(first_seen) if first_seen else "")
        marks = kept.marks._replace(is_tidied=False)
        return block._replace(date=date, marks=marks, is_from_user_file=self.is_user)

    def note_arrival(self, text: str, earlier: Entry | None = None) -> None:
        """Remember when an entry was written: now, or when the entry that it continues was."""
        tree = self.change.tree
        first_written = (
            time.time() if earlier is None or earlier.date == tree.today() else tree.noon_of(earlier.date)
        )
        for each in {text, *(part.text for part in hot.parts_of(text, is_alone=False))}:
            self.change.usage.write_entry(each, first_written)
        if earlier:
            keep_marks(self.change, text, earlier.marks, earlier.date)

    def remove(self, parts: list[Part]) -> None:
        by_entry: dict[str, list[Entry]] = {}
        for part in parts:
            by_entry.setdefault(part.whole, []).append(part.block)
        left = (
            hot.without_blocks(entry, by_entry[entry]) if entry in by_entry else entry for entry in self.entries
        )
        self.entries = list(filter(None, left))

    def replace(self, part: Part, text: str) -> None:
        """A block keeps its bullet, and the rest of its entry stays as written."""
        lines = part.whole.split("\n")
        start, end = part.block.start, part.block.end
        lead = lines[start].partition(part.text.partition("\n")[0])[0]
        edited = "\n".join([*lines[:start], lead + text, *lines[end:]])
        self.entries[self.entries.index(part.whole)] = hot.as_entry(edited)

    def save(self, *, tidy: bool = False) -> None:
        """`tidy` writes Hermes' exact form even if no entry changed; Hermes refuses to edit any other."""
        text = SEPARATOR.join(dict.fromkeys(self.entries))
        if self.entries != self._saved or (tidy and text != (self.change.read(self.path) or "").strip()):
            self.change.write(self.path, text)
            if not self.change.tree.dry_run:
                note_pointer(self.change.tree.home, self.pointer_lines)
                release(self.change.tree.home, set(self._saved) - set(self.entries))
            self._saved = list(self.entries)


def hot_file_at(change: Change, path: str) -> HotFile:
    return HotFile(change, user=path == change.tree.layout.user_file)


def hot_files(change: Change) -> list[HotFile]:
    return [hot_file_at(change, path) for path in change.tree.layout.entry_files]


def take_out_hot(change: Change, path: str, entries: list[Entry]) -> list[Entry]:
    """Remove every copy of entries that the index found in a hot file. Returns them."""
    file, ids = hot_file_at(change, path), {entry.id for entry in entries}
    parts = [part for part in file.parts() if part.block.id in ids]
    file.remove(parts)
    file.save()
    return [file.leaving(part.block) for part in parts]


def is_own_pointer(change: Change, entry: str) -> bool:
    """We wrote each line, or it says nothing that its file does not, so that dropping it loses nothing."""
    if not is_pointer(entry):
        return False
    written = _written(change.tree.home)
    return all(_checksum(line) in written or _only_repeats(change, line) for line in entry.split("\n"))


def note_pointer(home: str, lines: list[str]) -> None:
    written = _written(home)
    if new := [checksum for checksum in map(_checksum, lines) if checksum not in written]:
        save_state(home, places.POINTERS, {"lines": [*written, *new][-_MOST_KEPT:]})


def _only_repeats(change: Change, line: str) -> bool:
    path = pointer_target(line)
    try:
        text = fold(f"{path}\n{Decoded(change.original(path) or b'').text}\n{change.read(path) or ''}")
    except GridError:
        return False
    return all(fold(subject).removesuffix("…") in text for subject in pointer_subjects(line))


def _written(home: str) -> list[object]:
    return list(load_state(home, places.POINTERS, lines=list).get("lines", []))


def _checksum(line: str) -> int:
    return zlib.crc32(line.encode())


def kept_marks(change: Change) -> HotMarks:
    """A file that cannot be read holds up no write. `check` reports it."""
    try:
        return read_hot_marks(change.read(places.HOT_MARKS) or "")
    except GridError:
        return {}


def keep_marks(change: Change, text: str, marks: Marks, day: str) -> None:
    keys = hot.keys_of(Entry(text))
    others = {key: entry for key, entry in kept_marks(change).items() if key not in keys}
    own = {key: Entry(key, date=day, marks=marks) for key in keys if marks != Marks()}
    save_marks(change, others | own)


def bound_for(path: str, entry: Entry) -> Entry:
    """An entry that is brought back to a hot file will return to the domain that was named for it."""
    is_named = entry.marks.is_unshared and path.startswith(places.DOMAINS) and path != places.INBOX
    return entry.with_marks(domain=entry.marks.domain or places.slug_of(path)) if is_named else entry


def save_marks(change: Change, marks: HotMarks) -> None:
    if marks == kept_marks(change):
        return
    if marks:
        change.write(places.HOT_MARKS, hot_marks_text(marks, change.tree.settings.language))
    else:
        change.write_bytes(places.HOT_MARKS, None)


def drop_departed(change: Change) -> None:
    """An entry that left in this change has taken its marks along."""
    tree = change.tree
    edited = [path for path in tree.layout.entry_files if path in change.edited()]
    if not (edited and (kept := kept_marks(change))):
        return
    try:
        now = _keys_in([change.read(path) or "" for path in tree.layout.entry_files])
    except GridError:  # so nothing tells which entries that file has
        return
    before = _keys_in([Decoded(change.original(path) or b"").text for path in edited])
    earliest = tree.day_of(time.time() - _AWAITED_SECONDS)
    awaited = {key for key, entry in kept.items() if key not in before and entry.date >= earliest}
    save_marks(change, {key: entry for key, entry in kept.items() if key in now or key in awaited})


def move_old_marks(tree: Tree) -> None:
    """Format 1 first kept them under .grid, which does not sync."""
    if tree.dry_run or not tree.exists(places.OLD_HOT_MARKS):
        return
    with changing(tree, "") as change:
        change.record.is_kept = False
        old = load_state(tree.home, places.OLD_HOT_MARKS)
        for path in tree.layout.entry_files:
            for text in split_entries(own_files.load_text(tree.home, path)):
                if written := old.get(Entry(text).id):
                    keep_marks(change, text, read_marks(Entry(str(written))).marks, "")
    own_files.remove(tree.absolute(places.OLD_HOT_MARKS))


def _keys_in(files: list[str]) -> set[str]:
    return {key for text in files for entry in split_entries(text) for key in hot.keys_of(Entry(entry))}
