"""What Hermes' own tools may not do for a guest: open the tree's files, or write to the hot ones."""

from __future__ import annotations

import os
import unicodedata
from pathlib import Path
from typing import Any

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.hosts.hermes.home import hermes_root
from hermes_grid.hosts.hermes.memory_calls import ADD, REMOVE, Operation, read_call
from hermes_grid.hosts.tools import Tools, call_tool, for_model
from hermes_grid.index.cache import part_of_a_turn
from hermes_grid.index.view import View
from hermes_grid.store.tree import linked_folders

# The rest of a home is closed: its database, logs and caches repeat the notes.
_OPEN = ("workspace", places.SKILLS)
_ATTACHMENTS = (
    *("cache/audio", "cache/documents", "cache/images", "cache/screenshots", "cache/videos"),
    *("audio_cache", "document_cache", "image_cache", "browser_screenshots", "video_cache"),
)
_MAY_BE_LINKS = (
    places.SOUL,
    "memories",
    *places.ENTRY_LISTS,
    places.KNOWLEDGE,
    places.DOMAINS,
    places.PROJECTS,
)


@part_of_a_turn
def closed_among(view: View, paths: list[str]) -> list[str]:
    """`paths` are absolute. A folder above the tree is closed too, since a search would walk into it."""
    tree = view.tree
    if not tree.caller.is_guest:
        return []
    closed = [hermes_root(tree.home), *map(tree.absolute, _MAY_BE_LINKS), *linked_folders(tree)]
    folders, home = list(map(_real, closed)), _real(tree.home)

    def is_closed(given: str) -> bool:
        path = _real(given)
        is_attachment = path.parent in (home / name for name in _ATTACHMENTS) and not os.path.isdir(given)
        if is_attachment or any(path.is_relative_to(home / name) for name in _OPEN):
            return False
        return any(path.is_relative_to(folder) or folder.is_relative_to(path) for folder in folders)

    return [path for path in paths if "\0" not in path and is_closed(path)]


def _real(path: str) -> Path:
    """Many disks ignore letter case and the form of accents."""
    return Path(unicodedata.normalize("NFC", os.path.realpath(path)).casefold())


def save_for_guest(grid: Grid, arguments: dict[str, Any]) -> str:
    """Gives what to tell the model."""
    call = read_call(arguments)
    if call is None:
        return "Nothing was saved. Save each note with grid_remember."
    told, failed = [], []
    for operation in call.operations:
        try:
            told += _run(grid, operation)["notes"]
        except GridError as error:
            failed.append(for_model(grid, error))
    lead = "Not an error: a guest's notes are kept with this chat, so do not repeat it."
    if failed:
        lead = f"Of {len(call.operations)}, these were not made: " + "\n".join(failed)
    return "\n".join([lead, *dict.fromkeys(told)])


def _run(grid: Grid, operation: Operation) -> dict[str, Any]:
    if operation.action == REMOVE:
        return Tools(grid).forget(operation.old_text, operation.why)
    marks = operation.stated
    stated = {"kind": marks.kind, "cues": list(marks.cues), "until": marks.until, "private": marks.is_private}
    replaces = "" if operation.action == ADD else operation.old_text
    return call_tool(grid, "remember", {"text": operation.content, "replaces": replaces} | stated)
