"""Retire an entry wherever it stands, so that it is kept and never loads again."""

from __future__ import annotations

from hermes_grid.actions.cold import by_file, file_one, take_out
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.index.queries import Index
from hermes_grid.recall.fit import Filer
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview


def supersede_cold(change: Change, copies: list[tuple[str, Entry]]) -> None:
    """Each copy moves to the Superseded section of its own file."""
    for path, entries in by_file(copies).items():
        take_out(change, path, entries)
        keep_superseded(change, path, entries[0].text, entries[0].topic)


def supersede_hot(index: Index, change: Change, text: str, topic: str) -> None:
    """For text that has left a hot file. The agent may have learnt it twice, so a demoted copy goes too."""
    if copies := demoted_copies(index, text):
        supersede_cold(change, copies)
    else:
        keep_superseded(change, Filer(index).destination(f"{topic}\n{text}"), text, topic)


def demoted_copies(index: Index, text: str) -> list[tuple[str, Entry]]:
    everything = index.for_owner().revivable_entries()
    return [(path, entry) for path, entry in everything if entry.text == text]


def keep_superseded(change: Change, path: str, text: str, topic: str) -> None:
    file_one(change, path, records.SUPERSEDED, text, topic=topic)
    change.note(
        f'"{preview(text, 50)}" no longer loads. It is kept under Superseded in {path}.',
        f"「{preview(text, 50)}」不会再加载，原文保留在 {path} 的“已取代”一节。",
    )
