"""What shares the fate of a note: its earlier versions, and what `distill` kept of the user's words for it."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, editable_notes, file_one, rewrite, take_out
from hermes_grid.actions.revising.report import quoted
from hermes_grid.documents import hot
from hermes_grid.documents.lasting import limits_in
from hermes_grid.documents.records import Entry, Placed
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.recall.rank.earlier import is_among, limits_left_behind
from hermes_grid.recall.versions import versions_before
from hermes_grid.store.writer import Change
from hermes_grid.text.signs.restating import is_echo, restates, statements_of
from hermes_grid.text.words.sameness import CORRECTED, SAID, is_distilled
from hermes_grid.text.words.terms import all_terms


def retire_versions(view: View, change: Change, old: Entry, new: Entry | None) -> None:
    """But a safety limit that the note had left out is still unsettled, and passes to the new text."""
    owners = view.for_owner()
    versions = versions_before(owners, old)
    left_out = {version.entry.text for version in limits_left_behind(owners)} if versions else set()
    for path, entries in _still_there(view, change, versions).items():
        changes = {entry: entry.marked("settled") for entry in entries}
        for entry in (entry for entry in entries if entry.text in left_out):
            if new:
                changes[entry] = entry.retired(entry.marks.retired_on, hot.keys_of(new))
            else:
                text = quoted(view.tree, entry)
                change.note(
                    "An earlier version with a safety limit goes too. Save that again if it holds:\n{text}",
                    text=text,
                )
        rewrite(change, path, changes)


def settle_versions(view: View, change: Change, versions: list[Placed]) -> None:
    """With those before them that have only the same safety limits, or the next would take their place."""
    entry = versions[0][1]
    limits, same = limits_in(entry), list(versions)
    for path, older in versions_before(view.for_owner(), entry):
        if (own := limits_in(older)) and all(is_among(limit, limits) for limit in own):
            same.append((path, older))
    for path, entries in _still_there(view, change, same).items():
        rewrite(change, path, {each: each.marked("settled") for each in entries})


def retire_echoes(view: View, change: Change, old: Entry) -> None:
    """One that says more than the note stays whole, and is shown to the caller."""
    tree, statements = view.tree, statements_of(old.text, old.topic)
    alike = [
        pair for pair in _distilled(view) if pair[1].text != old.text and restates(pair[1].text, statements)
    ]
    for path, entries in _still_there(view, change, alike).items():
        for echo in entries:
            if is_echo(echo.text, statements):
                take_out(change, path, [echo])
                file_one(change, path, echo.retired(tree.today()))
                lead = Message("These words of the user's said the same, and are retired")
            else:
                lead = Message("These words of the user's say more, and still load")
            change.note("{lead} (note {id}):\n{tree}", lead=lead, id=echo.id, tree=quoted(tree, echo))


def _distilled(view: View) -> list[Placed]:
    view = view.for_owner()
    postings = (p for lead in SAID + CORRECTED for p in view.note_postings(*all_terms(lead)))
    found = view.entries_at(posting for posting in postings if posting.file.kind == kinds.DOMAIN)
    return [(posting.file.path, entry) for posting, entry in found.items() if is_distilled(entry.text)]


def _still_there(view: View, change: Change, placed: list[Placed]) -> dict[str, list[Entry]]:
    """The index does not know what this change has already moved or retired."""
    broken, present = view.for_owner().problems(), {}
    for path, entries in by_file([pair for pair in placed if pair[0] not in broken]).items():
        wanted = {(entry.text, entry.topic, entry.marks.successors, entry.is_superseded) for entry in entries}
        now = editable_notes(change, path).entries
        present[path] = [e for e in now if (e.text, e.topic, e.marks.successors, e.is_superseded) in wanted]
    return present
