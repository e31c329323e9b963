"""Stand by while Hermes' own `memory` tool writes: make room before, and keep what it overwrites after."""

from __future__ import annotations

import time
import zlib
from dataclasses import dataclass

from hermes_grid.actions.choose import wording
from hermes_grid.actions.cold import take_out
from hermes_grid.actions.demote import make_room
from hermes_grid.actions.editing import editing
from hermes_grid.actions.hot_file import HotFile
from hermes_grid.actions.memory import file_away, save_entry
from hermes_grid.documents import hot, records
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.index.queries import Index
from hermes_grid.store import layout, own_files
from hermes_grid.store.scanner import Scanner
from hermes_grid.store.state import load_state, save_state
from hermes_grid.text import threats
from hermes_grid.text.plain import preview, sentences
from hermes_grid.text.terms import distinctive_terms

_ABANDONED_SECONDS = 120
_REWORDED_SHARE = 0.5


@dataclass(frozen=True)
class Operation:
    action: str
    content: str
    old_text: str


@dataclass(frozen=True)
class Displaced:
    old: str
    new: str
    named: str


class _RefusedError(Exception):
    """The write will not happen, so nothing may be changed for it."""


def prepare(index: Index, operations: list[Operation], user: bool, call: str) -> str:
    """Returns what to tell the model in place of running its write, or nothing to let the write run."""
    try:
        with editing(index, "memory tool") as change:
            file = HotFile(change, user=user)
            _bring_back(index, file, operations)
            result, displaced = _simulate(file.entries, operations)
            written = [entry for entry in result if entry not in file.entries]
            pinned = [entry for entry in result if hot.is_pinned(entry)]
            if hot.size_of(pinned + written) > file.limit or any(
                len(item.old) > file.limit for item in displaced
            ):
                return _write_it_ourselves(index, file, result, written, displaced)
            spare = [item.old for item in displaced] + [operation.content for operation in operations]
            growth = hot.size_of(result) - file.size
            if growth > 0 or hot.size_of(result) > file.limit:
                make_room(index, file, growth, [text for text in spare if text in file.entries])
            if not change.record.notes:
                change.note(
                    f"Put {file.name} into the form that Hermes can edit.",
                    f"已把 {file.name} 整理成 Hermes 能编辑的格式。",
                )
            file.save(tidy=len(operations) > 1 or bool(displaced))
            if displaced:
                waiting = {"time": time.time(), "user": user, "items": [vars(item) for item in displaced]}
                save_state(index.tree.home, _waiting_file(call), waiting)
    except _RefusedError as refusal:
        return str(refusal)
    return ""


def settle(index: Index, call: str = "") -> None:
    """File the text that this call displaced, and that of any call that died before it could."""
    home = index.tree.home
    for path in (f"{layout.DISPLACED}/{name}" for name in own_files.names_in(home, layout.DISPLACED)):
        waiting = load_state(home, path, time=float, user=bool, items=list)
        if waiting and path != _waiting_file(call) and abs(time.time() - waiting["time"]) < _ABANDONED_SECONDS:
            continue
        with editing(index, "memory tool") as change:
            file = HotFile(change, user=waiting.get("user", False))
            live = (
                {part.text for part in file.parts()}
                | {e.text for _, e in index.revivable_entries()}
                | set(file.entries)
            )
            for item in (Displaced(**item) for item in waiting.get("items", [])):
                if item.old not in live:  # else Hermes refused the write
                    _keep_displaced(index, file, item, live)
        own_files.remove(index.tree.absolute(path))


def _bring_back(index: Index, file: HotFile, operations: list[Operation]) -> None:
    """Return a demoted entry that an operation names, so that Hermes' own edit finds it."""
    contents = [operation.content for operation in operations if operation.action == "add"]
    for named in (operation.old_text for operation in operations if operation.action != "add"):
        if not named or any(named in entry for entry in file.entries + contents):
            continue
        found = (
            [pair for pair in index.revivable_entries() if named in pair[1].text]
            if index.tree.shows_unasked
            else []
        )
        found = [pair for pair in found if pair[1].is_from_user_file == file.is_user] or found
        texts = list(dict.fromkeys(entry.text for _, entry in found))
        if len(texts) > 1:
            listed = "; ".join(preview(text) for text in texts[:5])
            raise _RefusedError(f"Several older entries match '{named}', so be more specific: {listed}")
        for path in dict.fromkeys(path for path, _ in found):
            take_out(file.change, path, [entry for place, entry in found if place == path])
        for text in texts:
            file.entries.append(hot.as_entry(text))
            file.change.note(
                f"Brought back to be corrected: {preview(text)}", f"已取回以便修改：{preview(text)}"
            )


def _simulate(entries: list[str], operations: list[Operation]) -> tuple[list[str], list[Displaced]]:
    """What Hermes will do, by its own rules."""
    result, displaced = list(entries), []
    for operation in operations:
        matches = [entry for entry in result if operation.old_text and operation.old_text in entry]
        if operation.action == "add" and operation.content:
            result += [operation.content] * (operation.content not in result)
        elif len(set(matches)) == 1 and (
            operation.action == "remove" or (operation.action == "replace" and operation.content)
        ):
            new = operation.content if operation.action == "replace" else ""
            at = result.index(matches[0])
            result[at : at + 1] = [new] * bool(new)
            if matches[0] in entries and matches[0] != new and not is_pointer(matches[0]):
                displaced.append(Displaced(matches[0], new, operation.old_text))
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
        _keep_displaced(index, file, item, set(file.entries))
    for entry in written:
        save_entry(index, file, hot.as_entry(entry))
    file.save()
    details = " ".join(file.change.record.notes[-len(written) :]) if index.tree.shows_private else ""
    return f"Not an error: hermes-grid has made this change for you, so do not repeat it. {details}".strip()


def _keep_displaced(index: Index, file: HotFile, item: Displaced, live: set[str]) -> None:
    """A document with no § in it is kept note by note, so that each can return alone."""
    notes = hot.separated(item.old, is_alone=False)
    for note in notes if any(item.named in note for note in notes) else [item.old]:
        _keep_parts(index, file, Displaced(note, item.new, item.named), live)


def _keep_parts(index: Index, file: HotFile, item: Displaced, live: set[str]) -> None:
    """The part that was named is superseded. Other parts that the new text drops are only demoted."""
    start = item.old.find(item.named)
    end, offset = start + len(item.named), 0
    kept, new_terms = {wording(part) for part in sentences(item.new)}, distinctive_terms(item.new)
    runs: list[tuple[str, str]] = []
    for part in sentences(item.old):
        is_named = offset < end and 0 <= start < offset + len(part)
        offset += len(part)
        own_terms = distinctive_terms(part)
        is_reworded = len(own_terms & new_terms) > _REWORDED_SHARE * len(own_terms)
        if not part.strip():
            fate = runs[-1][0] if runs else ""
        elif wording(part) in kept or part.strip().removeprefix("- ") in live:
            fate = ""
        else:
            fate = records.SUPERSEDED if is_named or is_reworded else records.DEMOTED
        if runs and runs[-1][0] == fate:
            part = runs.pop()[1] + part
        runs.append((fate, part))
    for section, text in runs:
        if section and any(map(str.isalnum, text)):
            path = file_away(index, file, text.strip(), section)
            if section == records.DEMOTED:
                file.change.note(
                    f"Kept what the edit left out, in {path}.", f"这次修改没带上的部分，已保留在 {path}。"
                )


def _waiting_file(call: str) -> str:
    return f"{layout.DISPLACED}/{zlib.crc32(call.encode()):08x}.json"
