"""The one function that corrects or forgets a note, for every front end, for Hermes' tool and for tidying."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, file_one, note_filed, rewrite, take_out
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.hot.file import hot_file_at, take_out_hot
from hermes_grid.actions.hot.saving import add_entry, replace_in_place
from hermes_grid.actions.revising.choose import Found
from hermes_grid.actions.revising.followers import retire_echoes, retire_versions, settle_versions
from hermes_grid.actions.revising.report import quoted, whole_text
from hermes_grid.actions.revising.revision import HOST, PLAN, Revision
from hermes_grid.actions.revising.soul import edit_in_soul
from hermes_grid.actions.revising.successor import successor
from hermes_grid.documents import hot, records
from hermes_grid.documents.lasting import is_rule_or_limit
from hermes_grid.documents.records import Entry, Placed, without_pin
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.outcome import AMENDED, DEMOTED, EARLIER_VERSION, RETIRED, Revised
from hermes_grid.recall.destination import Destinations
from hermes_grid.store import places
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.signs.threats import INJECTION, find_threat


class RefusedError(GridError):
    """Nothing was edited, so the rest of the change can go on."""


class NeedsOwnerError(RefusedError):
    """The owner may still say yes."""


def revise(view: View, change: Change, found: Found, revision: Revision) -> Placed | None:
    """Gives what now stands in the place of the note. A refusal comes before any edit."""
    _require_leave(view, found, revision)
    tree, path, old = view.tree, found.path, found.entry
    if path in tree.layout.entry_files:
        old = hot_file_at(change, path).leaving(old)
    new = revision.new and successor(view, path, old, revision.new, revision)
    _report(change, old, revision.fate, new)
    if old.is_superseded:  # an earlier version
        settle_versions(view, change, found.copies)
        return None
    _exchange(view, change, found, new, revision)
    if revision.fate != AMENDED:
        _keep(view, change, found, _as_kept(tree, old, revision.fate, new))
    if view.caller.is_guest:  # the rest concerns the owner's notes
        return new
    if revision.fate == RETIRED:
        retire_versions(view, change, old, new and new[1])
    if revision.fate != DEMOTED:
        retire_echoes(view, change, old)
    if {old.section, new and new[1].section} & {records.RULES, records.LINKS}:
        sync_blocks(view, change, only_existing=True)
    return new


def not_ours_to_edit(tree: Tree, path: str, entry: Entry) -> GridError:
    return GridError(
        "the text is in this file, which hermes-grid does not edit. Take it out in an editor.", line=entry.line
    ).at(tree.absolute(path))


def _require_leave(view: View, found: Found, revision: Revision) -> None:
    tree, is_guests_own = view.tree, _is_guests_own(view, found)
    if not (tree.caller.may_decide or is_guests_own or revision.asker == HOST):
        raise GridError("only the owner may correct or forget that note. Save the new fact without `replaces`.")
    if found.path == places.SOUL and tree.is_for_agent:
        raise not_ours_to_edit(tree, found.path, found.entry)
    if revision.new and revision.new.marks.is_hearsay and not (revision.asker == HOST or is_guests_own):
        raise RefusedError("a note from a guest or a job corrects no other.")
    old, new = found.entry, revision.new if revision.fate == AMENDED else None
    name = old.id
    if new and old.marks.is_hearsay and not is_guests_own:  # one note cannot have two sources
        text = quoted(tree, old)
        raise RefusedError(
            "note {name} is a guest's or a job's, so it can only be replaced whole, by that id:\n{text}",
            name=name,
            text=text,
        )
    if new and (words := find_threat(f"{old.in_full}\n{new.in_full}", INJECTION)):
        raise RefusedError(
            '"{words}" reads like an attack, so neither text would load. Reword it, or replace {name} whole.',
            words=words,
            name=name,
        )
    if revision.asker == PLAN and (is_rule_or_limit(old) or (new and is_rule_or_limit(new))):
        raise NeedsOwnerError("it is a rule or a safety limit.")


def _is_guests_own(view: View, found: Found) -> bool:
    """Whether a guest is asking about what guests have saved in this chat."""
    here = view.domain_of_place(view.caller.place) if view.caller.is_guest else None
    notes = [(found.path, found.entry), *found.copies]
    return all(here and path == here.path and note.marks.source == records.GUEST for path, note in notes)


def _report(change: Change, old: Entry, fate: str, new: Placed | None) -> None:
    tree = change.tree
    now = (new[1].id, whole_text(tree, new[1])) if new else ()
    change.revised.append(Revised(old.name, whole_text(tree, old), fate, *now))
    change.note(change.revised[-1].message)


def _exchange(view: View, change: Change, found: Found, new: Placed | None, revision: Revision) -> None:
    """Take the old text out, and put the new one in."""
    entry_files, is_amended = view.tree.layout.entry_files, revision.fate == AMENDED
    # A second line would break a table or follow a fence.
    may_grow = is_amended and not found.entry.text.startswith(("|", "```", "~~~"))
    is_unmoved = (
        new is not None and new[0] == found.path and (new[0] in entry_files or _stays(found.entry, new[1]))
    )
    is_in_place = revision.keeps_place or (may_grow and is_unmoved)
    leaving = [copy for copy in found.copies if not (is_in_place and copy[0] == found.path)]
    for path, entries in by_file([*leaving, *(revision.saved_in if is_amended else ())]).items():
        if path in entry_files:
            take_out_hot(change, path, entries)
        elif path == places.SOUL:
            edit_in_soul(change, entries[0], "")
        else:
            take_out(change, path, entries)
    if new and is_in_place:
        _rewrite(view, change, found, new[1])
    elif new and (is_amended or not revision.saved_in):
        _save(view, change, *new)


def _stays(old: Entry, new: Entry) -> bool:
    return (old.section, old.is_from_user_file) == (new.section, new.is_from_user_file)


def _save(view: View, change: Change, path: str, entry: Entry) -> None:
    if path in view.tree.layout.entry_files:
        add_entry(view, hot_file_at(change, path), entry)
        return
    entry = entry.under(records.HISTORY) if entry.section == records.OTHER else entry
    file_one(change, path, entry)
    note_filed(change, path, entry)


def _rewrite(view: View, change: Change, found: Found, new: Entry) -> None:
    if found.path in view.tree.layout.entry_files:
        replace_in_place(view, hot_file_at(change, found.path), found.entry, new)
    elif found.path == places.SOUL:
        edit_in_soul(change, found.entry, new.text)
    else:
        rewrite(change, found.path, {entry: new for path, entry in found.copies if path == found.path})


def _as_kept(tree: Tree, old: Entry, fate: str, new: Placed | None) -> Entry:
    if fate == DEMOTED:
        return old._replace(text=without_pin(old.text), section=records.DEMOTED)
    old = old.marked("private") if new and new[1].marks.is_private else old  # it says much the same
    return old.retired(tree.today(), hot.keys_of(new[1]) if new and fate == EARLIER_VERSION else ())


def _keep(view: View, change: Change, found: Found, entry: Entry) -> None:
    """In each file that had it. The model receives the hot files whole, so their text is kept elsewhere."""
    hot_files = (*view.tree.layout.entry_files, places.SOUL)
    cold = [path for path in dict.fromkeys([found.path, *by_file(found.copies)]) if path not in hot_files]
    for path, kept in [(path, entry) for path in cold] or [Destinations(view).of(entry)]:
        file_one(change, path, kept)
        section = records.heading_of(kept.section, view.tree.settings.language)
        change.note("The old text is kept under {section} in {path}.", section=section, path=path)
