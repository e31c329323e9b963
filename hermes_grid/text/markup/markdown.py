"""Cut markdown into blocks with line spans.

The index and every edit share this reader, so they always agree on what an entry is. It reads by
line because a full parser is too slow for a whole tree, and because pasted text is not valid markdown.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

HEADING, ITEM, PARAGRAPH, ROW, CODE, RULE = "heading", "item", "paragraph", "row", "code", "rule"

_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[\u3400-\u9fff]))(.*)")
_ITEM = re.compile(r"(\s{0,3})(?:[-*+•]|\d{1,3}[.)])(?:\s|$)")
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_RULE = re.compile(r"([-*_=])\1{2,}\s*$|§\s*$")
_TABLE_DIVIDER = re.compile(r"[\s|:-]*$")
_CELL = re.compile(r"((?:\\.|\[\[[^\]\n]{0,200}\]\]|[^|])*+)\|")


class Block:
    __slots__ = ("end", "kind", "level", "start", "text")

    def __init__(self, kind: str, start: int, end: int, text: str, level: int = 0) -> None:
        self.kind = kind
        self.start = start  # lines count from 0, and `end` is past the last
        self.end = end
        self.text = text
        self.level = level  # of a heading; 1 for the header row of a table


def read_blocks(
    lines: list[str], start: int = 0, bare_heading: Callable[[str], int] = lambda line: 0
) -> Iterator[Block]:
    """`bare_heading` gives the level of a line that is a heading without its # marks, else 0."""
    reader = _Reader(lines, bare_heading)
    while start < len(lines):
        line = lines[start]
        if line[:2] == "- " and "\n".join(lines[start + 1 : start + 3]).startswith(("- ", "\n#")):
            yield Block(ITEM, start, start + 1, line[2:].strip())  # by far the commonest case
            start += 1
        elif line.strip():
            block = reader.block_at(start)
            start = block.end
            yield block
        else:
            start += 1


def item_marker(line: str) -> str:
    """What opens a list item, with its indent and the space after it. Empty for any other line."""
    found = _ITEM.match(line)
    return found[0] if found else ""


def cells(row: str) -> list[str]:
    """The cells of a table row. The bar in [[target|alias]] does not end one."""
    inner = row.strip().removeprefix("|")
    is_simple = "\\" not in inner and "[[" not in inner
    found = (
        inner.split("|")
        if is_simple
        else [re.sub(r"\\([|\\])", r"\1", cell) for cell in _CELL.findall(inner + "|")]
    )
    if len(found) > 1 and not found[-1].strip():
        found.pop()
    return [cell.replace("&lt;", "<").strip() for cell in found]


class _Reader:
    def __init__(self, lines: list[str], bare_heading: Callable[[str], int]) -> None:
        self.lines = lines
        self.bare_heading = bare_heading
        self.unclosed: set[str] = set()

    def block_at(self, at: int) -> Block:
        line = self.lines[at]
        if item := _ITEM.match(line):
            return self._item(at, item)
        if heading := _HEADING.match(line):
            return Block(
                HEADING, at, at + 1, heading[2].strip().removesuffix(f" {heading[1]}"), len(heading[1])
            )
        if _RULE.match(line):
            return Block(RULE, at, at + 1, "")
        if line.lstrip().startswith("|"):
            return self._row(at)
        if end := self._fence_end(at):
            return Block(CODE, at, end, "\n".join(self.lines[at:end]))
        if end := self._comment_end(at):
            return Block(RULE, at, end, "")
        if level := self.bare_heading(line):
            return Block(HEADING, at, at + 1, line.strip(), level)
        end = at + 1
        while end < len(self.lines) and self._continues(self.lines[end]):
            end += 1
        return Block(PARAGRAPH, at, end, "\n".join(self.lines[at:end]).strip())

    def _item(self, at: int, marker: re.Match[str]) -> Block:
        lines, depth, width = self.lines, len(marker[1]), marker.end()
        end = probe = at + 1
        while probe < len(lines):
            line = lines[probe]
            if line.strip():
                is_indented = line[: depth + 1].isspace()
                if not is_indented and not (probe == end and self._continues(line)):
                    break
                end = probe + 1
            probe += 1
        text = lines[at][width:]
        if end > at + 1:
            rest = (line[width:] if line[:width].isspace() else line.lstrip() for line in lines[at + 1 : end])
            text = "\n".join([text, *rest])
        return Block(ITEM, at, end, text.strip())

    def _row(self, at: int) -> Block:
        if _TABLE_DIVIDER.match(self.lines[at]):
            return Block(RULE, at, at + 1, "", level=1)
        following = next((line for line in self.lines[at + 1 : at + 4] if line.strip()), "")
        is_header = "|" in following and "-" in following and _TABLE_DIVIDER.match(following)
        return Block(ROW, at, at + 1, self.lines[at].strip(), level=int(bool(is_header)))

    def _fence_end(self, at: int) -> int:
        """0 for a fence that never closes, which would otherwise swallow all that is appended later."""
        opening = _FENCE.match(self.lines[at])
        fence = opening and (opening[1] or opening[2])
        if not fence or any(map(fence.startswith, self.unclosed)):
            return 0
        for number in range(at + 1, len(self.lines)):
            if self.lines[number].startswith(fence) and not self.lines[number].strip(fence[0] + " \t"):
                return number + 1
        self.unclosed.add(fence)
        return 0

    def _comment_end(self, at: int) -> int:
        if not self.lines[at].startswith("<!--"):
            return 0
        for number in range(at, len(self.lines)):
            line = self.lines[number]
            if number > at and line.startswith(("## ", "<!--")):
                break
            if "-->" in line:
                return number + 1 if line.rstrip().endswith("-->") and line.count("-->") == 1 else 0
        return 0

    def _continues(self, line: str) -> bool:
        if not line.strip() or line.lstrip().startswith(("|", "<!--")):
            return False
        opens_block = _ITEM.match(line) or _HEADING.match(line) or _RULE.match(line) or _FENCE.match(line)
        return not (opens_block or self.bare_heading(line))
