"""Copies of hot entries that the host is about to overwrite, kept on disk until we know whether it did."""

from __future__ import annotations

import time
import zlib
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.store import own_files
from hermes_grid.store.own_files import load_state, save_state


class Displaced(NamedTuple):
    old: str
    new: str
    named: str  # the words by which the model found it; none if the entry merely may be lost
    home: str = ""  # the domain that it was brought back from
    why: str = ""  # the reason that the model gave for removing it


class Expected(NamedTuple):
    """What one call may displace."""

    path: str
    time: float
    is_user: bool
    items: list[Displaced]
    sought: list[str]  # its `old_text` values, by which it is known among calls that await approval
    has_returned: bool = False  # without writing, since it awaits approval

    def save(self, home: str) -> None:
        if not self.items:
            own_files.remove(f"{home}/{self.path}")
            return
        items = [item._asdict() for item in self.items]
        state = {"time": self.time, "user": self.is_user, "items": items}
        save_state(home, self.path, state | {"sought": self.sought, "returned": self.has_returned})


def path_for(call: str) -> str:
    return f"{places.DISPLACED}/{zlib.crc32(call.encode()):08x}.json"


def expect(home: str, call: str, is_user: bool, items: list[Displaced], sought: list[str]) -> None:
    Expected(path_for(call), time.time(), is_user, items, sought).save(home)


def all_expected(home: str) -> list[Expected]:
    """The newest first. A damaged record has no items."""
    found = []
    for path in (f"{places.DISPLACED}/{name}" for name in own_files.names_in(home, places.DISPLACED)):
        state = load_state(home, path, time=float, user=bool, items=list)
        items = [
            Displaced(*(item.get(name, "") for name in Displaced._fields)) for item in state.get("items", [])
        ]
        progress = state.get("sought", []), state.get("returned", False)
        found.append(Expected(path, state.get("time", 0), state.get("user", False), items, *progress))
    return sorted(found, key=lambda expected: -expected.time)


def release(home: str, entries: set[str]) -> None:
    """We have moved or edited these ourselves, so their going must not be put down to the host."""
    for expected in all_expected(home):
        if any(item.old in entries for item in expected.items):
            expected._replace(items=[item for item in expected.items if item.old not in entries]).save(home)
