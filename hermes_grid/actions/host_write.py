"""Get a hot file ready for a write by Hermes' own `memory` tool, so that the write succeeds first time."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.actions.cold import by_file, take_out
from hermes_grid.actions.demote import can_hold, make_room
from hermes_grid.actions.displaced import Displaced, expect, keep_displaced
from hermes_grid.actions.editing import editing
from hermes_grid.actions.hot_file import HotFile
from hermes_grid.actions.memory import save_entry
from hermes_grid.documents import hot
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.index.queries import Index
from hermes_grid.store.scanner import Scanner
from hermes_grid.text import threats
from hermes_grid.text.plain import preview


@dataclass(frozen=True)
class Operation:
    action: str
    content: str
    old_text: str


class _RefusedError(Exception):
    """The write will not happen, so nothing may be changed for it."""


def prepare(index: Index, operations: list[Operation], user: bool, call: str) -> str:
    """Returns what to tell the model in place of running its write, or nothing to let the write run."""
    try:
        with editing(index, "memory tool") as change:
            file = HotFile(change, user=user)
            homes = _bring_back(index, file, operations)
            result, displaced = _simulate(file.entries, operations, homes)
            written = [entry for entry in result if entry not in file.entries]
            # A private entry must not pass through a hot file, even for a moment.
            is_private = not set(index.private_paths()).isdisjoint(homes.values())
            is_too_large = any(len(item.old) > file.limit for item in displaced)
            if is_private or is_too_large or not can_hold(file, written, among=result):
                return _write_it_ourselves(index, file, result, written, displaced)
            spare = [item.old for item in displaced] + [operation.content for operation in operations]
            growth = hot.size_of(result) - file.size
            if growth > 0 or hot.size_of(result) > file.limit:
                make_room(index, file, growth, [text for text in spare if text in file.entries])
            if not change.record.notes:
                english = f"Put {file.name} into the form that Hermes can edit."
                change.note(english, f"已把 {file.name} 整理成 Hermes 能编辑的格式。")
            file.save(tidy=True)
            if displaced:
                expect(file, displaced, call)
    except _RefusedError as refusal:
        return str(refusal)
    return ""


def _bring_back(index: Index, file: HotFile, operations: list[Operation]) -> dict[str, str]:
    """Return the demoted entries that operations name, so that Hermes finds them. Gives where each was."""
    homes = {}
    for number, named in enumerate(operation.old_text for operation in operations):
        earlier = [operation.content for operation in operations[:number]]
        if not named or not index.tree.shows_unasked or any(named in entry for entry in file.entries + earlier):
            continue
        found = [pair for pair in index.revivable_entries() if named in pair[1].text]
        found = [pair for pair in found if pair[1].is_from_user_file == file.is_user] or found
        texts = list(dict.fromkeys(entry.text for _, entry in found))
        if len(texts) > 1:
            listed = "; ".join(preview(text) for text in texts[:5])
            raise _RefusedError(f"Several older entries match '{named}', so be more specific: {listed}")
        for path, entries in by_file(found).items():
            take_out(file.change, path, entries)
        for text in map(hot.as_entry, texts):
            file.entries.append(text)
            homes[text] = found[0][0]
            file.change.note(
                f"Brought back to be corrected: {preview(text)}", f"已取回以便修改：{preview(text)}"
            )
    return homes


def _simulate(
    entries: list[str], operations: list[Operation], homes: dict[str, str]
) -> tuple[list[str], list[Displaced]]:
    """What Hermes will do, by its own rules."""
    result, displaced = list(entries), []
    for operation in operations:
        matches = [entry for entry in result if operation.old_text and operation.old_text in entry]
        is_edit = operation.action == "remove" or (operation.action == "replace" and operation.content)
        if operation.action == "add" and operation.content:
            result += [operation.content] * (operation.content not in result)
        elif is_edit and len(set(matches)) == 1:
            old, new = matches[0], operation.content if operation.action == "replace" else ""
            at = result.index(old)
            result[at : at + 1] = [new] * bool(new)
            if old == new and old in homes:
                raise _RefusedError("Not an error: the older entry already says exactly that.")
            if old in entries and old != new and not is_pointer(old):
                displaced.append(Displaced(old, new, operation.old_text, homes.get(old, "")))
        else:
            raise _RefusedError("")  # Hermes explains this kind best
    return result, displaced


def _write_it_ourselves(
    index: Index, file: HotFile, result: list[str], written: list[str], displaced: list[Displaced]
) -> str:
    scanner = Scanner(index.tree.home)
    if any(scanner.objection(entry, threats.MEMORY) for entry in written):
        raise _RefusedError("")
    file.entries = [entry for entry in result if entry not in written]
    for item in displaced:
        keep_displaced(index, file, item)
    homes = {item.new: item.home for item in displaced}
    for entry in written:
        save_entry(index, file, hot.as_entry(entry), corrects_in=homes.get(entry, ""))
    file.save()
    details = " ".join(file.change.record.notes[-len(written) :]) if index.tree.shows_private else ""
    return f"Not an error: hermes-grid has made this change for you, so do not repeat it. {details}".strip()
