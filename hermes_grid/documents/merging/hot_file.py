"""Merge two versions of MEMORY.md or USER.md."""

from __future__ import annotations

from hermes_grid.documents import hot
from hermes_grid.documents.merging.settle import Base, Merged, Moved, Side, outdated
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.documents.records import Entry, without_pin
from hermes_grid.documents.statements import Statement, statements_made
from hermes_grid.text.markup.entry_list import SEPARATOR, split_entries
from hermes_grid.text.markup.merge_markers import Sides


def merge_hot(sides: Sides, moved: Moved, demoted: set[Statement]) -> Merged:
    """`moved` is what the domains hold as retired or as `demoted`."""
    ours, theirs, base = (_notes_in(text or "") for text in sides[:3])
    vanished = [Entry(text) for text in base if text not in ours and text not in theirs]
    unexplained = [entry for entry in vanished if not statements_made([entry]) <= demoted]
    gone = outdated(
        Side([Entry(text) for text in ours if text not in theirs], set()),
        Side([Entry(text) for text in theirs if text not in ours], set()),
        moved,
        None if sides.base is None else Base(lambda entry: entry.text in base, unexplained),
    )
    left_out = {entry.text: entry for entry in gone[0] + gone[1]}
    # Git lines the § signs up, and so may take an entry that one side removed for one that both have.
    undisputed = set(ours).intersection(*map(_notes_in, sides.originals))
    for text in ours.keys() & theirs.keys() - undisputed:
        if text in base and statements_made([Entry(text)]) <= moved.statements:
            left_out[text] = Entry(text)
    pinned = {text: written for side in (theirs, ours) for text, written in side.items() if text != written}
    kept = [pinned.get(text, text) for text in ours | theirs if text not in left_out]
    pointers = _pointers_in(sides.ours) or _pointers_in(sides.theirs)
    added = theirs.keys() - ours.keys() - left_out.keys()
    return Merged(SEPARATOR.join(kept + pointers), len(added), list(left_out.values()))


def is_one_document(text: str) -> bool:
    entries = split_entries(text)
    return len(entries) == 1 and len(hot.parts_of(entries[0], is_alone=True)) > 1


def _notes_in(text: str) -> dict[str, str]:
    """Each as it is written, by its text without a pin."""
    return {without_pin(entry): entry for entry in _entries_in(text) if not is_pointer(entry)}


def _pointers_in(text: str) -> list[str]:
    return [entry for entry in _entries_in(text) if is_pointer(entry)]


def _entries_in(text: str) -> list[str]:
    """A side may begin or end with a separator."""
    return split_entries(f"\n{text}\n")
