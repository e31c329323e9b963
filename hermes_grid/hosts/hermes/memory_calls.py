"""Calls to Hermes' `memory` tool, and how Hermes finds the entry that one names."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from hermes_grid.formats.marks import FIELDS, read_stated
from hermes_grid.model import Marks
from hermes_grid.store import own_files
from hermes_grid.store.own_files import load_state

ADD, REPLACE, PATCH, REMOVE = KNOWN_ACTIONS = "add", "replace", "patch", "remove"
_STAGED = "pending/memory"
_ALIKE = ("'\"`‘’‚‛“”„‟", "-‐‑‒–—―−")


class Operation(NamedTuple):
    action: str
    content: str
    old_text: str
    why: str = ""
    stated: Marks = Marks()


class Call(NamedTuple):
    is_user: bool
    operations: list[Operation]


def read_call(arguments: dict[str, Any]) -> Call | None:
    """None for one that Hermes will refuse for its form."""
    target, listed = arguments.get("target") or "memory", _as_list(arguments.get("operations")) or [arguments]
    is_well_formed = isinstance(listed, list) and all(isinstance(i, dict) and i.get("action") for i in listed)
    if target not in ("memory", "user") or not is_well_formed:
        return None
    shared = {name: arguments.get(name) for name in (*FIELDS, "why")}  # what is said of a batch is said of each
    own = ({name: value for name, value in item.items() if value not in (None, "")} for item in listed)
    return Call(target == "user", [_operation(shared | item) for item in own])


def _as_list(operations: Any) -> Any:
    """Newer releases of Hermes take JSON text or one object for the list, after our hook has seen it."""
    with suppress(ValueError):
        operations = json.loads(operations) if isinstance(operations, str) else operations
        if isinstance(operations, list):
            return [json.loads(item) if isinstance(item, str) else item for item in operations]
    return [operations] if operations and isinstance(operations, dict) else operations


def staged_calls(home: str) -> list[Call]:
    """Those that Hermes holds until the user approves them."""
    records = (
        load_state(home, f"{_STAGED}/{name}", payload=dict) for name in own_files.names_in(home, _STAGED)
    )
    return list(filter(None, (read_call(record["payload"]) for record in records if record)))


def entries_named(entries: list[str], words: str) -> list[str]:
    """A whole entry wins over a part of one, and exact words over those with other quotes, dashes or spaces."""
    if not words.strip():
        return []
    exact = [words] if words in entries else [entry for entry in entries if words in entry]
    return list(dict.fromkeys(exact or [entry for entry in entries if span_in(entry, words)]))


def span_in(entry: str, words: str) -> str:
    """The words as the entry has them. Empty if it does not."""
    if words in entry:
        return words
    if not any(map(str.isalnum, words)):
        return ""
    patterns = ("".join(map(_or_alike, word)) for word in words.replace("\\n", " ").split())
    found = re.search(r"\s+".join(patterns), entry)
    return found[0] if found else ""


def _or_alike(character: str) -> str:
    return next((f"[{re.escape(alike)}]" for alike in _ALIKE if character in alike), re.escape(character))


def _operation(item: dict[str, Any]) -> Operation:
    action, old_text = str(item["action"]), str(item.get("old_text") or "")
    content = str(item.get("content") or item.get("new_text") or "")
    if action != PATCH:  # the space around a span is part of it
        content, old_text = content.strip(), old_text.strip()
    return Operation(action, content, old_text, str(item["why"] or "").strip().lower(), read_stated(item)[0])
