"""Retire the part of an entry that a correction names, so that it is kept and never loads again."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, file_one, rewrite, take_out
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.index.view import View
from hermes_grid.recall.destination import Destinations, private_home
from hermes_grid.store.writer import Change
from hermes_grid.text.division import Division
from hermes_grid.text.plain import preview


def supersede_cold(change: Change, copies: list[tuple[str, Entry]], division: Division) -> None:
    """In each copy's own file, the named part moves to Superseded and the rest stays where it is."""
    for path, entries in by_file(copies).items():
        if division.rest:
            rewrite(change, path, {entry: entry._replace(text=division.rest) for entry in entries})
        else:
            take_out(change, path, entries)
        keep_superseded(change, path, entries[0]._replace(text=division.named))


def supersede_hot(view: View, change: Change, entry: Entry, division: Division) -> None:
    """For text that has left a hot file. The agent may have learnt it twice, so a demoted copy loses it too."""
    if copies := demoted_copies(view, entry.text):
        supersede_cold(change, copies, division)
    else:
        # The whole entry chooses the place: the part may lack the word that made it private.
        keep_superseded(change, Destinations(view).of(entry), entry._replace(text=division.named))


def rest_to_keep_hot(view: View, change: Change, entry: Entry, division: Division) -> str:
    """A rest that lacks the word which made its entry private goes to that domain, while that is known."""
    home = private_home(view, entry) if division.rest else ""
    rest = entry._replace(text=division.rest, section=records.DEMOTED)
    if not home or private_home(view, rest):
        return division.rest
    if not demoted_copies(view, entry.text):
        file_one(change, home, rest)
    return ""


def demoted_copies(view: View, text: str) -> list[tuple[str, Entry]]:
    return [(path, entry) for path, entry in view.for_owner().set_aside_entries() if entry.text == text]


def keep_superseded(change: Change, path: str, entry: Entry) -> None:
    file_one(
        change,
        path,
        entry._replace(section=records.SUPERSEDED, marks=records.Marks(is_unshared=entry.marks.is_unshared)),
    )
    change.note(
        f'"{preview(entry.text, 50)}" no longer loads. It is kept under Superseded in {path}.',
        f"「{preview(entry.text, 50)}」不会再加载，原文保留在 {path} 的“已取代”一节。",
    )


def note_rest(change: Change, division: Division) -> None:
    """Where one part ends is a guess, so what stays is shown."""
    if rest := preview(division.rest, 200):
        change.note(f'The rest of that entry still loads: "{rest}"', f"那一条的其余部分照常加载：「{rest}」")
