"""Tell our pointer, which demotion rewrites, from a note that an agent worded like it."""

from __future__ import annotations

import zlib

from hermes_grid.documents.pointer import is_pointer, pointer_subjects, pointer_target
from hermes_grid.errors import GridError
from hermes_grid.store import places
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.writer import Change
from hermes_grid.text.decode import Decoded
from hermes_grid.text.words.fold import fold

_MOST_KEPT = 500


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
