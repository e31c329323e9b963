"""Find and read the YAML header of a markdown file."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from hermes_grid.errors import GridError

_FIRST_FIELD = re.compile(r"(?:[^\S\n]*+(?:#.*+)?\n)*+[^\S\n]*+(?:[\"']?[A-Za-z_][\w-]*+[\"']? *[:：]|\{)")
_OUR_FIELD = re.compile(r"^(?:keywords|private|title|triggers)\s*[:：]", re.MULTILINE | re.IGNORECASE)


class Header(NamedTuple):
    """Offsets of the YAML and of the body. All are 0 in a file with no header."""

    start: int = 0
    end: int = 0
    body: int = 0
    is_closed: bool = True


def find_header(text: str) -> Header:
    """A file may also open with a `---` rule, so only a block that holds fields counts."""
    opened = text.lstrip()
    if not opened.startswith("---"):
        return Header()
    from hermes_grid.text.yaml_read import HANDLER  # slow to load, and many files have no header

    if not HANDLER.detect(opened):
        return Header()
    start = len(text) - len(opened.partition("\n")[2])
    try:
        fields, body = HANDLER.split(opened)
    except ValueError:
        return Header(start, start, start, is_closed=False) if _OUR_FIELD.search(opened) else Header()
    if not fields.strip() or _FIRST_FIELD.match(fields) or _OUR_FIELD.search(fields):
        return Header(start, start + len(fields), len(text) - len(body))
    return Header()


def read_fields(text: str) -> dict[str, Any]:
    """The header's fields. An error's line counts from the top of the file."""
    header = find_header(text)
    if header == Header():
        return {}
    from hermes_grid.text.yaml_read import fields_of

    first_line = text.count("\n", 0, header.start)
    if not header.is_closed:
        raise GridError(
            "the header opens with --- but never closes. Add a line of --- after its last field.",
            line=first_line,
        )
    try:
        return fields_of(text[: header.body])
    except GridError as error:
        error.line += first_line
        raise


def body_line(text: str) -> int:
    """The number of lines that the header takes."""
    body = find_header(text).body
    return text.count("\n", 0, body) + (0 < body == len(text) and not text.endswith("\n"))
