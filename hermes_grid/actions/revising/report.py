"""Show the caller a whole note, less what must not be repeated."""

from __future__ import annotations

import re
from textwrap import indent

from hermes_grid.documents.masking import masked_text
from hermes_grid.documents.records import Entry
from hermes_grid.store.tree import Tree
from hermes_grid.text.signs.credentials import masked

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a terminal would obey these


def whole_text(tree: Tree, entry: Entry) -> str:
    if entry.is_suspect and tree.is_for_agent:
        return tree.say("(withheld: it reads like an attack)")
    entry = entry.shown() if tree.is_for_agent else entry
    text = f"{masked(entry.topic)}: {masked_text(entry)}" if entry.headings else masked_text(entry)
    return _CONTROL.sub("", text)


def quoted(tree: Tree, entry: Entry, *, longest: int | None = None) -> str:
    text = whole_text(tree, entry)
    if longest and len(text) > longest:
        text = tree.say("(a note of {number:,} characters)", number=len(text))
    return indent(text, "  ")
