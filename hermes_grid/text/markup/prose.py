"""Edit the prose of a markdown text, and leave its code blocks and web addresses as they are."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark", {"html": False})
_SPAN_OR_ADDRESS = re.compile(
    r"(?P<ticks>`+)(?P<code>[^\n]+?)(?P=ticks)|\b[a-z][a-z+]{1,15}://[!-'*-;=?-~]+", re.ASCII
)


def with_prose_edited(text: str, edit: Callable[[str], str], is_link: Callable[[str], bool]) -> str:
    """People also put a path between backticks. `is_link` tells such a span from code."""
    blocks = (token.map for token in _PARSER.parse(text) if token.type in ("fence", "code_block"))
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
