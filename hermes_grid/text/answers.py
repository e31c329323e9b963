"""The JSON in a model's answer, which may stand in prose or a code fence, or follow its thinking."""

from __future__ import annotations

import json
import re
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.text.limit import require_within_limit

_OPENING = re.compile(r'\{\s*"')
_MOST_TRIES = 500


def object_in(answer: str, *fields: str) -> dict[str, Any]:
    """The last object that has one of the fields: a model may quote the example before it answers."""
    require_within_limit(answer)
    text, found, position = answer.rpartition("</think>")[2], None, 0
    for _ in range(_MOST_TRIES):
        if not (opening := _OPENING.search(text, position)):
            break
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            position = opening.end()
            continue
        if any(field in value for field in fields):
            found = value
    if found is None:
        raise GridError(
            f'the answer has no whole JSON object with "{fields[0]}" in it. It may be cut off: ask again.',
            f'回答里没有带 "{fields[0]}" 的完整 JSON 对象，可能被截断了。请再问一次。',
        )
    return dict(found)
