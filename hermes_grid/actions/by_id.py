"""Name one entry exactly, so that an edit never lands on text that its author has not seen."""

from __future__ import annotations

import zlib
from typing import NamedTuple

from hermes_grid.documents.masking import masked_text
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.text.words.terms import units


class Seen(NamedTuple):
    """An entry as someone last saw it."""

    path: str
    id: str
    text: str = ""  # only for finding what it has become
    line: int = 0


def exact_id(entry: Entry) -> str:
    """It changes with the entry's marks too, but not when lines move."""
    return f"{entry.id}{zlib.crc32(ascii((entry.section, entry.marks)).encode()):08x}"


def find_seen(view: View, seen: Seen) -> Entry:
    view.refresh_pages()
    entries = view.entries_of(seen.path)
    if same := [entry for entry in entries if exact_id(entry) == seen.id]:
        return min(same, key=lambda entry: abs(entry.line - seen.line))
    if new := _successor(entries, seen):
        raise GridError(
            "This note has changed meanwhile, so nothing was done. It now says:\n{new}", new=masked_text(new)
        )
    raise GridError("This note has been moved or retired meanwhile, so nothing was done. Search for it.")


def _successor(entries: list[Entry], seen: Seen) -> Entry | None:
    old = units(seen.text)

    def likeness(entry: Entry) -> float:
        new = units(entry.text)
        return len(old & new) / max(len(old | new), 1) + 0.25 * (entry.line == seen.line)

    best = max(entries, key=likeness, default=None)
    return best if best and likeness(best) >= 0.25 else None
