"""Where the entries of a large file stand now.

Each keeps the slot in which it was first stored, so an edit does not renumber all the rows below it.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left

from hermes_grid.index import schema


class Order:
    def __init__(self, slots: bytes, positions: bytes, starts: bytes, ends: bytes) -> None:
        # By position, but `_positions` by slot. A slot is 0 until its entry is stored.
        self.slots, self._positions, self._starts, self._ends = (
            memoryview(column).cast("I") for column in (slots, positions, starts, ends)
        )

    def position_in(self, slot: int) -> int:
        """0 for the title, and for a row that is newer than this order."""
        return self._positions[slot] if slot < len(self._positions) else 0

    def slot_at(self, position: int) -> int:
        is_stored = 0 < position < len(self.slots) and self.slots[position]
        return self.slots[position] & schema.POSITION if is_stored else schema.POSITION if position else 0

    def position_on(self, line: int) -> int:
        """Of the entry that has this line, or 0."""
        position = bisect_left(self._ends, line)
        return position if position < len(self._ends) and self._starts[position] < line else 0

    def lines_at(self, position: int) -> tuple[int, int]:
        return self._starts[position], self._ends[position]


def packed(slots: list[int], starts: list[int], ends: list[int]) -> list[bytes]:
    """The columns of an order. The lists are by position, and a slot may have the RETIRED bit."""
    positions = [0] * (max(slot & schema.POSITION for slot in slots) + 1)
    for position, slot in enumerate(slots):
        positions[slot & schema.POSITION] = position
    positions[0] = 0
    return [array("I", column).tobytes() for column in (slots, positions, starts, ends)]
