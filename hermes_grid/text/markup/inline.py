"""What needs a full markdown parser: telling links from code."""

from __future__ import annotations

from urllib.parse import unquote

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def prose_and_links(markdown: str) -> tuple[str, list[str]]:
    """The text outside code, and the targets of its markdown links."""
    prose, links = [], []
    for block in _PARSER.parse(markdown):
        for token in block.children or []:
            prose.append(token.content if token.type == "text" else " ")
            if token.type == "link_open":
                links.append(unquote(str(token.attrs["href"])))
    return "".join(prose), links
