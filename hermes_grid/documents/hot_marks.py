"""The file that holds the marks of hot entries. Hermes would show the model a comment in the entry itself."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping

from hermes_grid.documents.marks import read_marks, with_marks
from hermes_grid.documents.records import Entry
from hermes_grid.messages import Message, Voice

_LINE = re.compile(r"^[^\w\n]*([0-9a-f]{10}\s*<!--.*-->)[^\S\n]*$", re.MULTILINE)
_HEADING = Message("# What was stated about the entries of MEMORY.md and USER.md, each named by its id")

HotMarks = Mapping[str, Entry]  # by the key of the entry; each has only a date and marks


@functools.lru_cache(maxsize=4)  # a demotion asks about every entry
def read_hot_marks(text: str) -> HotMarks:
    """Lines stand alone, so both sides of an unfinished merge count, and so does the rest of a damaged file."""
    found: dict[str, Entry] = {}
    for line in _LINE.findall(text):
        entry = read_marks(Entry(line))
        if twin := found.get(entry.text):
            entry = entry._replace(marks=twin.marks.joined(entry.marks))
        found[entry.text] = entry
    return found


def hot_marks_text(marks: HotMarks, language: str) -> str:
    lines = [f"- {with_marks(key, entry.marks, entry.date)}" for key, entry in sorted(marks.items())]
    return "\n".join([Voice(language).say(_HEADING), "", *lines, ""])
