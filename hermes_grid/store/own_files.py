"""Our side files under .grid. They are private, and belong to whoever owns the tree."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress
from typing import Any

from hermes_grid import places

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def rename(origin: str, target: str) -> None:
    """It replaces the target, if there is one."""
    for pause in _PAUSES:
        try:
            return os.replace(origin, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(origin, target)


def make_folder(folder: str, mode: int = 0o777) -> None:
    if not os.path.isdir(folder):
        make_folder(os.path.dirname(folder), mode)
        try:
            os.mkdir(folder, mode)
        except FileExistsError:
            if not os.path.isdir(folder):
                raise
        adopt(folder)


def adopt(path: str) -> None:
    """Give what root creates to the owner of its folder; otherwise the agent could not read it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        parent = os.stat(os.path.dirname(path))
        if parent.st_uid:
            os.chown(path, parent.st_uid, parent.st_gid, follow_symlinks=False)


def prepare(home: str, path: str) -> str:
    """The absolute path of a side file, with its folder made."""
    full = os.path.join(home, path)
    make_folder(os.path.dirname(full), 0o700)
    ignore_file = os.path.join(home, places.OWN, ".gitignore")
    if not os.path.lexists(ignore_file):
        with open(ignore_file, "wb") as file:
            file.write(b"*\n")
        adopt(ignore_file)
    return full


def load(home: str, path: str) -> bytes:
    try:
        with open(os.path.join(home, path), "rb") as file:
            return file.read()
    except OSError:
        return b""


def load_text(home: str, path: str) -> str:
    return load(home, path).decode("utf-8", "replace")


def save(home: str, path: str, content: str | bytes) -> bool:
    """Replace a side file. Failing is not an error: routing must work on a read-only or full disk."""
    temporary = f"{places.CACHE}/{os.urandom(6).hex()}.tmp"
    try:
        with open(prepare(home, temporary), "xb") as file:
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        adopt(file.name)
        rename(file.name, prepare(home, path))
    except OSError:
        remove(os.path.join(home, temporary))
        return False
    return True


def overwrite(home: str, path: str, content: bytes) -> None:
    """In place and padded with spaces, for a record that may be lost. A rename would wait for the disk."""
    try:
        with open(os.path.join(home, path), "r+b") as file:
            file.write(content.ljust(os.fstat(file.fileno()).st_size))
    except OSError:
        save(home, path, content)


def remove(full: str) -> None:
    with suppress(OSError):
        os.unlink(full)


def names_in(home: str, folder: str) -> list[str]:
    try:
        return sorted(os.listdir(os.path.join(home, folder)))
    except OSError:
        return []


def load_state(home: str, path: str, **form: type) -> dict[str, Any]:
    """The record, or an empty one unless it has every field of `form` with the right type."""
    import json  # a warm route reads no such record

    try:
        state = json.loads(load_text(home, path) or "{}")
    except (ValueError, RecursionError):
        return {}
    is_sound = isinstance(state, dict) and all(isinstance(state.get(name), kind) for name, kind in form.items())
    return state if is_sound else {}


def save_state(home: str, path: str, state: dict[str, Any]) -> bool:
    import json

    return save(home, path, json.dumps(state))


def is_soul_edited(home: str) -> bool:
    """Whether SOUL.md differs from our copy, which lets a change by someone else be taken back."""
    return load(home, places.SOUL_COPY) != load(home, places.SOUL)


def is_behind(home: str) -> bool:
    is_interrupted = any(not name[0].isdigit() for name in names_in(home, places.HISTORY))
    return is_interrupted or (bool(load(home, places.SOUL_COPY)) and is_soul_edited(home))
