"""The one entry that demotion leaves in a hot file, to say where things went."""

from __future__ import annotations

import re

from hermes_grid.text.plain import clip, inert

_LINE = re.compile(r"(?:Older notes(?: on .*)?|较早的记忆(?:：.*)?) → (knowledge/.+\.md)")
_TITLE_LENGTH = 30


def pointer_line(path: str, title: str, language: str) -> str:
    subject = clip(inert(title), _TITLE_LENGTH)
    if language == "zh":
        return f"较早的记忆：{subject} → {path}" if subject else f"较早的记忆 → {path}"
    return f"Older notes on {subject} → {path}" if subject else f"Older notes → {path}"


def pointer_target(line: str) -> str:
    """The file that one of our pointer lines leads to, or nothing for any other line."""
    found = _LINE.fullmatch(line) if len(line) < 400 else None
    return found[1] if found else ""


def is_pointer(entry: str) -> bool:
    return all(map(pointer_target, entry.split("\n")))
