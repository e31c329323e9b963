"""The one entry that demotion leaves in a hot file, to say where things went."""

from __future__ import annotations

import re

from hermes_grid.store import places
from hermes_grid.text.plain import clip, inert

_LINE = re.compile(r"(?:Older notes(?: on .*)?|较早的记忆(?:：.*)?) → (knowledge/.+\.md)")
_TITLE_LENGTH = 30


def pointer_line(path: str, subjects: list[str], language: str) -> str:
    names = [clip(inert(subject), _TITLE_LENGTH) for subject in subjects]
    if language == "zh":
        return f"较早的记忆：{'、'.join(names)} → {path}" if names else f"较早的记忆 → {path}"
    return f"Older notes on {', '.join(names)} → {path}" if names else f"Older notes → {path}"


def pointer_subjects(line: str) -> list[str]:
    found = re.fullmatch(r"(?:Older notes on |较早的记忆：)(.*) → .*", line)
    return re.split(", |、", found[1]) if found else []


def pointer_target(line: str) -> str:
    """The file that one of our pointer lines leads to, or nothing for any other line."""
    found = _LINE.fullmatch(line) if len(line) < 400 else None
    if not found or ".." in found[1]:
        return ""
    subjects = pointer_subjects(line)
    is_wordy = found[1] == places.INBOX and any(subject.count(" ") > 2 for subject in subjects)
    return "" if is_wordy or any(len(subject) > _TITLE_LENGTH for subject in subjects) else found[1]


def is_pointer(entry: str) -> bool:
    """By its form alone."""
    return all(map(pointer_target, entry.split("\n")))
