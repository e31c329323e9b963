"""Versions of one text: line them up, carry a change from one to another, or leave out what they share."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

_CONTEXT = 1000  # bytes on each side of a change, by which it is found again after later edits
_ANCHOR = 200
_SHORTEST_GAP = 4 * _CONTEXT

_Stretch = tuple[int, int, int]  # where it starts in the first version and in the second, and its length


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


class Gaps(NamedTuple):
    """What was left out. Either whole version has it."""

    stretches: list[_Stretch]
    checksums: tuple[str, str]

    def filled(self, excerpts: tuple[bytes, bytes], whole: bytes) -> tuple[bytes, bytes] | None:
        """Both versions, if `whole` is one of them."""
        if (checksum := _checksum(whole)) not in self.checksums:
            return None
        have = self.checksums.index(checksum)
        excerpt, pieces, used, length = excerpts[1 - have], [], 0, 0
        for stretch in self.stretches:
            kept = stretch[1 - have] - length
            pieces += [excerpt[used : used + kept], whole[stretch[have] : stretch[have] + stretch[2]]]
            used, length = used + kept, stretch[1 - have] + stretch[2]
        other = b"".join([*pieces, excerpt[used:]])
        if _checksum(other) != self.checksums[1 - have]:
            return None
        return (other, whole) if have else (whole, other)


def excerpts_of(before: bytes, after: bytes) -> tuple[bytes, bytes, Gaps]:
    """Whole lines: the changes with some text around them, the headings above them, and the file's two ends."""
    shared = _shared(before, after, range(len(before)), range(len(after)))
    stretches = [gap for stretch in _joined(shared) for gap in _gaps_in(before, stretch)]
    gaps = Gaps(stretches, (_checksum(before), _checksum(after)))
    return _without(before, stretches, 0), _without(after, stretches, 1), gaps


def _shared(before: bytes, after: bytes, old: range, new: range) -> Iterator[_Stretch]:
    """In order. What lies between the common start and the common end is divided at a piece that both have."""
    if min(len(old), len(new)) < _SHORTEST_GAP:
        return
    head = _common_length(before, after, old, new, is_from_end=False)
    tail = _common_length(before, after, old[head:], new[head:], is_from_end=True)
    yield old.start, new.start, head
    inner_old, inner_new = old[head : len(old) - tail], new[head : len(new) - tail]
    for at in (inner_old.start + len(inner_old) * eighths // 8 for eighths in (4, 3, 5, 1, 7)):
        found = after.find(before[at : at + _ANCHOR], inner_new.start, inner_new.stop)
        if found >= 0 and len(inner_old) >= _SHORTEST_GAP:
            yield from _shared(before, after, range(inner_old.start, at), range(inner_new.start, found))
            yield from _shared(before, after, range(at, inner_old.stop), range(found, inner_new.stop))
            break
    yield old.stop - tail, new.stop - tail, tail


def _common_length(before: bytes, after: bytes, old: range, new: range, *, is_from_end: bool) -> int:
    """Compared in ever smaller pieces, since byte by byte would take seconds."""
    length, most, step = 0, min(len(old), len(new)), 1 << 16
    while step:
        first, second = (
            each.stop - length - step if is_from_end else each.start + length for each in (old, new)
        )
        if length + step <= most and before[first : first + step] == after[second : second + step]:
            length += step
        else:
            step //= 2
    return length


def _joined(stretches: Iterator[_Stretch]) -> list[_Stretch]:
    joined: list[_Stretch] = []
    for first, second, length in stretches:
        if joined and (first - joined[-1][2], second - joined[-1][2]) == joined[-1][:2]:
            joined[-1] = joined[-1][0], joined[-1][1], joined[-1][2] + length
        else:
            joined.append((first, second, length))
    return joined


def _gaps_in(before: bytes, stretch: _Stretch) -> Iterator[_Stretch]:
    first, second, length = stretch
    start = before.find(b"\n", first + _CONTEXT, first + length) + 1
    end = before.rfind(b"\n", first, max(first + length - _CONTEXT, 0)) + 1
    if not start or end - start < _SHORTEST_GAP:
        return
    headings = {before.rfind(mark, start - 1, end) + 1 for mark in (b"\n#", b"\n## ")} - {0}
    for stop in [*sorted(headings), end]:
        if stop > start:
            yield start, start + second - first, stop - start
        start = before.find(b"\n", stop) + 1


def _without(data: bytes, stretches: list[_Stretch], side: int) -> bytes:
    starts = [0, *(stretch[side] + stretch[2] for stretch in stretches)]
    stops = [*(stretch[side] for stretch in stretches), len(data)]
    return b"".join(data[start:stop] for start, stop in zip(starts, stops, strict=True))


def _checksum(data: bytes) -> str:
    return f"{len(data)}:{zlib.crc32(data):08x}"
