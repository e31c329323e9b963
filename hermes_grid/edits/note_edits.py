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
from hermes_grid.edits.filing import file_one, relink_versions, rewrite, take_out
from hermes_grid.edits.hot_file import HotFile, hot_file_at
from hermes_grid.edits.hot_saving import acceptable_entry
from hermes_grid.edits.memory import pin_part
from hermes_grid.edits.moving import move_entry
from hermes_grid.edits.purge import purge, to_be_purged
from hermes_grid.edits.remember import named_domain
from hermes_grid.edits.revise import not_ours_to_edit, revise
from hermes_grid.edits.successor import Revision
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.verdicts import as_kind, close_notes, save_verdict
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.marks import clean_cues, read_stated
from hermes_grid.formats.masking import masked_text, unmasked
from hermes_grid.formats.notes import is_topic
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.messages import Message
from hermes_grid.model import PINS, Entry, Placed, without_pin
from hermes_grid.outcome import RETIRED, Outcome
from hermes_grid.recall.destination import Destinations, is_private_entry
from hermes_grid.recall.versions import Versions, versions_before
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.fold import fold
from hermes_grid.text.plain import preview
from hermes_grid.text.terms import units


class Seen(NamedTuple):
    """An entry as someone last saw it."""

    path: str
    id: str
    text: str = ""  # only for finding what it has become
    line: int = 0


class Wanted(NamedTuple):
    """All that the dialog says of a note."""

    text: str
    cues: str = ""
    until: str = ""
    kind: str = ""  # empty if it is to be neither a rule nor a safety limit
    is_private: bool = False
    is_pinned: bool = False
    path: str = ""  # of a domain, if it is to move
    topic: str = ""


def exact_id(entry: Entry) -> str:
    """It changes with the entry's marks too, but not when lines move."""
    return f"{entry.id}{zlib.crc32(ascii((entry.section, entry.marks)).encode()):08x}"


class ChangedError(GridError):
    def __init__(self, message: Message, now: Entry) -> None:
        super().__init__(message)
        self.now = now


def find_seen(view: View, seen: Seen) -> Entry:
    view.refresh_pages()
    entries = view.entries_of(seen.path, with_retired=True)
    if same := [entry for entry in entries if exact_id(entry) == seen.id]:
        return min(same, key=lambda entry: abs(entry.line - seen.line))
    if new := _successor([entry for entry in entries if not entry.is_superseded], seen):
        message = Message("This note has changed meanwhile, so nothing was done. It now says:")
        raise ChangedError(message, new)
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
    if file.kind in (kinds.DOMAIN, kinds.PAGE) or file.path in view.tree.layout.entry_files:
        return [
            "correct",
            "forget",
            "erase",
            "move",
            "mark",
            *(["pin"] if view.tree.layout.entry_files else []),
        ]
    return ["correct", "forget"] if file.kind == kinds.SOUL else []


def save(view: View, seen: Seen, wanted: Wanted) -> Outcome:
    """As one change. It leaves a hot file first and enters one last, so no private word ever stands there."""
    hot_files = view.tree.layout.entry_files
    with _edit_of(view, seen, "correct") as (change, entry):
        path, text = seen.path, unmasked(checked_text(wanted.text), entry)
        is_pinned = path in hot_files and hot.is_pinned(entry.text)
        if path in hot_files:
            entry = hot_file_at(change, path).leaving(entry)
        if path != places.SOUL:
            was_private = entry.marks.is_private
            if wanted.is_private and not was_private:
                close_notes(view, change, versions_before(view, entry))
            path, entry = _placed(view, change, path, entry, wanted, was_pinned=is_pinned)
            if entry.marks.is_private and not was_private:  # it has left a private domain
                wanted = wanted._replace(is_private=True)
                change.note("It stays private.")
            entry = _marked(change, path, entry, wanted)
        if without_pin(text) != without_pin(entry.text):
            entry = _corrected(view, change, path, entry, without_pin(text))
        if path in hot_files and wanted.is_pinned != is_pinned:
            if wanted.is_pinned:
                always_sendable(view.tree, entry.text)
            file = hot_file_at(change, path)
            pin_part(view, file, file.part_for(entry), wanted.is_pinned)
        elif wanted.is_pinned and path not in (*hot_files, places.SOUL):
            _bring_back_pinned(view, change, path, entry)
    return outcome(change)


def _placed(view: View, change: Change, path: str, entry: Entry, wanted: Wanted, *, was_pinned: bool) -> Placed:
    """A hot note that is made private or unpinned goes back to its domain."""
    target = named_domain(view, places.slug_of(wanted.path)) if wanted.path not in ("", path) else path
    is_unpinned = was_pinned and not wanted.is_pinned and bool(entry.marks.domain)
    if target == path and path in view.tree.layout.entry_files and (wanted.is_private or is_unpinned):
        target = Destinations(view).of(entry.with_marks(is_private=wanted.is_private))[0]
    if target == path:
        return path, entry
    if is_unpinned:
        change.note("It is no longer pinned.")
    return target, move_entry(view, change, path, entry, target, is_unpinned=is_unpinned)


