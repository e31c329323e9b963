"""Move a note to another domain, or into a repository's."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.choose import find_note
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import file_one, require_no_twin, take_out
from hermes_grid.edits.hot_file import take_out_hot
from hermes_grid.edits.remember import named_domain
from hermes_grid.edits.repositories import home_of_repository, repository_at
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.formats.masking import masked_text
from hermes_grid.index.view import View
from hermes_grid.model import Entry, without_pin
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import is_private_entry, is_private_file, private_home
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview


def move(view: View, words: str, domain: str, folder: str) -> Outcome:
    """To the domain, or else to the repository that has the folder."""
    with editing(view, "move") as change:
        found = find_note(view, checked_text(words))
        path = named_domain(view, domain) if domain else home_of_repository(view, change, repository_at(folder))
        for source, entry in found.copies:
            move_entry(view, change, source, entry, path)
        sync_blocks(view, change, only_existing=True)
    return outcome(change)


def move_entry(
    view: View, change: Change, source: str, entry: Entry, path: str, *, is_unpinned: bool = False
) -> Entry:
    """It stays as private as it was. Gives it as it now stands."""
    if is_hot := source in view.tree.layout.entry_files:
        moved = take_out_hot(change, source, [entry])[0].demoted()
        if is_unpinned:
            moved = moved.under(model.HISTORY)
    else:
        take_out(change, source, [entry])
        moved = entry.out_of_inbox() if source == places.INBOX or entry.section == model.OTHER else entry
    is_private = is_private_entry(view, source, entry) or (is_hot and private_home(view, entry))
    if is_private and not is_private_file(view, path):
        moved = moved.marked("private")
    if (target := view.file_at(path)) and target.has_guests:  # a person has chosen it
        moved = moved.marked(without=["unshared"])
    moved = moved.marked("moved")
    require_no_twin(change, path, [moved])
    file_one(change, path, moved)
    change.note("Moved to {path}: {entry}", path=path, entry=preview(without_pin(masked_text(entry))))
    return moved
