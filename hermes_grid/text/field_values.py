"""A YAML field as the list, text or yes-or-no that it should be."""

from __future__ import annotations

import re
from typing import Any

from hermes_grid.errors import GridError

_LIST_SEPARATOR = re.compile(r"[,，、;；]")
_WIDE_SEPARATOR = re.compile(r"[，、；]")
_BOOLEANS = dict.fromkeys(("true", "yes", "on", "是"), True) | dict.fromkeys(
    ("false", "no", "off", "否"), False
)


class Quoted(str):
    """A value that was written in quotes, and so is never split."""


def as_list(name: str, value: Any) -> list[str]:
    """A list of texts, from a YAML list or from one string with commas of either width."""
    if isinstance(value, str):
        items = _LIST_SEPARATOR.split(value) if value not in ("~", "") else []
    elif isinstance(value, list) and all(isinstance(item, str) for item in value):
        items = [part for item in value for part in split_item(item, isinstance(item, Quoted))]
    else:
        raise GridError(
            "'{name}' must be a plain list, such as [one, two]. Put quotes around any item with : or [ in it.",
            name=name,
        )
    return list(dict.fromkeys(item.strip() for item in items if item.strip()))


def split_item(item: str, is_quoted: bool) -> list[str]:
    return [item] if is_quoted else _WIDE_SEPARATOR.split(item)


def as_text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise GridError("'{name}' must be text. Put quotes around it.", name=name)
    return str(value).strip()


def as_boolean(name: str, value: Any) -> bool:
    answer = _BOOLEANS.get(as_text(name, value).lower() or "false")
    if answer is None:
        raise GridError("'{name}' must be true or false.", name=name)
    return answer


def line_of(text: str, name: str) -> int:
    """The line of a top-level field, or 1."""
    found = re.search(rf"^{re.escape(name)}\s*[:：]", text, re.MULTILINE | re.IGNORECASE)
    return text.count("\n", 0, found.start()) + 1 if found else 1
