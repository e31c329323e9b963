"""Retire an entry wherever it stands, so that it is kept and never loads again."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, file_one, take_out
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.index.view import View
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview


def supersede_cold(change: Change, copies: list[tuple[str, Entry]]) -> None:
    """Each copy moves to the Superseded section of its own file."""
    for path, entries in by_file(copies).items():
        take_out(change, path, entries)
        keep_superseded(change, path, entries[0])


def supersede_hot(view: View, change: Change, entry: Entry) -> None:
    """For an entry that has left a hot file. The agent may have learnt it twice, so a demoted copy goes too."""
    if copies := demoted_copies(view, entry.text):
        supersede_cold(change, copies)
    else:
        keep_superseded(change, Destinations(view).of(entry), entry)


def demoted_copies(view: View, text: str) -> list[tuple[str, Entry]]:
    return [(path, entry) for path, entry in view.for_owner().set_aside_entries() if entry.text == text]


def keep_superseded(change: Change, path: str, entry: Entry) -> None:
    file_one(change, path, entry.under(records.SUPERSEDED))
    change.note(
        f'"{preview(entry.text, 50)}" no longer loads. It is kept under Superseded in {path}.',
        f"「{preview(entry.text, 50)}」不会再加载，原文保留在 {path} 的“已取代”一节。",
    )
