"""The lines that git leaves where it could not merge, and the versions between them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

MARKER = re.compile(r"([<|>])\1{6}(?: .*)?|={7}\s*")
_BOTH, _OURS, _BASE, _THEIRS = "both", "ours", "base", "theirs"
_NEXT_SIDE = {
    (_BOTH, "<"): _OURS,
    (_OURS, "|"): _BASE,
    (_OURS, "="): _THEIRS,
    (_BASE, "="): _THEIRS,
    (_THEIRS, ">"): _BOTH,
}


class Sides(NamedTuple):
    ours: str
    theirs: str
    base: str | None  # what both were made from, if that is known
    is_partly_merged: bool = False  # each already holds those changes of the other that did not clash
    originals: tuple[str, ...] = ()  # both, before they were given those, if that is known


def first_conflict(text: str) -> int:
    """Its line, or 0. One inside a code block is only an example."""
    if "\n>>>>>>>" not in text:
        return 0
    return next((number for number, (side, _) in enumerate(_sided_lines(text), 1) if side is None), 0)


def disputed_lines(text: str) -> set[int]:
    """Those that only one side has, counted from 0."""
    if not first_conflict(text):
        return set()
    return {number for number, (side, _) in enumerate(_sided_lines(text)) if side in (_OURS, _THEIRS)}


def sides_of(text: str) -> Sides | None:
    """None if the markers are not whole, as when someone has begun to take them out."""
    sided = list(_sided_lines(text))
    marks = "".join(line[0] for side, line in sided if side is None)
    ours, theirs, base = (
        "\n".join(line for side, line in sided if side in (_BOTH, wanted)) for wanted in (_OURS, _THEIRS, _BASE)
    )
    if not marks.endswith(">") or any(
        re.search("^(?:<{7}|>{7}) ", each, re.MULTILINE) for each in (ours, theirs)
    ):
        return None
    return Sides(ours, theirs, base if marks.count("|") == marks.count("<") else None, is_partly_merged=True)


def _sided_lines(text: str) -> Iterator[tuple[str | None, str]]:
    """A marker has no side."""
    side, in_code = _BOTH, False
    for line in text.split("\n"):
        in_code ^= side == _BOTH and line.startswith("```")
        if not in_code and MARKER.fullmatch(line) and (side, line[0]) in _NEXT_SIDE:
            side = _NEXT_SIDE[side, line[0]]
            yield None, line
        else:
            yield side, line
