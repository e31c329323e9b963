"""How common a term is in English or Chinese at large. A small memory cannot tell that from its own notes."""

import functools
import os
from bisect import bisect_left

PATH = os.path.join(os.path.dirname(__file__), "frequencies.txt")
RARE = 3.0  # for whatever the list lacks


def zipf(term: str) -> float:
    """One more for each ten times as common."""
    lines = _sorted_lines()
    place = bisect_left(lines, f"{term} ".encode(), hi=len(lines) - 1)
    listed, _, value = lines[place].decode().partition(" ")
    return float(value) if listed == term else RARE


@functools.cache
def _sorted_lines() -> list[bytes]:
    """The credit at the top sorts before every term. Bytes are twice as quick to load."""
    with open(PATH, "rb") as file:
        return file.read().splitlines()
