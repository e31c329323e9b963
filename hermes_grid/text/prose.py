"""What needs a full markdown parser: telling prose and links from code."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby
from urllib.parse import unquote

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])

_BLOCK_PARSER = MarkdownIt("commonmark", {"html": False})
_SPAN_OR_ADDRESS = re.compile(
    r"(?P<ticks>`+)(?P<code>[^\n]+?)(?P=ticks)|\b[a-z][a-z+]{1,15}://[!-'*-;=?-~]+", re.ASCII
)


def prose_and_links(markdown: str) -> tuple[str, list[str]]:
    """The text outside code, and the targets of its markdown links."""
    prose, links = [], []
    for block in _PARSER.parse(markdown):
        for token in block.children or []:
            prose.append(token.content if token.type == "text" else " ")
            if token.type == "link_open":
                links.append(unquote(str(token.attrs["href"])))
    return "".join(prose), links


def with_prose_edited(text: str, edit: Callable[[str], str], is_link: Callable[[str], bool]) -> str:
    """People also put a path between backticks. `is_link` tells such a span from code."""
    blocks = (token.map for token in _BLOCK_PARSER.parse(text) if token.type in ("fence", "code_block"))
    in_code = {number for span in blocks if span for number in range(*span)}
    runs = groupby(enumerate(text.split("\n")), key=lambda line: line[0] in in_code)
    pieces = (("\n".join(line for _, line in lines), is_code) for is_code, lines in runs)
    return "\n".join(piece if is_code else _edited(piece, edit, is_link) for piece, is_code in pieces)


def _edited(prose: str, edit: Callable[[str], str], is_link: Callable[[str], bool]) -> str:
    pieces, start = [], 0
    for found in _SPAN_OR_ADDRESS.finditer(prose):
        if not (found["code"] and is_link(found["code"])):
            pieces += [edit(prose[start : found.start()]), found[0]]
            start = found.end()
    return "".join([*pieces, edit(prose[start:])])
