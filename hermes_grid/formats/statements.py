"""Compare entries by the texts that were saved in them. A plain note has one, and an amended one several."""

from __future__ import annotations

from collections.abc import Iterable

from hermes_grid.model import Entry
from hermes_grid.text.amended import STRIKE, saved_texts
from hermes_grid.text.closed import as_closed
from hermes_grid.text.dates import DATE
from hermes_grid.text.sameness import plainly, wording

_AROUND_A_HEADING = " \t*[]()·:-—"

Statement = tuple[str, str]  # a topic and a text


def statements_made(entries: Iterable[Entry]) -> set[Statement]:
    return {
        (topic_key(entry), wording(as_closed(text).replace(STRIKE, "")))
        for entry in entries
        for text in saved_texts(entry.text)
    }


def outdated_statements(entry: Entry) -> set[Statement]:
    """Those that must not come back by themselves: a retired entry's, or any that a Later line corrects."""
    if entry.is_superseded:
        return statements_made([entry])
    return statements_made(entry._replace(text=text) for text in saved_texts(entry.text)[:-1])


def topic_key(entry: Entry) -> str:
    """The same before it is written into a heading and after it is read from one."""
    if not entry.headings:
        return ""
    names = plainly(DATE.sub("", entry.topic).replace("&lt;", "<")).split("·")
    return "·".join(filter(None, (name.strip(_AROUND_A_HEADING) for name in names)))
