"""Hermes gives the hot files to the model as they are, so a git conflict in them is merged first."""

from __future__ import annotations

from contextlib import suppress

from . import internals
from .program import ask

_HOT_FILES = ("SOUL.md", "memories/MEMORY.md", "memories/USER.md")
_tried: set[bytes] = set()


def merge_hot_files() -> None:
    for name in _HOT_FILES:
        with suppress(OSError):
            content = (internals.home() / name).read_bytes()
            if b"\n>>>>>>> " in content and content not in _tried:
                _tried.add(content)
                ask("merge", "", platform="cli")
