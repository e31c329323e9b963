"""The one function that corrects or forgets a note, for every front end, for Hermes' tool and for tidying."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.choose import Found, quoted, whole_text
from hermes_grid.edits.filing import by_file, editable_notes, file_one, note_filed, rewrite, take_out
from hermes_grid.edits.hot_file import hot_file_at, take_out_hot
from hermes_grid.edits.hot_saving import add_entry, replace_in_place
from hermes_grid.edits.successor import HOST, PLAN, Revision, successor
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.guess.lasting import is_rule_or_limit, limits_in
from hermes_grid.guess.restating import is_echo, restates, statements_of
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Entry, Placed
from hermes_grid.outcome import AMENDED, DEMOTED, RETIRED, Revised
from hermes_grid.recall.destination import Destinations
from hermes_grid.recall.versions import is_among, limits_left_behind, versions_before
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.diff import cut_lines
from hermes_grid.text.markdown import item_marker
from hermes_grid.text.plain import one_line
from hermes_grid.text.sameness import CORRECTED, SAID, is_distilled
from hermes_grid.text.terms import all_terms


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
    is_final = _is_final(view, found, revision.fate, new)
    if any(twin.is_superseded and twin.marks.is_final for _, twin in view.for_owner().entries_keyed(old.key)):
        old = old.with_marks(is_again=not old.is_superseded)  # a hot entry has had no filing to say so
    if new and revision.fate == AMENDED:
        new = new[0], new[1].with_marks(is_final=is_final, is_again=old.marks.is_again)
    _report(change, old, revision.fate, new)
    if old.is_superseded:  # an earlier version
        settle_versions(view, change, found.copies)
        return None
    _exchange(view, change, found, new, revision)
    if revision.fate != AMENDED:
        _keep(view, change, found, _as_kept(tree, old, revision.fate, new).with_marks(is_final=is_final))
    if is_final:
        change.final_keys.add(old.key)
    if view.caller.is_guest:  # the rest concerns the owner's notes
        return new
    if revision.fate == RETIRED:
        retire_versions(view, change, old, new and new[1])
    if revision.fate != DEMOTED:
        retire_echoes(view, change, old)
    if {old.section, new and new[1].section} & {model.RULES, model.LINKS}:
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


def _is_final(view: View, found: Found, fate: str, new: Placed | None) -> bool:
    """Whether the old words now stand nowhere as they were. Another domain may keep them as its own note."""
    key = found.entry.key
    if fate == DEMOTED or view.caller.is_guest or (new and fate != AMENDED and new[1].key == key):
        return False
    owners = view.for_owner()
    owners.refresh_pages()
    live = [twin for _, twin in owners.entries_keyed(key) if not twin.is_superseded]
    return len(live) <= len(found.copies) and not owners.is_archived(key)


def _is_guests_own(view: View, found: Found) -> bool:
    """Whether a guest is asking about what guests have saved in this chat."""
    here = view.domain_of_place(view.caller.place) if view.caller.is_guest else None
    notes = [(found.path, found.entry), *found.copies]
    return all(here and path == here.path and note.marks.source == model.GUEST for path, note in notes)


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
    entry = entry.in_our_section()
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
        return old.demoted()
    old = old.marked("private") if new and new[1].marks.is_private else old  # it says much the same
    kept = old.retired(tree.today(), hot.keys_of(new[1]) if new else ())
    return kept.with_marks(is_settled=True, kind="") if new and fate == RETIRED else kept


def _keep(view: View, change: Change, found: Found, entry: Entry) -> None:
    """In each file that had it. The model receives the hot files whole, so their text is kept elsewhere."""
    hot_files = (*view.tree.layout.entry_files, places.SOUL)
    cold = [path for path in dict.fromkeys([found.path, *by_file(found.copies)]) if path not in hot_files]
    for path, kept in [(path, entry) for path in cold] or [Destinations(view).of(entry)]:
        file_one(change, path, kept)
        change.note("The old text is kept in {path}.", path=path)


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


def edit_in_soul(change: Change, entry: Entry, text: str) -> None:
    lines = (change.read(places.SOUL) or "").split("\n")
    if entry.text.partition("\n")[0] not in "".join(lines[entry.start : entry.start + 1]):
        raise GridError("SOUL.md was edited just now. Run the command again.")
    if text:
        lines[entry.start : entry.end] = [item_marker(lines[entry.start]) + one_line(text)]
    change.write(places.SOUL, cut_lines("\n".join(lines), [] if text else [(entry.start, entry.end)]))
