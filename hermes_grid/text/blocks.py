"""The top-level blocks of a text as markdown-it reads them, with a list in items and a table in rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

HEADING, PARAGRAPH, ITEM, ROW, CODE, RULE = "heading", "paragraph", "item", "row", "code", "rule"
_KINDS = {"heading_open": HEADING, "fence": CODE, "hr": RULE, "paragraph_open": PARAGRAPH}
_KINDS["blockquote_open"] = PARAGRAPH
_LABEL = re.compile(r"[^\sa-z].*[:：][*_]*|\*\*[^*]+\*\*")


class Block(NamedTuple):
    kind: str
    start: int  # lines count from 0, and `end` is past the last
    end: int
    level: int = 0  # of a heading
    head: range = range(0)  # the first lines of a row's table


def _ends_list(state: StateBlock, line: int, last: int, is_asking: bool) -> bool:
    """Markdown would add an unindented label to the item above it, and so part it from its own list."""
    text = state.src[state.bMarks[line] : state.eMarks[line]]
    return is_asking and state.blkIndent > 0 and bool(_LABEL.fullmatch(text))


# People indent text that is no code, and write "[2025-05-02]: …" where they define no link.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["code", "reference", "inline"])
_PARSER.block.ruler.before("paragraph", "label", _ends_list, {"alt": ["paragraph"]})


def blocks_of(lines: list[str]) -> Iterator[Block]:
    head = range(0)
    for token in _PARSER.parse("\n".join(lines)):
        if token.map is None:
            continue
        start, end = token.map
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        if (token.type, token.level) == ("list_item_open", 1):
            yield Block(ITEM, start, end)
        elif (token.type, token.level) == ("table_open", 0):
            head = range(start, start + 2)
            if end <= head.stop:
                yield Block(PARAGRAPH, start, end)
        elif (token.type, token.level) == ("tr_open", 2) and start not in head:
            is_row = "|" in lines[start]  # markdown takes any line below a table for one
            yield Block(ROW, start, end, head=head) if is_row else Block(PARAGRAPH, start, end)
        elif token.level == 0 and token.type in _KINDS:
            yield Block(
                _KINDS[token.type], start, end, int(token.tag[1]) if token.type == "heading_open" else 0
            )
