"""Keep the text that Hermes' `replace` and `remove` overwrite. Hermes itself keeps no copy."""

from __future__ import annotations

import time
import zlib
from dataclasses import dataclass

from hermes_grid.actions.cold.filing import Filing, by_file, take_out
from hermes_grid.actions.cold.supersede import demoted_copies, keep_superseded, retire_echoes
from hermes_grid.actions.editing import editing
from hermes_grid.actions.hot.file import HotFile
from hermes_grid.documents import hot, records
from hermes_grid.documents.records import Entry
from hermes_grid.index.view import View
from hermes_grid.recall.destination import Destinations
from hermes_grid.store import own_files, places
from hermes_grid.store.state import load_state, save_state
from hermes_grid.text.division import divide, divide_rewritten
from hermes_grid.text.markup.entry_list import SEPARATOR
from hermes_grid.text.plain import preview
from hermes_grid.text.words.sameness import loosely

_ABANDONED_SECONDS = 120


@dataclass(frozen=True)
class Displaced:
    old: str
    new: str
    named: str  # the words by which the model found it
    home: str = ""  # the domain that it was brought back from


def expect(file: HotFile, items: list[Displaced], call: str) -> None:
    """On disk before Hermes writes, in case the process dies between its write and our `settle`."""
    waiting = {"time": time.time(), "user": file.is_user, "items": [vars(item) for item in items]}
    save_state(file.change.tree.home, _waiting_file(call), waiting)


def settle(view: View, call: str = "") -> None:
    """File the text that this call displaced, and that of any call that died before it could."""
    home = view.tree.home
    for path in (f"{places.DISPLACED}/{name}" for name in own_files.names_in(home, places.DISPLACED)):
        waiting = load_state(home, path, time=float, user=bool, items=list)
        if waiting and path != _waiting_file(call) and abs(time.time() - waiting["time"]) < _ABANDONED_SECONDS:
            continue
        with editing(view, "memory tool") as change:
            file = HotFile(change, user=waiting.get("user", False))
            items = (Displaced(**item) for item in waiting.get("items", []))
            gone = [item for item in items if item.old not in file.entries]  # else Hermes refused the write
            for item in gone:
                _retire_demoted_copies(view, file, item)
                keep_displaced(view, file, item)
            if change.edited():  # undoing our half alone would delete the only copy
                change.claim(file.path, SEPARATOR.join(_as_before(file.entries, gone)))
        own_files.remove(view.tree.absolute(path))


def keep_displaced(view: View, file: HotFile, item: Displaced) -> None:
    """The part that was named is superseded. Other parts that the new text drops are only demoted."""
    destinations, filing = Destinations(view), Filing(file.change)
    old = file.leaving(Entry(item.old))
    notes = hot.separated(item.old, is_alone=False)
    for note in notes if any(item.named in note for note in notes) else [item.old]:
        # One place for the whole note: a fragment may lack the word that made it private.
        whole = old._replace(text=note)
        path, placed = destinations.into(item.home, whole) if item.home else destinations.of(whole)
        named, rest = _fate(note, item)
        # The model may have picked the entry by words that it went on to keep.
        if named and loosely(named) not in loosely(item.new):
            keep_superseded(file.change, path, placed._replace(text=named))
            retire_echoes(view, file.change, whole, named)
        if rest and rest not in file.entries and loosely(rest) not in loosely(item.new):
            filing.add(path, placed._replace(text=rest, section=records.DEMOTED))
            words = preview(rest, 50)
            file.change.note(
                f'The edit left out "{words}". It is kept in {path}.',
                f"这次修改没带上「{words}」，已保留在 {path}。",
            )
    filing.save()


def _fate(note: str, item: Displaced) -> tuple[str, str]:
    if item.named not in note:
        return "", note
    return divide_rewritten(note, item.named, item.new) if item.new else divide(note, item.named)


def _retire_demoted_copies(view: View, file: HotFile, item: Displaced) -> None:
    for path, entries in by_file(demoted_copies(view, Entry(item.old))).items():
        take_out(file.change, path, entries)


def _as_before(entries: list[str], gone: list[Displaced]) -> list[str]:
    replaced = {item.new: item.old for item in gone}
    before = [replaced.get(entry, entry) for entry in entries]
    return before + [item.old for item in gone if item.old not in before]


def _waiting_file(call: str) -> str:
    return f"{places.DISPLACED}/{zlib.crc32(call.encode()):08x}.json"
