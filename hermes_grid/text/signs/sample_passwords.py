"""Tell the passwords of tutorials from real ones. That only spares an alarm: they are masked like any other."""

from __future__ import annotations

import base64
import re
from bisect import bisect

from hermes_grid.text.signs.credentials import credential_starts

_FENCE = re.compile(r"^[ \t>]*(?:```|~~~)", re.MULTILINE)
_VALUE = re.compile(r"[\w+/=!#$%^&*.-]*", re.ASCII)
_STOCK = re.compile(
    r"pass|pwd|secret|test|demo|example|sample|dummy|admin|root|user|token|12345|abcde|abc123|qwerty",
    re.IGNORECASE,
)
_BLANK_IN_URL = re.compile(r"(?<=[A-Z]:)[A-Z]+@")  # as in USERNAME:TOKEN@host
_LONGEST_SAMPLE = 32  # in a longer value, such a word may be chance


def alarming_lines(text: str) -> list[int]:
    """The lines with a credential, less those where code has a value such as password123."""
    fences = [fence.start() for fence in _FENCE.finditer(text)]
    lines = set()
    for start in credential_starts(text):
        line_so_far = text[text.rfind("\n", 0, start) + 1 : start]
        is_code = bisect(fences, start) % 2 or line_so_far.count("`") % 2
        value = _VALUE.match(text, start)
        if not (is_code and value and _is_stock(value[0])) and not _BLANK_IN_URL.match(text, start):
            lines.add(text.count("\n", 0, start) + 1)
    return sorted(lines)


def _is_stock(value: str) -> bool:
    try:
        decoded = base64.b64decode(value, validate=True).decode("ascii")  # as Kubernetes wants them
    except ValueError:
        decoded = ""
    return len(value) <= _LONGEST_SAMPLE and bool(_STOCK.search(f"{value} {decoded}"))
