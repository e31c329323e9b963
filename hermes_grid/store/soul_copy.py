"""A copy of SOUL.md as it was last seen, so that a change by someone else can be taken back."""

from __future__ import annotations

from hermes_grid.store import layout, own_files

FILE = ".grid/soul.md"


def has_changed(home: str) -> bool:
    """Cheap enough for every turn."""
    return own_files.load(home, FILE) != own_files.load(home, layout.SOUL)
