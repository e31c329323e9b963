"""Change one entry as a person asks who is looking at it. No edit lands on text that they have not seen."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hermes_grid import model, places
from hermes_grid.edits.choose import Found
from hermes_grid.edits.demote import add_with_room
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import rewrite, take_out
from hermes_grid.edits.hot_file import HotFile, bound_for, hot_file_at
from hermes_grid.edits.hot_saving import acceptable_entry
from hermes_grid.edits.memory import pin_part
from hermes_grid.edits.moving import move_entry
from hermes_grid.edits.remember import named_domain
from hermes_grid.edits.revise import not_ours_to_edit, revise
from hermes_grid.edits.successor import Revision
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.verdicts import as_kind, save_verdict
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.marks import clean_cues, read_stated
from hermes_grid.formats.masking import masked_text, unmasked
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.messages import Message
from hermes_grid.model import PINS, Entry, without_pin
from hermes_grid.outcome import RETIRED, Outcome
from hermes_grid.recall.destination import is_private_entry
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview
from hermes_grid.text.terms import units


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


def edits_for(view: View, file: File) -> list[str]:
    """What can be done to the entries of this file."""
    if file.path in view.tree.layout.entry_files:
        return ["correct", "forget", "move", "pin"]
    if file.kind in (kinds.DOMAIN, kinds.PAGE):
        return ["correct", "forget", "move", "mark", *(["pin"] if view.tree.layout.entry_files else [])]
    return ["correct", "forget"] if file.kind == kinds.SOUL else []


def correct(view: View, seen: Seen, text: str) -> Outcome:
    """The entry keeps its place. Its old text is retired whole."""
    text = checked_text(text)
    with _edit_of(view, seen, "correct") as (change, entry):
        text = unmasked(text, entry)
        if entry.text.startswith("|") and entry.headings and (not text.startswith("|") or "\n" in text):
            raise GridError("This is a row of a table. Keep it on one line, with a | before each cell.")
        if seen.path in (*view.tree.layout.entry_files, places.SOUL):
            text = acceptable_entry(view.tree, text)
        if text != entry.text:
            revise(
                view, change, Found.at(view, seen.path, entry), Revision(RETIRED, Entry(text), keeps_place=True)
            )
    return outcome(change)


def forget(view: View, seen: Seen) -> Outcome:
    with _edit_of(view, seen, "forget") as (change, entry):
        revise(view, change, Found.at(view, seen.path, entry), Revision(RETIRED))
    return outcome(change)


def move(view: View, seen: Seen, domain: str) -> Outcome:
    with _edit_of(view, seen, "move") as (change, entry):
        move_entry(view, change, seen.path, entry, named_domain(view, domain))
    return outcome(change)


def pin(view: View, seen: Seen, is_pinned: bool) -> Outcome:
    """Only a hot entry can be pinned, so another is brought to MEMORY.md first."""
    with _edit_of(view, seen, "pin") as (change, entry):
        if seen.path in view.tree.layout.entry_files:
            file = hot_file_at(change, seen.path)
            pin_part(view, file, file.part_for(entry), is_pinned)
        elif is_pinned:
            _bring_back_pinned(view, change, seen.path, entry)
    return outcome(change)


def mark(view: View, seen: Seen, cues: list[str], until: str, kind: str, is_private: bool) -> Outcome:
    """`kind` is empty if the note is to be neither a rule nor a safety limit."""
    given, faults = read_stated({"cues": cues, "until": until})
    if faults:
        raise faults[0]
    with _edit_of(view, seen, "mark") as (change, entry):
        new = entry.with_marks(cues=given.cues, until=given.until, is_private=is_private)
        if kind or entry.marks.is_standing:
            new = as_kind(new, kind or model.FACT)
        save_verdict(change, seen.path, entry, new)
        change.note("Updated the marks of: {entry}", entry=_quoted(entry))
    return outcome(change)


def add_cue(view: View, seen: Seen, cue: str) -> Outcome:
    cue = checked_text(cue, Message("cue"))
    with _edit_of(view, seen, "mark") as (change, entry):
        marks = entry.marks._replace(cues=clean_cues([*entry.marks.cues, cue]))
        rewrite(change, seen.path, {entry: entry._replace(marks=marks)})
        change.note('"{cue}" is now a cue of: {entry}', cue=preview(cue), entry=_quoted(entry))
    return outcome(change)


@contextmanager
def _edit_of(view: View, seen: Seen, name: str) -> Iterator[tuple[Change, Entry]]:
    with editing(view, name) as change:
        entry, file = find_seen(view, seen), view.file_at(seen.path)
        if file is None or name not in edits_for(view, file):
            raise not_ours_to_edit(view.tree, seen.path, entry)
        yield change, entry
        if entry.section in (model.RULES, model.LINKS):
            sync_blocks(view, change, only_existing=True)


def _quoted(entry: Entry) -> str:
    return preview(masked_text(entry))


def _bring_back_pinned(view: View, change: Change, path: str, entry: Entry) -> None:
    if is_private_entry(view, path, entry):
        raise GridError("This note is private, and group chats receive MEMORY.md. Mark it as a rule instead.")
    file = HotFile(change, user=entry.is_from_user_file)
    text = acceptable_entry(view.tree, f"{PINS[0]} {without_pin(hot.under_topic(entry))}")
    take_out(change, path, [entry])
    if not add_with_room(view, file, text, bound_for(path, entry)):
        raise GridError(
            "It cannot fit in {file}. Unpin another note, or mark this one as a rule.", file=file.name
        )
    file.save()
    change.note("Pinned in {file}: {entry}", file=file.name, entry=_quoted(entry))
