"""Edit MEMORY.md and USER.md."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from hermes_grid.edits.choose import Found, NoMatchError, choose_entry
from hermes_grid.edits.demote import add_with_room, make_room
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import take_out
from hermes_grid.edits.hot_file import HotFile, Part, bound_for
from hermes_grid.edits.hot_saving import acceptable_entry, add_entry, restate
from hermes_grid.edits.remember import add_marks
from hermes_grid.edits.revise import revise
from hermes_grid.edits.stating import for_hot_entry, ignored
from hermes_grid.edits.successor import Revision
from hermes_grid.errors import GridError, about
from hermes_grid.formats import hot
from hermes_grid.formats.marks import FIELDS, read_stated
from hermes_grid.formats.masking import glimpse
from hermes_grid.index.view import View
from hermes_grid.model import PINS, Entry, Marks, without_pin
from hermes_grid.outcome import DEMOTED, EARLIER_VERSION, RETIRED, Outcome
from hermes_grid.recall.destination import is_private_entry
from hermes_grid.recall.similar import may_replace, older_entries
from hermes_grid.store.files import read_text


@dataclass(frozen=True)
class HotEntry:
    text: str
    path: str
    line: int
    pinned: bool


def list_entries(view: View, user: bool) -> list[HotEntry]:
    tree = view.tree
    tree.layout.require_entry_files()
    path = tree.layout.user_file if user else tree.layout.memory_file
    with about(tree.absolute(path)):
        entries = hot.read_entries(read_text(tree.home, path) or "")
    return [
        HotEntry(entry.text, tree.absolute(path), entry.line, hot.is_pinned(entry.text)) for entry in entries
    ]


def add(view: View, text: str, user: bool, fields: Mapping[str, object]) -> Outcome:
    tree, (stated, faults) = view.tree, read_stated(_known(fields))
    text = acceptable_entry(tree, text)
    entry = Entry(text, marks=for_hot_entry(view, text, stated))
    with editing(view, "memory add") as change:
        file = HotFile(change, user=user)
        older = []
        if entry.text in file.entries:
            restate(view, file, entry, entry.marks)
        else:
            add_entry(view, file, entry)
            older = older_entries(view, entry.text)
    return outcome(change, *ignored(faults), *may_replace(tree, older))


def replace(view: View, words: str, text: str, user: bool, fields: Mapping[str, object]) -> Outcome:
    """As in Hermes, the words only say which entry is meant."""
    tree, words, (stated, faults) = view.tree, checked_text(words), read_stated(_known(fields))
    text = acceptable_entry(tree, text)
    new = Entry(text, date=tree.today(), marks=for_hot_entry(view, text, stated))
    with editing(view, "memory replace") as change:
        file = HotFile(change, user=user)
        found = _found(view, file, words)
        if new.text not in (found.entry.text, without_pin(found.entry.text)):
            revision = Revision(EARLIER_VERSION, new, place=file.path, keeps_place=found.path == file.path)
            revise(view, change, found, revision)
        elif new.marks == Marks():
            change.note("The note already says that.")
        elif found.path == file.path:
            restate(view, file, found.entry, new.marks)
        else:
            add_marks(change, found.path, found.entry, new.marks)
    return outcome(change, *ignored(faults))


def remove(view: View, words: str, user: bool, why: str) -> Outcome:
    words = checked_text(words)
    with editing(view, "memory remove") as change:
        found = _found(view, HotFile(change, user=user), words)
        revise(view, change, found, Revision(DEMOTED if why == "room" else RETIRED))
    return outcome(change)


def _found(view: View, file: HotFile, words: str) -> Found:
    """In the file, or demoted from it."""
    try:
        entry = _choose_part(file, words).block
    except NoMatchError:
        return Found.among(view.tree, choose_entry(view.tree, words, view.set_aside_entries()))
    return Found.at(view, file.path, entry)


def set_pin(view: View, words: str, user: bool, pinned: bool) -> Outcome:
    words = checked_text(words)
    with editing(view, "memory pin" if pinned else "memory unpin") as change:
        file = HotFile(change, user=user)
        try:
            part = _choose_part(file, words)
        except NoMatchError:
            path = choose_entry(view.tree, words, view.set_aside_entries())[0][0]
            raise GridError(
                "that note has been moved to {path}. Bring it back first, with `{command[memory restore]}`.",
                path=path,
            ) from None
        pin_part(view, file, part, pinned)
    return outcome(change)


def pin_part(view: View, file: HotFile, part: Part, pinned: bool) -> None:
    bare = without_pin(part.text)
    if hot.is_pinned(part.text) != pinned and bare:
        text = f"{PINS[0]} {bare}" if pinned else bare
        file.replace(part, text)
        file.note_arrival(text, file.leaving(part.block))
        if file.size > file.limit:
            make_room(view, file)
        file.save()
    if pinned:
        file.change.note("Pinned, so it is never moved out: {bare}", bare=glimpse(bare))
    else:
        file.change.note("Unpinned: {bare}", bare=glimpse(bare))


def restore(view: View, words: str, user: bool) -> Outcome:
    words = checked_text(words)
    with editing(view, "memory restore") as change:
        path, demoted = choose_entry(view.tree, words, view.set_aside_entries())[0]
        if is_private_entry(view, path, demoted):
            raise GridError(
                "this note is private, and group chats receive MEMORY.md, so it stays here. To have "
                "it in each of your own conversations: `{command[mark]} rule {id}`",
                id=demoted.id,
            ).at(view.tree.absolute(path))
        entry = hot.as_entry(hot.under_topic(demoted))
        file = HotFile(change, user=user or demoted.is_from_user_file)
        take_out(change, path, [demoted])
        if entry not in file.entries and not add_with_room(view, file, entry, bound_for(path, demoted)):
            raise GridError(
                "this note cannot fit in {file}, whose limit is {limit:,} characters, so it stays here.",
                file=file.name,
                limit=file.limit,
            ).at(view.tree.absolute(path))
        file.save()
        change.note("Restored to {file}: {entry}", file=file.name, entry=glimpse(entry))
    return outcome(change)


def split(view: View, user: bool) -> Outcome:
    with editing(view, "memory split") as change:
        file = HotFile(change, user=user)
        before = len(file.entries)
        pieces = {entry: hot.separated(entry, is_alone=before == 1) for entry in file.entries}
        dated = [file.leaving(part.block) for part in file.parts()]
        file.entries = [piece for listed in pieces.values() for piece in listed]
        for piece in file.entries:
            if piece not in pieces:
                file.note_arrival(piece, next((old for old in dated if old.text in piece), Entry("")))
        after = len(file.entries)
        if after == before:
            change.note("{file} needs no splitting.", file=file.name)
        else:
            change.note("Split {file} into {after} notes.", file=file.name, after=after)
            if file.size > file.limit:
                change.note("It is over its limit. Run `{command[demote]}` next.")
        file.save(tidy=True)
    return outcome(change)


def _choose_part(file: HotFile, words: str) -> Part:
    parts = file.parts()
    try:
        chosen = choose_entry(file.change.tree, words, ((file.path, part.block) for part in parts))[0][1]
        return next(part for part in parts if part.block is chosen)
    except NoMatchError:
        other = HotFile(file.change, user=not file.is_user)
        choose_entry(file.change.tree, words, ((other.path, part.block) for part in other.parts()))
    if file.is_user:
        raise GridError("that note is in {file}. Leave out --user.", file=other.name)
    raise GridError("that note is in {file}. Add --user.", file=other.name)


def _known(fields: Mapping[str, object]) -> Mapping[str, object]:
    """A misspelt `private` must not pass in silence."""
    for name in fields.keys() - FIELDS:
        raise TypeError(f"unexpected keyword argument '{name}'")
    return fields
