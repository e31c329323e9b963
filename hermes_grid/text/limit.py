"""The limit on any text that a caller gives."""

from __future__ import annotations

from hermes_grid.errors import GridError

MAX_MESSAGE = 1_000_000


def require_within_limit(text: str) -> None:
    if len(text) > MAX_MESSAGE:
        raise too_long()


def too_long() -> GridError:
    return GridError("the text is over the limit of 1,000,000 characters. Send a shorter one.")
