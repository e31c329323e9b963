"""The owner's last word on what a note is. No tool of the agent offers it."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import file_one, rewrite, take_out
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import hot_file_at
from hermes_grid.actions.hot.kept_marks import keep_marks
from hermes_grid.actions.revising.choose import Found, NoMatchError, choose_entry, editable_entries, find_note
from hermes_grid.actions.revising.report import quoted
from hermes_grid.documents import hot, records
from hermes_grid.documents.records import Entry, Placed
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message, verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.recall.held_back import is_held_back
from hermes_grid.store import places
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview
from hermes_grid.text.signs import threats

_MOST_LISTED = 20
_MEANINGS = {
    records.SAFETY: Message("a safety limit, and opens every conversation"),
    records.RULE: Message("a rule, and opens every conversation"),
    records.FACT: Message("a plain fact, and comes only when it fits a message"),
}
_CHINESE_KINDS = {"安全": records.SAFETY, "禁忌": records.SAFETY, "规则": records.RULE, "事实": records.FACT}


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
        change.note(
            "Note {id} is now {meaning}:\n{text}", id=found.entry.id, meaning=_MEANINGS[kind], text=text
        )
        if found.entry.section == records.RULES:
            sync_blocks(view, change, only_existing=True)
    return outcome(change)


def as_kind(entry: Entry, kind: str) -> Entry:
    """The owner vouches for what they make a rule, and ends every guess about what they call a fact."""
    if kind == records.FACT:
        plain = entry.with_marks(kind=kind, is_harmless=True)
        return plain.under(records.HISTORY) if entry.section == records.RULES else plain
    source = "" if entry.marks.is_hearsay else entry.marks.source
    return entry.with_marks(kind=kind, source=source, is_harmless=False)


def objection_to(tree: Tree, entry: Entry) -> str:
    """The words for which a note is held back."""
    if entry.is_suspect:
        return threats.find_threat(f"{entry.topic}\n{entry.text}", threats.INJECTION)
    if entry.marks.is_released or not tree.layout.strict_files:
        return ""
    # The plugin has Hermes scan what it sends, and as strictly as a hot file if it came from one.
    level = threats.MEMORY if entry.section == records.DEMOTED else threats.INJECTION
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
                words=preview(words),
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
