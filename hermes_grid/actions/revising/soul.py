"""Change or remove one entry of SOUL.md."""

from __future__ import annotations

from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.edits.splice import cut_lines
from hermes_grid.text.markup.markdown import item_marker
from hermes_grid.text.plain import one_line


def edit_in_soul(change: Change, entry: Entry, text: str) -> None:
    lines = (change.read(places.SOUL) or "").split("\n")
    if entry.text.partition("\n")[0] not in "".join(lines[entry.start : entry.start + 1]):
        raise GridError("SOUL.md was edited just now. Run the command again.")
    if text:
        lines[entry.start : entry.end] = [item_marker(lines[entry.start]) + one_line(text)]
    change.write(places.SOUL, cut_lines("\n".join(lines), [] if text else [(entry.start, entry.end)]))
