"""An entry with its credentials hidden, and the way back from an edit of that."""

from __future__ import annotations

from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.text.signs.credentials import MASK, masked


def masked_text(entry: Entry) -> str:
    """A heading or a table's column may be all that says it is a password."""
    lead = f"{masked(entry.topic)}: " if entry.headings else ""
    return masked(lead + entry.text).removeprefix(lead)


def unmasked(edited: str, entry: Entry) -> str:
    """Of several passwords, nothing tells which dots stand for which."""
    if MASK not in edited or MASK in entry.text:
        return edited
    before, *after = masked_text(entry).split(MASK)
    if len(after) != 1 or edited.count(MASK) != 1:
        raise GridError("The dots stand for passwords, which would be lost. Type each of them again.")
    return edited.replace(MASK, entry.text.removeprefix(before).removesuffix(after[0]))
