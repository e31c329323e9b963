"""Find the YAML header of a markdown file."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from hermes_grid.errors import GridError

_OPENING = re.compile(r"\s*?^-{3,}[^\S\n]*\n", re.MULTILINE)
_CLOSING = re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*(?:\n|\Z)", re.MULTILINE)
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
    opening = _OPENING.match(text)
    if not opening:
        return Header()
    start = opening.end()
    closing = _CLOSING.search(text, start)
    if closing is None:
        return Header(start, start, start, is_closed=False) if _OUR_FIELD.search(text, start) else Header()
    block = text[start : closing.start()]
    if not block.strip() or _FIRST_FIELD.match(block) or _OUR_FIELD.search(block):
        return Header(start, closing.start(), closing.end())
    return Header()


def read_fields(text: str) -> dict[str, Any]:
    """The header's fields. An error's line counts from the top of the file."""
    header = find_header(text)
    first_line = text.count("\n", 0, header.start)
    if not header.is_closed:
        raise GridError(
            "the header opens with --- but never closes. Add a line of --- after its last field.",
            "文件头以 --- 开始却没有结束。请在最后一个字段后面加一行 ---。",
            first_line,
        )
    if header.start == header.end:
        return {}
    from hermes_grid.text.yaml_read import load_mapping  # files with no header need no YAML library

    try:
        return load_mapping(text[header.start : header.end])
    except GridError as error:
        error.line += first_line
        raise


def body_line(text: str) -> int:
    """The number of lines that the header takes."""
    body = find_header(text).body
    return text.count("\n", 0, body) + (0 < body == len(text) and not text.endswith("\n"))
