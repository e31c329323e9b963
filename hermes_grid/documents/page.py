"""A page is any note that is not a domain. Others write these, so a header that we cannot use is no fault."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.text.dates import split_date
from hermes_grid.text.markup.front_matter import find_header, read_fields
from hermes_grid.text.plain import one_line

_SAYS_PRIVATE = re.compile(r"^\W*private\W*[:：](?!\W*(?:false|no|off|否)\b)", re.IGNORECASE | re.MULTILINE)
_NOT_PRIVATE = ("", "false", "no", "off", "否")


class Page(NamedTuple):
    subject: Subject
    name: str  # that of its file, unless that says nothing
    aliases: list[str]
    tags: list[str]
    description: str
    date: str


def read_page(path: str, notes: Notes) -> Page:
    """Raises GridError only for a broken header that may say `private`."""
    try:
        fields = read_fields(notes.text)
    except GridError:
        header = find_header(notes.text)
        if _SAYS_PRIVATE.search(notes.text[: header.end] if header.is_closed else notes.text):
            raise
        fields = {}
    stem = path.rpartition("/")[2].rpartition(".")[0]
    day, name = split_date(stem)
    name = "" if name.lower() == "readme" else name.strip(" -_")
    title = " ".join(_texts(fields, "title")) or notes.title
    subject = Subject(
        path, title or name, is_private=str(fields.get("private", "")).lower() not in _NOT_PRIVATE
    )
    subject.own["keywords"] = _texts(fields, "keywords")
    written = split_date(" ".join(_texts(fields, "created", "date", "modified")))[0]
    description = " ".join(_texts(fields, "description", "summary"))
    tags = _texts(fields, "tags", "tag", "keywords")
    return Page(
        subject, name, _texts(fields, "aliases", "alias", "name", "title"), tags, description, day or written
    )


def _texts(fields: dict[str, Any], *names: str) -> list[str]:
    values = (fields.get(name, "") for name in names)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [one_line(item) for item in items if isinstance(item, str) and item.strip()]