def _marked(change: Change, path: str, entry: Entry, wanted: Wanted) -> Entry:
    given, faults = read_stated({"cues": wanted.cues, "until": wanted.until, "section": wanted.topic})
    if faults:
        raise faults[0]
    topic = (
        given.filed_under if entry.may_have_topic and is_topic(given.filed_under) else entry.marks.filed_under
    )
    new = entry.with_marks(cues=given.cues, until=given.until, is_private=wanted.is_private, filed_under=topic)
    if wanted.kind != (entry.marks.kind if entry.marks.is_standing else ""):
        new = as_kind(new, wanted.kind or model.FACT)
    if new != entry:
        save_verdict(change, path, entry, new)
        change.note("Changed the details of: {entry}", entry=_quoted(entry))
    return new


def _corrected(view: View, change: Change, path: str, entry: Entry, text: str) -> Entry:
    """It keeps its place. Its old text is retired whole."""
    if entry.text.startswith("|") and entry.headings and (not text.startswith("|") or "\n" in text):
        raise GridError("This is a row of a table. Keep it on one line, with a | before each cell.")
    if path in (*view.tree.layout.entry_files, places.SOUL):
        text = always_sendable(view.tree, text)
    placed = revise(view, change, Found.at(view, path, entry), Revision(RETIRED, Entry(text), keeps_place=True))
    new = placed[1] if placed else entry
    _say_plainly(change, Message("Saved: {new}\nBefore: {old}", new=_quoted(new), old=_quoted(entry)))
    return new


def _say_plainly(change: Change, message: Message) -> None:
    """In place of the report that names the note by its id, which a person at the page has no use for."""
    report = change.revised[-1].message.template
    change.messages = [message if each.template == report else each for each in change.messages]


def always_sendable(tree: Tree, text: str) -> str:
    if holds_credential(text):
        raise GridError("This looks like a password, and would be sent with every message. Take it out first.")
    return acceptable_entry(tree, text)


def bring_back(view: View, seen: Seen) -> Outcome:
    with _edit_of(view, seen, "forget", command="bring back") as (change, entry):
        if not entry.is_superseded:
            raise GridError("This note is in use already.")
        section = model.SECTION_OF_KIND.get(entry.marks.kind, model.HISTORY)
        take_out(change, seen.path, [entry])
        marks = entry.marks.of_audience._replace(filed_under=entry.marks.filed_under)
        file_one(change, seen.path, entry._replace(section=section, marks=marks))
        change.note("Brought back: {entry}", entry=_quoted(entry))
        for _, newer in Versions(view).current(entry.with_marks(is_settled=False)):
            change.note("The note that replaced it is in use too: {entry}", entry=_quoted(newer))
    return outcome(change)


def erase(view: View, seen: Seen) -> Outcome:
    return purge(view, _name_of(view, seen))


def to_be_erased(view: View, seen: Seen) -> list[str]:
    return to_be_purged(view, _name_of(view, seen))


def _name_of(view: View, seen: Seen) -> str:
    return f"{places.slug_of(seen.path)}/{find_seen(view, seen).name}"


def forget(view: View, seen: Seen) -> Outcome:
    with _edit_of(view, seen, "forget") as (change, entry):
        revise(view, change, Found.at(view, seen.path, entry), Revision(RETIRED))
        _say_plainly(change, Message("Forgotten: {entry}", entry=_quoted(entry)))
    return outcome(change)


def add_cue(view: View, seen: Seen, cue: str) -> Outcome:
    cue = checked_text(cue, Message("cue"))
    with _edit_of(view, seen, "mark") as (change, entry):
        marks = entry.marks._replace(cues=clean_cues([*entry.marks.cues, cue]))
        rewrite(change, seen.path, {entry: entry._replace(marks=marks)})
        change.note('"{cue}" is now a cue of: {entry}', cue=preview(cue), entry=_quoted(entry))
    return outcome(change)


@contextmanager
def _edit_of(view: View, seen: Seen, name: str, command: str = "") -> Iterator[tuple[Change, Entry]]:
    with editing(view, command or name) as change:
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
        raise GridError("A pinned note reaches group chats, and this one is private. Make it a rule instead.")
    file = HotFile(change, user=entry.is_from_user_file)
    text, topic = without_pin(hot.under_topic(entry)), entry.marks.filed_under
    # A hot file has no headings, and the topic may be all that says whom the note is about.
    text = always_sendable(view.tree, f"{PINS[0]} {text if fold(topic) in fold(text) else f'{topic}: {text}'}")
    take_out(change, path, [entry])
    relink_versions(change, path, {entry.key: Entry(text).key})
    home = places.slug_of(path) if path.startswith(places.DOMAINS) else ""
    if not add_with_room(view, file, text, entry.with_marks(domain=home)):
        raise GridError(
            "It cannot fit in {file}. Unpin another note, or mark this one as a rule.", file=file.name
        )
    file.save()
    change.note("Pinned in {file}: {entry}", file=file.name, entry=_quoted(entry))
