"""Find and read the YAML header of a markdown file."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from hermes_grid.errors import GridError
from hermes_grid.text.markup.yaml_read import load_mapping

_FIRST_FIELD = re.compile(r"(?:[^\S\n]*+(?:#.*+)?\n)*+[^\S\n]*+(?:[\"']?[A-Za-z_][\w-]*+[\"']? *[:：]|\{)")
_OUR_FIELD = re.compile(r"^(?:keywords|private|title|triggers)\s*[:：]", re.MULTILINE | re.IGNORECASE)


class Header(NamedTuple):
    """Offsets of the YAML and of the body. All are 0 in a file with no header."""

    start: int = 0
    end: int = 0
    body: int = 0
    is_closed: bool = True


class _TextHandler(YAMLHandler):
    """Also accepts YAML's closing dots, keeps blank lines out of a fence, and reads every value as text."""

    FM_BOUNDARY = re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*(?:\n|\Z)", re.MULTILINE)

    def load(self, fm: str, **kwargs: object) -> dict[str, Any]:
        return load_mapping(fm)


_HANDLER = _TextHandler()


def find_header(text: str) -> Header:
    """A file may also open with a `---` rule, so only a block that holds fields counts."""
    opened = text.lstrip()
    if not (opened.startswith("-") and _HANDLER.detect(opened)):
        return Header()
    start = len(text) - len(opened.partition("\n")[2])
    try:
        fields, body = _HANDLER.split(opened)
    except ValueError:
        return Header(start, start, start, is_closed=False) if _OUR_FIELD.search(opened) else Header()
    if not fields.strip() or _FIRST_FIELD.match(fields) or _OUR_FIELD.search(fields):
        return Header(start, start + len(fields), len(text) - len(body))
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
    try:
        fields, _ = frontmatter.parse(text[: header.body], handler=_HANDLER)
    except GridError as error:
        error.line += first_line
        raise
    return fields


def body_line(text: str) -> int:
    """The number of lines that the header takes."""
    body = find_header(text).body
    return text.count("\n", 0, body) + (0 < body == len(text) and not text.endswith("\n"))
