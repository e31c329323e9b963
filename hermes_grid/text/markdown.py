"""Cut markdown into blocks with line spans, and a hot file into its entries.

The index and every edit share this reader, so they always agree on what an entry is. It reads by
line because a full parser is too slow for a whole tree, and because pasted text is not valid markdown.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from hermes_grid.text.merge_markers import MARKER
from hermes_grid.text.plain import as_shown

HEADING, ITEM, PARAGRAPH, ROW, CODE, RULE = "heading", "item", "paragraph", "row", "code", "rule"
LABEL, COLUMNS = "label", "columns"  # they head the list or table below them, and nothing after it

_HEADING = re.compile(r"(#{1,6})(?:\s+|(?=[\u3400-\u9fff]))(.*)")
_ITEM = re.compile(r"(\s{0,3})(?:[-*+•]|\d{1,3}[.)])(?:\s|$)")
_FENCE = re.compile(r"(`{3,})[^`]*$|(~{3,})")
_RULE = re.compile(r"([-*_=])\1{2,}\s*$|§\s*$")
_TABLE_DIVIDER = re.compile(r"[\s|:-]*$")
_LABEL = re.compile(r"(?![\s|>#<]).{1,60}[:：]|(\*\*|__)[^*_]{1,60}\1[:：]?")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*")
_LONGEST_UNDERLINED = 60
_CELL = re.compile(r"((?:\\.|\[\[[^\]\n]{0,200}\]\]|[^|])*+)\|")

WIKILINK = re.compile(r"\[\[([^\[\]|#\\\n]{1,200})((?:\\?\||#)[^\[\]\n]{0,200})?\]\]")

SEPARATOR = "\n§\n"


class Block:
    __slots__ = ("end", "kind", "labels", "level", "start", "text")

    def __init__(self, kind: str, start: int, end: int, text: str, level: int = 0) -> None:
        self.kind = kind
        self.start = start  # lines count from 0, and `end` is past the last
        self.end = end
        self.text = text
        self.level = level  # of a heading
        self.labels: tuple[str, ...] = ()  # the label of its list, and the header row of its table


def read_blocks(
    lines: list[str],
    start: int = 0,
    bare_heading: Callable[[str], int] = lambda line: 0,
    ends_item: Callable[[str], bool] = lambda line: False,
) -> Iterator[Block]:
    """`bare_heading` gives the level of a line that is a heading without its # marks, else 0."""
    label = columns = ""
    previous = Block(RULE, start, start, "")
    for block in _blocks(_Reader(lines, bare_heading, ends_item), start):
        is_parted = block.start > previous.end and previous.kind != LABEL
        if block.kind != ROW:
            columns = ""
        if block.kind in (HEADING, PARAGRAPH, RULE) or (is_parted and not columns):
            label = ""
        if block.kind == LABEL:
            label = block.text
        elif block.kind == COLUMNS:
            columns = block.text
        elif label or columns:
            block.labels = tuple(filter(None, (label, columns)))
        previous = block
        yield block


def heading_text(line: str) -> str:
    """The words of a heading, a label or a header row, without their markup."""
    if line.lstrip().startswith("|"):
        return " | ".join(cells(line))
    text = re.sub(r"^#+\s", "", line).strip().rstrip(":：")
    return re.sub(r"^(\*\*?|__)(.+?)[:：]?\1$", r"\2", text).strip()


