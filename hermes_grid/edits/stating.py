"""What counts of a write, by who the writer is. All that a guest saves goes to the domain of their chat."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.filing import editable_notes, file_one, free_domain_path, take_out
from hermes_grid.errors import GridError
from hermes_grid.formats.checkpoint import checkpoint_in
from hermes_grid.formats.header_edit import new_domain_text, with_field
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Entry, Marks
from hermes_grid.recall.destination import is_private_entry
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.yaml_edit import flow_list


def as_allowed(tree: Tree, marks: Marks) -> Marks:
    """A guest or a job may add a note, but no rule for the owner's every conversation."""
    caller = tree.caller
    if caller.may_decide:
        return marks
    return marks._replace(
        kind=model.LESSON if marks.kind == model.LESSON else "",
        domain="" if caller.is_guest else marks.domain,
        source=model.GUEST if caller.is_guest and (caller.place or not caller.is_job) else model.JOB,
    )


def for_hot_entry(view: View, text: str, marks: Marks) -> Marks:
    """A private note stays so when saved again. A wrong year must not hide what was just saved."""
    tree, twins = view.tree, view.for_owner().entries_keyed(Entry(text).key)
    if any(is_private_entry(view, path, twin) and not twin.is_superseded for path, twin in twins):
        marks = marks._replace(is_private=True)
    return as_allowed(tree, marks._replace(until=marks.until if marks.until >= tree.today() else ""))


def ignored(faults: list[GridError]) -> list[Message]:
    return [Message("Saved without this: {reason}", reason=fault.reason) for fault in faults]


def home_of_guest(view: View, change: Change) -> str:
    """It is made on first use. With no chat, there is only the owner's inbox."""
    place = view.caller.place
    if view.tree.settings.are_owners_unreadable:  # the owner's note must not become a guest's
        raise GridError(
            "nothing was saved: the settings cannot be read, so no owner is known. Tell the user to mend "
            "grid.yaml or config.yaml."
        )
    if not place:
        return places.INBOX
    if file := view.for_owner().domain_of_place(place):
        return file.path
    path = free_domain_path(view.tree, f"chat {place}")
    if change.read(path) is None:
        title = view.tree.say("Chat {place}", place=place)
        change.write(path, with_field(new_domain_text(title), "places", flow_list([place])))
    return path


def file_for_guest(view: View, change: Change, entry: Entry) -> None:
    path = home_of_guest(view, change)
    section = model.HISTORY if path == places.INBOX else entry.section  # or it would open the owner's work
    file_one(change, path, entry._replace(section=section, marks=as_allowed(view.tree, entry.marks)))
    change.note("Saved in {path}.", path=path)


def close_for_guest(view: View, change: Change) -> bool:
    """A chat has one open checkpoint. False if it had none."""
    if (file := view.domain_of_place(view.caller.place)) is None:
        return False
    entries = (entry for entry in editable_notes(change, file.path).entries if entry.section == model.OPEN)
    own = [(e, c) for e in entries if e.marks.source == model.GUEST and (c := checkpoint_in(e.text))]
    take_out(change, file.path, [entry for entry, _ in own])
    for entry, checkpoint in own:
        file_one(change, file.path, entry._replace(section=model.HISTORY, date=checkpoint.date))
    return bool(own)
