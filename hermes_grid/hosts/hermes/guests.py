"""The files that Hermes' own tools may not open for a guest."""

from __future__ import annotations

import os
import unicodedata
from pathlib import Path

from hermes_grid import places
from hermes_grid.hosts.hermes.home import hermes_root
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