def _blocks(reader: _Reader, start: int) -> Iterator[Block]:
    lines = reader.lines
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
    def __init__(
        self, lines: list[str], bare_heading: Callable[[str], int], ends_item: Callable[[str], bool]
    ) -> None:
        self.lines = lines
        self.bare_heading = bare_heading
        self.ends_item = ends_item
        self.unclosed: set[str] = set()

    def block_at(self, at: int) -> Block:
        line = self.lines[at]
        if item := _ITEM.match(line):
            return self._item(at, item)
        if heading := _HEADING.match(line):
            name = as_shown(heading[2]).strip().removesuffix(f" {heading[1]}")
            return Block(HEADING, at, at + 1, name, len(heading[1]))
        if _RULE.match(line):
            return Block(RULE, at, at + 1, "")
        if end := self._hidden_end(at):
            return Block(RULE, at, end, "")
        if line.lstrip().startswith("|"):
            return self._row(at)
        if end := self._fence_end(at):
            return Block(CODE, at, end, "\n".join(self.lines[at:end]))
        if end := self._comment_end(at):
            return Block(RULE, at, end, "")
        if level := self.bare_heading(line):
            return Block(HEADING, at, at + 1, line.strip(), level)
        if end := self._label_end(at):
            return Block(LABEL, at, end, heading_text(line))
        end = at + 1
        while end < len(self.lines) and self._continues(end):
            end += 1
        return Block(PARAGRAPH, at, end, "\n".join(self.lines[at:end]).strip())

    def _item(self, at: int, marker: re.Match[str]) -> Block:
        lines, depth, width = self.lines, len(marker[1]), marker.end()
        end = probe = at + 1
        while probe < len(lines) and not self.ends_item(lines[end - 1]):
            line = lines[probe]
            if line.strip():
                is_indented = line[: depth + 1].isspace()
                if not is_indented and not (probe == end and self._continues(probe)):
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
            return Block(RULE, at, at + 1, "")
        divider = self._next_filled(at + 1)
        line, below = self._line(divider), self._line(self._next_filled(divider + 1))
        is_divider = "|" in line and "-" in line and _TABLE_DIVIDER.match(line)
        if is_divider and below.lstrip().startswith("|") and not _TABLE_DIVIDER.match(below):
            return Block(COLUMNS, at, divider + 1, heading_text(self.lines[at]).strip("| "))
        return Block(ROW, at, at + 1, self.lines[at].strip())

    def _label_end(self, at: int) -> int:
        """People head a list with a line that ends in a colon, is bold or is underlined. 0 for any other."""
        line = self.lines[at].rstrip()
        is_underlined = len(line) <= _LONGEST_UNDERLINED and _UNDERLINE.fullmatch(self._line(at + 1))
        if not (is_underlined or _LABEL.fullmatch(line)) or not any(map(str.isalnum, line)):
            return 0
        end = at + 2 if is_underlined else at + 1
        first = self._next_filled(end)
        below = self._line(first)
        heads_something = below.startswith("|") or _ITEM.match(below) or (below and self._fence_end(first))
        return end if heads_something and below.strip("-*+•|: \t") else 0

    def _line(self, at: int) -> str:
        return self.lines[at] if at < len(self.lines) else ""

    def _next_filled(self, at: int) -> int:
        """Pasted text may have a blank line or two after each line."""
        return next((number for number in range(at, at + 2) if self._line(number).strip()), at + 2)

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
            if number > at and (line.startswith("## ") or "<!--" in line):
                break
            if "-->" in line:
                return number + 1 if line.rstrip().endswith("-->") and line.count("-->") == 1 else 0
        return 0

    def _hidden_end(self, at: int) -> int:
        """Of a merge marker, the old version after |||||||, or a %% comment. One never closed hides nothing."""
        line = self.lines[at]
        below = range(at + 1, len(self.lines))
        if line.startswith("%%") and line.count("%%") == 1:
            closing = next((number for number in below if "%%" in self.lines[number]), at)
            return closing + 1 if closing > at and self.lines[closing].rstrip().endswith("%%") else 0
        if line.startswith("%%"):
            return 0 if as_shown(line) else at + 1
        if not MARKER.fullmatch(line):
            return 0
        if line[0] == "|":
            return next((number for number in below if MARKER.fullmatch(self.lines[number])), at + 1)
        return at + 1

    def _continues(self, at: int) -> bool:
        line, has_ended = self.lines[at], self.lines[at - 1].rstrip().endswith("-->")
        if has_ended or not line.strip() or line.lstrip().startswith(("|", "<!--")):
            return False
        opens_block = _ITEM.match(line) or _HEADING.match(line) or _RULE.match(line) or _FENCE.match(line)
        return not (opens_block or self._hidden_end(at) or self.bare_heading(line) or self._label_end(at))


def wikilink_targets(text: str) -> list[str]:
    return [link[1].strip() for link in WIKILINK.finditer(text) if link[1].strip()]


def numbered_entries(text: str) -> Iterator[tuple[int, str]]:
    """Each entry, trimmed, with its first line counted from 0. Repeats are included."""
    line = 0
    for piece in text.split(SEPARATOR):
        if entry := piece.strip():
            yield line + piece.count("\n", 0, len(piece) - len(piece.lstrip())), entry
        line += piece.count("\n") + 2


def split_entries(text: str) -> list[str]:
    """The entries as the host counts them: each only once."""
    return list(dict.fromkeys(entry for _, entry in numbered_entries(text)))
