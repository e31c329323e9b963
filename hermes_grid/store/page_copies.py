"""Our copy of each domain as it was last seen, by which another program's edit can be taken back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress

from hermes_grid import places
from hermes_grid.store import own_files

_LARGEST = 1024 * 1024  # a copy of more would slow every save


def keep(home: str, path: str, data: bytes | None) -> None:
    folder, _, name = path.rpartition("/")
    if folder != places.DOMAINS or not name.endswith(".md"):
        return
    if data is None or len(data) > _LARGEST:
        own_files.remove(f"{home}/{_copy_of(path)}")
    else:
        own_files.save(home, _copy_of(path), data)


def last_seen(home: str, path: str) -> bytes:
    return own_files.load(home, _copy_of(path))


def differs(home: str, path: str) -> bool:
    with suppress(OSError):
        if os.path.getsize(os.path.join(home, path)) > _LARGEST:
            return False
    return own_files.load(home, path) != last_seen(home, path)


def kept_paths(home: str) -> Iterator[str]:
    for name in own_files.names_in(home, places.PAGE_COPIES):
        yield f"{places.DOMAINS}/{name.removesuffix('.txt')}"


def _copy_of(path: str) -> str:
    """Not as markdown, or an editor that is opened on the home would list it."""
    return f"{places.PAGE_COPIES}/{path.rpartition('/')[2]}.txt"
