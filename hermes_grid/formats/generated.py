"""A generated block between markers. The closing marker carries a checksum of what we wrote."""

from __future__ import annotations

import re
import zlib
from itertools import combinations

from hermes_grid import places
from hermes_grid.errors import GridError

TRIGGERS, DOMAINS = "triggers", "domains"
NO_BLOCK = "<!-- hermes-grid:off -->"  # in SOUL.md, where `uninstall` took the block out
BLOCKS = {places.INDEX: DOMAINS, places.SOUL: TRIGGERS}
_MARKER = re.compile(r"\s*<!--\s*hermes-grid:(begin|end)\s+(\w+)(?:\s+sum=([0-9a-f]{8}))?\s*-->\s*")
_MOST_GUESSES = 40


class GeneratedBlock:
    """The text around a block, and the block itself if there is one."""

    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.lines = text.split("\n")
        found = ((n, _MARKER.fullmatch(line)) for n, line in enumerate(self.lines) if "hermes-grid:" in line)
        markers = [(number, marker) for number, marker in found if marker and marker[2] == name]
        self.exists = bool(markers)
        if markers and [marker[1] for _, marker in markers] != ["begin", "end"]:
            raise GridError(
                "the hermes-grid:begin and hermes-grid:end markers do not form one pair. Delete the "
                "generated block with its markers, then run `{command[sync]}`.",
                line=markers[-1][0] + 1,
            )
        self.start = markers[0][0] if markers else len(self.lines)
        self.end = markers[1][0] + 1 if markers else len(self.lines)
        self.checksum = markers[1][1][3] if markers else None

    @property
    def outside(self) -> str:
        """The user's text, with the block blanked so that line numbers hold."""
        return "\n".join([*self.lines[: self.start], *[""] * (self.end - self.start), *self.lines[self.end :]])

    @property
    def inside(self) -> list[str]:
        return self.lines[self.start + 1 : self.end - 1]

    def filled(self, content: list[str]) -> str:
        """The whole text with this content in the block, and hand-added lines moved to just below it."""
        closing = f"<!-- hermes-grid:end {self.name} sum={_sum(content):08x} -->"
        block = [f"<!-- hermes-grid:begin {self.name} -->", *content, closing]
        if self.checksum == f"{_sum(content):08x}" and list(map(_essence, self.inside)) == list(
            map(_essence, content)
        ):
            return "\n".join(self.lines)
        if self.exists:
            rescued = self._added_by_hand(content)
            below = ["", *rescued] if rescued else []
            return "\n".join([*self.lines[: self.start], *block, *below, *self.lines[self.end :]])
        text = "\n".join(self.lines)
        gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
        return text + gap + "\n".join(block) + "\n"

    def replaced_by(self, line: str, content: list[str]) -> str:
        """The whole text with a line in place of the block. `content` tells what was added to that by hand."""
        return "\n".join(
            [*self.lines[: self.start], line, *self._added_by_hand(content), *self.lines[self.end :]]
        )

    def with_block_of(self, other: GeneratedBlock) -> str:
        """This text with the other's block in place of its own."""
        return "\n".join(
            [*self.lines[: self.start], *other.lines[other.start : other.end], *self.lines[self.end :]]
        )

    def _added_by_hand(self, content: list[str]) -> list[str]:
        excess = (_sum(self.inside) - int(self.checksum or "0", 16)) % 2**32
        if not excess:
            return []
        expected = set(map(_essence, content))
        strangers = [n for n, line in enumerate(self.inside) if line.strip() and _essence(line) not in expected]
        # The checksum is a sum over lines, so it can tell added lines from ones that are merely out of date.
        sizes = range(1, 4) if len(strangers) <= _MOST_GUESSES else range(1, 2)
        guesses = (guess for size in sizes for guess in combinations(strangers, size))
        added = next((g for g in guesses if _sum([self.inside[n] for n in g]) == excess), strangers)
        return self._with_headings(set(added))

    def _with_headings(self, numbers: set[int]) -> list[str]:
        """A line of the index means nothing without the name of its domain."""
        lines, heading = [], ""
        for number, line in enumerate(self.inside):
            is_heading = self.name == DOMAINS and line.startswith("#")
            if number in numbers:
                lines += [heading, line] if heading and not is_heading else [line]
                heading = ""
            elif is_heading:
                heading = line
        return lines


def _essence(line: str) -> str:
    """Editors re-align tables and trim spaces; that is no edit."""
    return re.sub("-{3,}", "---", "".join(line.split()))


def _sum(lines: list[str]) -> int:
    return sum(zlib.crc32(_essence(line).encode()) for line in lines) % 2**32
