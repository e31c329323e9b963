"""Cheap signs that the writer has something to catch up on."""

from __future__ import annotations

from hermes_grid.store import own_files, places


def is_soul_edited(home: str) -> bool:
    """Whether SOUL.md differs from our copy, which lets a change by someone else be taken back."""
    return own_files.load(home, places.SOUL_COPY) != own_files.load(home, places.SOUL)


def is_behind(home: str) -> bool:
    is_interrupted = any(not name[0].isdigit() for name in own_files.names_in(home, places.HISTORY))
    return is_interrupted or (bool(own_files.load(home, places.SOUL_COPY)) and is_soul_edited(home))
