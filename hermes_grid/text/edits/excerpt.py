"""Two versions of a large file, less the long stretches that they share."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import NamedTuple

_CONTEXT = 1000  # bytes on each side of a change, by which it is found again after later edits
_ANCHOR = 200
_SHORTEST_GAP = 4 * _CONTEXT

_Stretch = tuple[int, int, int]  # where it starts in the first version and in the second, and its length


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
