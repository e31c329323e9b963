"""Get a hot file ready for a write by Hermes' own `memory` tool, so that the write succeeds first time."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from hermes_grid.actions.cold.filing import by_file, take_out
from hermes_grid.actions.editing import editing
from hermes_grid.actions.hot.demote import can_hold, make_room
from hermes_grid.actions.hot.file import HotFile
from hermes_grid.actions.hot.memory import is_private_entry, save_entry
from hermes_grid.documents import hot
from hermes_grid.documents.records import Entry
from hermes_grid.hermes.displaced import Displaced, expect, keep_displaced, settle
from hermes_grid.hermes.turns import note_saved
from hermes_grid.index.view import View
from hermes_grid.store import own_files, places
from hermes_grid.text.plain import preview
from hermes_grid.text.signs import threats


@dataclass(frozen=True)
class Operation:
    action: str
    content: str
    old_text: str


class _RefusedError(Exception):
    """The write will not happen, so nothing may be changed for it."""


class Verdict(NamedTuple):
    instead: str  # what to tell the model in place of running its write; nothing lets the write run
    needs_settling: bool


_Homes = dict[
    str, tuple[str, Entry]
]  # by the text of an entry that was brought back: where it was, and as what


def before_write(view: View, arguments: dict[str, Any], call: str) -> Verdict:
    """`arguments` are those of the tool call, unchecked."""
    target, listed = arguments.get("target") or "memory", arguments.get("operations") or [arguments]
    is_well_formed = isinstance(listed, list) and all(isinstance(item, dict) for item in listed)
    if target not in ("memory", "user") or not is_well_formed:
        return Verdict("", needs_settling=False)  # Hermes will refuse it
    operations = [
        Operation(*(str(item.get(name) or "").strip() for name in ("action", "content", "old_text")))
        for item in listed
    ]
    settle(view)
    instead = _prepare(view, operations, target == "user", call)
    return Verdict(instead, needs_settling=bool(own_files.names_in(view.tree.home, places.DISPLACED)))


def _prepare(view: View, operations: list[Operation], user: bool, call: str) -> str:
    try:
        with editing(view, "memory tool") as change:
            file = HotFile(change, user=user)
            homes = _bring_back(view, file, operations)
            result, displaced = _simulate(file, operations, homes)
            written = [entry for entry in result if entry not in file.entries]
            # A private entry must not pass through a hot file, even for a moment.
            is_private = any(is_private_entry(view, *home) for home in homes.values())
            is_too_large = any(len(item.old) > file.limit for item in displaced)
            loses_headings = any(
                hot.corrected(homes[item.old][1], item.new) != item.new
                for item in displaced
                if item.new and item.old in homes
            )
            if is_private or is_too_large or loses_headings or not can_hold(file, written, among=result):
                return _write_it_ourselves(view, file, result, written, displaced, homes)
            spare = [item.old for item in displaced] + [operation.content for operation in operations]
            growth = hot.size_of(result) - file.size
            if growth > 0 or hot.size_of(result) > file.limit:
                make_room(view, file, growth, [text for text in spare if text in file.entries])
                result = _simulate(file, operations, homes)[0]
                if hot.size_of(result) > file.limit:  # what would have made room could not move
                    return _write_it_ourselves(view, file, result, written, displaced, homes)
            if not change.record.notes:
                english = f"Put {file.name} into the form that Hermes can edit."
                change.note(english, f"已把 {file.name} 整理成 Hermes 能编辑的格式。")
            file.save(tidy=True)
            for entry in written:
                file.note_arrival(entry)
            note_saved(view.tree, written)
            if displaced:
                expect(file, displaced, call)
    except _RefusedError as refusal:
        return str(refusal)
    return ""


def _bring_back(view: View, file: HotFile, operations: list[Operation]) -> _Homes:
    """Return the demoted entries that operations name, so that Hermes finds them. Gives where each was."""
    homes = {}
    for number, named in enumerate(operation.old_text for operation in operations):
        earlier = [operation.content for operation in operations[:number]]
        if not named or any(named in entry for entry in file.entries + earlier):
            continue
        found = [pair for pair in view.set_aside_entries() if named in hot.under_topic(pair[1])]
        found = [pair for pair in found if pair[1].is_from_user_file == file.is_user] or found
        texts = list(dict.fromkeys(hot.under_topic(entry) for _, entry in found))
        if len(texts) > 1:
            listed = "; ".join(preview(text) for text in texts[:5])
            raise _RefusedError(f"Several older entries match '{named}', so be more specific: {listed}")
        for path, entries in by_file(found).items():
            take_out(file.change, path, entries)
        for text in map(hot.as_entry, texts):
            file.entries.append(text)
            file.note_arrival(text, found[0][1])
            homes[text] = found[0]
            file.change.note(
                f"Brought back to be corrected: {preview(text)}", f"已取回以便修改：{preview(text)}"
            )
    return homes


def _simulate(file: HotFile, operations: list[Operation], homes: _Homes) -> tuple[list[str], list[Displaced]]:
    """What Hermes will do, by its own rules."""
    result, displaced = list(file.entries), []
    for operation in operations:
        matches = [entry for entry in result if operation.old_text and operation.old_text in entry]
        is_edit = operation.action == "remove" or (operation.action == "replace" and operation.content)
        if operation.action == "add" and operation.content:
            if operation.content not in result:
                result.append(operation.content)
        elif is_edit and len(set(matches)) == 1:
            old, new = matches[0], operation.content if operation.action == "replace" else ""
            at = result.index(old)
            result[at : at + 1] = [new] if new else []
            if old == new and old in homes:
                raise _RefusedError("Not an error: the older entry already says exactly that.")
            if old in file.notes and old != new:
                displaced.append(Displaced(old, new, operation.old_text, homes[old][0] if old in homes else ""))
        else:
            raise _RefusedError("")  # Hermes explains this kind best
    return result, displaced


def _write_it_ourselves(
    view: View, file: HotFile, result: list[str], written: list[str], displaced: list[Displaced], homes: _Homes
) -> str:
    if any(view.tree.layout.objection(entry, threats.MEMORY) for entry in written):
        raise _RefusedError("")
    file.entries = [entry for entry in result if entry not in written]
    for item in displaced:
        keep_displaced(view, file, item)
    corrected = {item.new: homes.get(item.old) for item in displaced}
    for entry in written:
        old = corrected.get(entry)
        save_entry(view, file, hot.as_entry(hot.corrected(old[1], entry) if old else entry), corrects=old)
    file.save()
    note_saved(view.tree, written)
    details = " ".join(file.change.record.notes[-len(written) :]) if view.tree.shows_private else ""
    return f"Not an error: hermes-grid has made this change for you, so do not repeat it. {details}".strip()
