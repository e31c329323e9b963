"""Apply a change to a file that someone else has edited in the meantime."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.text.edits.splice import align


class ConflictError(Exception):
    """Both sides changed the same text."""


def merge_entries(base: list[str], wanted: list[str], current: list[str]) -> list[str]:
    """Drop what `wanted` dropped and add what it added. Doing so twice changes nothing more."""
    dropped = set(base) - set(wanted)
    merged = [entry for entry in current if entry not in dropped]
    position = 0
    for entry in wanted:
        if entry in merged:
            position = merged.index(entry) + 1
        elif entry not in base:
            merged.insert(position, entry)
            position += 1
    return merged


def merge_lines(base: list[str], wanted: list[str], current: list[str]) -> list[str]:
    """Make the edits from `base` to `wanted` in `current`, keeping every line that `current` gained."""
    place = align(base, current) | {-1: -1, len(base): len(current)}
    survivors = set(place.values())
    dropped: set[int] = set()
    inserted: dict[int, list[str]] = {}
    for start, end, added in _edits(base, wanted):
        before = next((i for i in range(start - 1, -1, -1) if base[i].strip()), -1)
        after = next((i for i in range(end, len(base)) if base[i].strip()), len(base))
        doomed = [i for i in range(start, end) if i in place]
        if any(base[i].strip() and i not in place for i in range(start, end)):
            raise ConflictError
        if doomed:
            reach = range(place[doomed[0]], place.get(after, len(current)))
            gained = [n for n in reach if n not in survivors and current[n].strip()]
            if any(current[n][0].isspace() and n - 1 in survivors for n in gained):
                raise ConflictError  # an entry that should go has grown a line
            # Headings stay when someone has filed new text under them.
            dropped.update(place[i] for i in doomed if not (gained and _is_structure(base[i])))
        if added:
            anchor = place[doomed[0]] if doomed else _insertion_point(place, before, start, after, current)
            inserted.setdefault(anchor, []).extend(added)
    merged: list[str] = []
    for number, line in enumerate(current):
        merged += inserted.get(number, [])
        if number not in dropped:
            merged.append(line)
    return merged + inserted.get(len(current), [])


def distance(first: list[str], second: list[str]) -> int:
    return len(first) + len(second) - 2 * len(align(first, second))


def _edits(base: list[str], wanted: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    old = new = 0
    for old_end, new_end in [*sorted(align(base, wanted).items()), (len(base), len(wanted))]:
        if old < old_end or new < new_end:
            yield old, old_end, wanted[new:new_end]
        old, new = old_end + 1, new_end + 1


def _insertion_point(place: dict[int, int], before: int, start: int, after: int, current: list[str]) -> int:
    if before not in place:
        if after not in place:
            raise ConflictError
        return place.get(start, place[after])
    point = place.get(start - 1, place[before]) + 1
    # Never part an entry from an indented line that was added to it.
    while point < place.get(start, 0) and current[point][:1].isspace():
        point += 1
    return point


def _is_structure(line: str) -> bool:
    return not line.strip() or line.startswith(("#", "<!--"))
