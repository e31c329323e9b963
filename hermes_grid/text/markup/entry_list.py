"""The form of MEMORY.md and USER.md: entries joined by a line that holds only §."""

from __future__ import annotations

from collections.abc import Iterator

SEPARATOR = "\n§\n"


def numbered_entries(text: str) -> Iterator[tuple[int, str]]:
    """Each entry, trimmed, with its first line counted from 0. Repeats are included."""
    line = 0
    for piece in text.split(SEPARATOR):
        if entry := piece.strip():
            yield line + piece.count("\n", 0, len(piece) - len(piece.lstrip())), entry
        line += piece.count("\n") + 2


def split_entries(text: str) -> list[str]:
    """The entries as the host counts them: each only once."""
    return list(dict.fromkeys(entry for _, entry in numbered_entries(text)))
