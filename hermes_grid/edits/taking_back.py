"""Take the notes of one import out again, wherever they have gone since."""

from __future__ import annotations

import os
import re

from hermes_grid import model, places
from hermes_grid.edits.choose import editable_entries
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import by_file, editable_notes, take_out
from hermes_grid.edits.hot_file import take_out_hot
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.store import history
from hermes_grid.store.history import Record
from hermes_grid.store.writer import Change
from hermes_grid.text.decode import Decoded
from hermes_grid.text.plain import preview

_LONGEST_NAME = 40


def name_of_import(source: str) -> str:
    """One that a mark can hold, and that needs no quotes in a terminal."""
    words = re.findall(r"\w+(?:\.\w+)*", os.path.basename(os.path.abspath(source)))
    return "-".join(words)[-_LONGEST_NAME:].strip("-.") or "import"


def take_back(view: View, source: str) -> Outcome:
    name = source if source in view.imports() else name_of_import(source)
    with editing(view, "import --undo") as change:
        view.refresh_pages()
        if name not in view.imports():
            raise GridError(
                "no notes here came from an import called '{name}'. Those that can be taken back: {names}",
                name=preview(source),
                names=view.imports() or Message("none"),
            )
        record = next((each for each in history.read_records(view.tree.home) if each.origin == name), None)
        remove_import(
            view, change, name, record and history.read_record(view.tree.home, record.id, with_files=True)
        )
    return outcome(change)


def remove_import(view: View, change: Change, name: str, record: Record | None) -> None:
    """A note that was corrected since has lost the name, and stays. The `record` tells what it wrote."""
    view.refresh_pages()
    everything = editable_entries(view, kinds.DOMAIN, kinds.PAGE, kinds.ARCHIVED, with_retired=True)
    brought = [(path, entry) for path, entry in everything if entry.marks.origin == name]
    brought = _as_they_came(brought, record) if record else brought
    made = {step.path for step in record.steps if step.before is None} if record else set()
    for path, entries in by_file(brought).items():
        if path in view.tree.layout.entry_files:
            take_out_hot(change, path, entries)
            continue
        take_out(change, path, entries)
        is_empty = all(entry.section == model.LINKS for entry in editable_notes(change, path).entries)
        if is_empty and path in made - {places.INBOX}:
            change.write_bytes(path, None)
    sync_blocks(view, change, only_existing=True)
    change.note(
        "Took back {notes} from the import {name}. What you saved or corrected since stays.",
        notes=Count(len(brought), "note", "notes"),
        name=name,
    )


def _as_they_came(brought: list[tuple[str, Entry]], record: Record) -> list[tuple[str, Entry]]:
    """A note that was reworded in an editor still has the name."""
    texts = (Decoded(step.after).text for step in record.steps if step.after)
    written = {_bare(line) for text in texts for line in text.split("\n")}
    return [pair for pair in brought if all(_bare(line) in written for line in pair[1].text.split("\n"))]


def _bare(line: str) -> str:
    """Without a bullet, a number, a pin or marks."""
    return re.sub(r"^(?:[\W_]|\d+[.)] )*", "", line.partition("<!-- grid")[0]).strip()
