"""Line up two versions of a file, so that an edit touches only the lines it must."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import SequenceMatcher


def align(old: list[str], new: list[str]) -> dict[int, int]:
    """For each line of `old` that survives, its position in `new`."""
    shortest = min(len(old), len(new))
    head = next((i for i in range(shortest) if old[i] != new[i]), shortest)
    tail = next((i for i in range(shortest - head) if old[-1 - i] != new[-1 - i]), shortest - head)
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    places = {i: i for i in range(head)}
    for old_start, new_start, size in middle.get_matching_blocks():
        places.update((head + old_start + i, head + new_start + i) for i in range(size))
    places.update((len(old) - i, len(new) - i) for i in range(tail, 0, -1))
    return places


def cut_lines(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Remove spans of lines, and the blank line that each would leave doubled."""
    lines = text.split("\n")
    doomed = {number for start, end in spans for number in range(start, end)}
    kept: list[str] = []
    for number, line in enumerate(lines):
        is_spare_blank = number - 1 in doomed and not line.strip() and not (kept and kept[-1].strip())
        if number not in doomed and not is_spare_blank:
            kept.append(line)
    return "\n".join(kept)
