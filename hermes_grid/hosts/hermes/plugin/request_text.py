"""The text in a request, whichever provider it is for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]


def edit_strings(value: Any, edit: Callable[[str], str]) -> Any:
    """In place, as far as the value is a list or a dict."""
    if isinstance(value, list):
        value[:] = [edit_strings(item, edit) for item in value]
    elif isinstance(value, dict):
        value.update({name: edit_strings(item, edit) for name, item in value.items()})
    return edit(value) if isinstance(value, str) else value


def edit_system_prompt(request: Json, edit: Callable[[str], str]) -> None:
    for name in request.keys() & {"system", "instructions"}:
        request[name] = edit_strings(request[name], edit)
    for message in (request.get("messages") or [])[:1]:
        if message.get("role") in ("system", "developer"):
            edit_strings(message, edit)


def text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(
            str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content
        )
    return content if isinstance(content, str) else ""
