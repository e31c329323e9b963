"""The owner's last word on what a note is, and who sees it. No tool of the agent offers it."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.choose import (
    Found,
    NoMatchError,
    choose_entry,
    editable_entries,
    find_note,
    has_id,
    listing,
    nothing_holds,
    quoted,
)
from hermes_grid.edits.demote import unname_in_pointers
from hermes_grid.edits.domains import apply_edit, is_about
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import by_file, file_one, rewrite, take_out
from hermes_grid.edits.hot_file import hot_file_at, keep_marks, take_out_hot
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import checkpoint_in
from hermes_grid.formats.manifest import DomainEdit
from hermes_grid.formats.masking import glimpse
from hermes_grid.guess import threats
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message, verbatim
from hermes_grid.model import Entry, Placed
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import Destinations, is_repositorys_file
from hermes_grid.recall.note_list import is_held_back
from hermes_grid.recall.versions import versions_before
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import is_amended
from hermes_grid.text.plain import preview
from hermes_grid.text.sameness import holds_whole, loosely

_MOST_LISTED = 20
_MEANINGS = {
    model.SAFETY: Message("a safety limit, and opens every conversation"),
    model.RULE: Message("a rule, and opens every conversation"),
    model.FACT: Message("a plain fact, and comes only when it fits a message"),
}
_REPOSITORYS_RULE = Message("a rule, and opens all work in its repository")
_CHINESE_KINDS = {"安全": model.SAFETY, "禁忌": model.SAFETY, "规则": model.RULE, "事实": model.FACT}


def mark(view: View, words: str, kind: str) -> Outcome:
    kind = _CHINESE_KINDS.get(kind, kind.lower())
    if kind not in _MEANINGS:
        raise GridError(
            "'{kind}' is no kind. Give fact, rule or safety, and then the note's words or id.",
            kind=preview(kind),
        )
    with editing(view, "mark") as change:
        found = find_note(view, checked_text(words))
        for path, entry in dict(found.copies).items():
            save_verdict(change, path, entry, as_kind(entry, kind))
        text = quoted(view.tree, found.entry)
        is_local_rule = kind == model.RULE and is_repositorys_file(view, found.path)
        meaning = _REPOSITORYS_RULE if is_local_rule else _MEANINGS[kind]
        change.note("Note {id} is now {meaning}:\n{text}", id=found.entry.id, meaning=meaning, text=text)
        if found.entry.section == model.RULES:
            sync_blocks(view, change, only_existing=True)
    return outcome(change)


def as_kind(entry: Entry, kind: str) -> Entry:
    """The owner vouches for what they make a rule, and ends every guess about what they call a fact."""
    if kind == model.FACT:
        plain = entry.with_marks(kind=kind, is_harmless=True)
        return plain.under(model.HISTORY) if entry.section == model.RULES else plain
    source = "" if entry.marks.is_hearsay else entry.marks.source
    return entry.with_marks(kind=kind, source=source, origin="", is_harmless=False)


def objection_to(tree: Tree, entry: Entry) -> str:
    """The words for which a note is held back."""
    if entry.is_suspect:
        return threats.find_threat(entry.all_that_is_sent, threats.INJECTION)
    if entry.marks.is_released or not tree.layout.strict_files:
        return ""
    # The plugin has Hermes scan what it sends, and as strictly as a hot file if it came from one.
    level = threats.MEMORY if entry.section == model.DEMOTED else threats.INJECTION
    return tree.layout.objection(entry.in_full, level)


def list_held_back(view: View) -> Outcome:
    tree, held = view.tree, _held_back(view)
    lines = [verbatim(f"{entry.id}  {path}\n{quoted(tree, entry)}") for path, entry in held[:_MOST_LISTED]]
    advice = Message(
        "Held back, since they read like attacks on the agent: {number}. If you trust one, "
        "`{command[release]} ID` lets it load.",
        number=len(held),
    )
    nothing = Message("No note is held back.")
    return Outcome([*lines, advice] if held else [nothing], tree.voice)


def release(view: View, words: str) -> Outcome:
    words = checked_text(words)
    with editing(view, "release") as change:
        try:
            found = Found.among(view.tree, choose_entry(view.tree, words, _held_back(view)))
        except NoMatchError:
            raise GridError(
                'no note with "{words}" is held back. `{command[release]}` lists those that are.',
                words=glimpse(words),
            ) from None
        if places.is_linked(found.path):
            raise GridError(
                "hermes-grid does not edit a linked note. Reword it there, and it will load.",
                line=found.entry.line,
            ).at(found.path)
        for path, entry in dict(found.copies).items():
            save_verdict(change, path, entry, entry.marked("released"))
        name, text = found.entry.id, quoted(view.tree, found.entry)
        change.note("Note {name} now loads like any other:\n{text}", name=name, text=text)
    return outcome(change)


def _held_back(view: View) -> list[Placed]:
    view.refresh_pages()
    linked = [pair for pair in view.all_entries(kinds.LINKED) if is_held_back(*pair)]
    return linked + [
        pair for pair in editable_entries(view, kinds.DOMAIN, kinds.PAGE) if objection_to(view.tree, pair[1])
    ]


def save_verdict(change: Change, path: str, old: Entry, new: Entry) -> None:
    if path in change.tree.layout.entry_files:
        keep_marks(change, hot.under_topic(old), new.marks, hot_file_at(change, path).leaving(old).date)
    elif new.section == old.section:
        rewrite(change, path, {old: new})
    else:
        take_out(change, path, [old])
        file_one(change, path, new)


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
            change.note('The subject "{words}" is now private.', words=words)
        elif not found:
            raise nothing_holds(words)
        close_notes(owners, change, found)
        unname_in_pointers(change, "\n".join([words, *(entry.in_full for _, entry in found)]))
        sync_blocks(view, change, only_existing=True)
        _report(view, change, words, found)
    return outcome(change)


def close_notes(view: View, change: Change, notes: list[Placed]) -> None:
    """A private note cannot stay in a hot file."""
    for path, entries in by_file(notes).items():
        if path not in view.tree.layout.entry_files:
            rewrite(change, path, {entry: _closed(entry) for entry in entries})
            continue
        for entry in take_out_hot(change, path, entries):
            _set_aside(view, change, _closed(entry))


def _closed(entry: Entry) -> Entry:
    """On a retired or amended note, `final` would speak of that decision too."""
    is_plain = not (entry.is_superseded or is_amended(entry.text))
    return entry.marked("private", "final") if is_plain else entry.marked("private")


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
        file_one(change, places.INBOX, entry.under(model.OPEN))
    else:
        file_one(change, *Destinations(view).of(entry.demoted()))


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
            change.note("What was in an always-sent file has left it.")
    elif live:
        change.note("That is now private, for you alone.")
    if words.casefold() in (change.read(places.SOUL) or "").casefold() and view.caller.is_alone:
        change.note(
            "SOUL.md still has those words. If they are a subject's keyword, make that subject private too."
        )
    change.note("A conversation that already holds it keeps it, so start a new one there with /new.")
