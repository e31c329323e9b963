"""What counts of the marks that a writer states, by who the writer is."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry, Marks
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.recall.destination import is_private_entry
from hermes_grid.store.tree import Tree


def as_allowed(tree: Tree, marks: Marks) -> Marks:
    """A guest or a job may add a note, but no rule for the owner's every conversation."""
    caller = tree.caller
    if caller.may_decide:
        return marks
    return marks._replace(
        kind=records.LESSON if marks.kind == records.LESSON else "",
        domain="" if caller.is_guest else marks.domain,
        source=records.GUEST if caller.is_guest and (caller.place or not caller.is_job) else records.JOB,
    )


def for_hot_entry(view: View, text: str, marks: Marks) -> Marks:
    """A private note stays so when saved again. A wrong year must not hide what was just saved."""
    tree, twins = view.tree, view.for_owner().entries_keyed(Entry(text).key)
    if any(is_private_entry(view, path, twin) and not twin.is_superseded for path, twin in twins):
        marks = marks._replace(is_private=True)
    return as_allowed(tree, marks._replace(until=marks.until if marks.until >= tree.today() else ""))


def ignored(faults: list[GridError]) -> list[Message]:
    return [Message("Saved without this: {reason}", reason=fault.reason) for fault in faults]
