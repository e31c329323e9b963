"""The JSON in a model's answer, which may stand in prose or a code fence, or follow its thinking."""

from __future__ import annotations

import json
import re
from typing import Any

import json5

from hermes_grid.errors import GridError
from hermes_grid.text.plain import preview, require_within_limit

_OPENING = re.compile(r"""(?:\[\s*)?\{\s*(?:["'“]|\w+\s*:)""")
_MOST_TRIES = 500
_LONGEST_LENIENT = 200_000  # characters in all; json5 is slow


def object_in(answer: str, *fields: str) -> dict[str, Any]:
    """The last object that has one of the fields, since a model may quote the example before it answers.

    A bare list stands for the first field. Nothing is repaired: a cut or garbled value would be believed.
    """
    require_within_limit(answer)
    text, position, allowance = answer.rpartition("</think>")[2], 0, _LONGEST_LENIENT
    found: dict[str, Any] | None = None
    fault: GridError | None = None
    for _ in range(_MOST_TRIES):
        if not (opening := _OPENING.search(text, position)):
            break
        start = opening.start()
        value, position = _value_at(text, start, is_lenient=len(text) - start <= allowance)
        allowance -= position - start
        if isinstance(value, dict) and any(field in value for field in fields):
            found, fault = value, None
        elif isinstance(value, list) and not (found or fault):  # after a fault, it is a part of that
            found = {fields[0]: value}
        elif value is None and (text[start] == "[" or any(f in text[start : position + 20] for f in fields)):
            fault = fault or _fault_at(text, position)
    if fault or found is None:
        raise fault or GridError(
            'the answer has no JSON object with "{fields}" in it. Ask again.', fields=fields[0]
        )
    return found


def _value_at(text: str, start: int, *, is_lenient: bool) -> tuple[Any, int]:
    """And where it ends. None if it is broken, and then where."""
    try:
        if not is_lenient:
            return json.JSONDecoder(strict=False).raw_decode(text, start)
        value, _, end = json5.parse(text, strict=False, consume_trailing=False, start=start)
        return value, max(end, start + 1)
    except json.JSONDecodeError as error:
        return None, max(error.pos, start + 1)
    except (ValueError, RecursionError):
        return None, start + 1


def _fault_at(text: str, position: int) -> GridError:
    if not text[position:].strip(" \n`"):
        return GridError("the answer is cut off in the middle of its JSON. Ask again.")
    line, words = text.count("\n", 0, position) + 1, preview(text[max(position - 15, 0) :], 40)
    return GridError(
        "the answer's JSON is broken on line {text}, at: {words} Mend that, or ask again.",
        text=line,
        words=words,
    )
