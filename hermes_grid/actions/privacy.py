"""Make notes private after they were saved."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, file_one, rewrite
from hermes_grid.actions.domains.edit import apply_edit, is_about
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import take_out_hot
from hermes_grid.actions.hot.pointer import unname_in_pointers
from hermes_grid.actions.revising.choose import editable_entries, has_id, listing, nothing_holds
from hermes_grid.documents import records
from hermes_grid.documents.checkpoint import checkpoint_in
from hermes_grid.documents.manifest import DomainEdit
from hermes_grid.documents.records import Entry, Placed, without_pin
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import Destinations
from hermes_grid.recall.versions import versions_before
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.words.sameness import loosely
from hermes_grid.text.words.whole import holds_whole


def make_private(view: View, words: str) -> Outcome:
    """Every note that says the words, and the domain that they name. One too many does no harm."""
    words = checked_text(words)
    with editing(view, "private") as change:
        owners = view.for_owner()
        owners.refresh_pages()
        domain, found = owners.subject_named(words), _saying(owners, words)
        if domain and domain.path != places.INBOX:
            apply_edit(change, domain, DomainEdit(private=True))
            unfiled = [*editable_entries(owners), *((places.INBOX, e) for e in owners.entries_of(places.INBOX))]
            found += [pair for pair in unfiled if is_about(pair[1], domain) and pair not in found]
            change.note('The domain "{words}" is now private.', words=words)
        elif not found:
            raise nothing_holds(words)
        hot = [pair for pair in found if pair[0] in view.tree.layout.entry_files]
        cold = [pair for pair in found if pair not in hot]
        for path, entries in by_file(cold).items():
            rewrite(change, path, {entry: entry.marked("private") for entry in entries})
        for path, entries in by_file(hot).items():
            for entry in take_out_hot(change, path, entries):
                _set_aside(owners, change, entry.marked("private"))
        unname_in_pointers(change, "\n".join([words, *(entry.in_full for _, entry in found)]))
        sync_blocks(view, change, only_existing=True)
        _report(view, change, words, found)
    return outcome(change)


def _saying(view: View, words: str) -> list[Placed]:
    """Retired ones too, and the earlier versions of each."""
    notes = editable_entries(view, kinds.DOMAIN, kinds.PAGE, with_retired=True)
    skipped, wanted = {places.STARTER, *view.problems()}, loosely(words)
    notes = [pair for pair in notes if pair[0] not in skipped]
    found = [pair for pair in notes if has_id(*pair, words) or wanted in loosely(pair[1].in_full)]
    found = [pair for pair in found if holds_whole(pair[1].in_full, words)] or found
    return list(dict.fromkeys(found + [older for _, entry in found for older in versions_before(view, entry)]))


def _set_aside(view: View, change: Change, entry: Entry) -> None:
    if checkpoint_in(entry.text):
        file_one(change, places.INBOX, entry.under(records.OPEN))
    else:
        cold = entry._replace(text=without_pin(entry.text), section=records.DEMOTED)
        file_one(change, *Destinations(view).of(cold))


def _report(view: View, change: Change, words: str, found: list[Placed]) -> None:
    """A group is not shown the text, or how many notes there are."""
    live = [pair for pair in found if not pair[1].is_superseded] or found
    if live and view.caller.is_alone:
        listed = listing(view.tree, live)
        change.note(
            "Now private, for you alone: {notes}.{listed}",
            notes=Count(len(live), "note", "notes"),
            listed=listed,
        )
        if any(path in view.tree.layout.entry_files for path, _ in live):
            change.note("What was in a hot file has left it.")
    elif live:
        change.note("That is now private, for you alone.")
    if words.casefold() in (change.read(places.SOUL) or "").casefold() and view.caller.is_alone:
        change.note(
            "SOUL.md still has those words. If they are a domain's keyword, make that domain private too."
        )
    change.note("A conversation that already holds it keeps it, so start a new one there with /new.")
