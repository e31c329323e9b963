"""Find the entry that some words name, wherever it stands, and retire that part of it."""

from __future__ import annotations

from contextlib import suppress

from hermes_grid.actions.choose import NoMatchError, choose_entry, editable_entries
from hermes_grid.actions.cold.supersede import (
    keep_superseded,
    note_rest,
    rest_to_keep_hot,
    retire_echoes,
    supersede_cold,
    supersede_hot,
)
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import take_out_hot
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.division import Division, divide
from hermes_grid.text.edits.splice import cut_lines
from hermes_grid.text.markup.markdown import item_marker
from hermes_grid.text.plain import one_line
from hermes_grid.text.words.sameness import loosely

NOT_EDITED = (kinds.SOUL, kinds.SKILL, kinds.HOT, kinds.LINKED)  # for the most part


def forget(view: View, words: str) -> Outcome:
    words = checked_text(words)
    with editing(view, "forget") as change:
        try:
            entry = retire(view, change, words)[1]
        except NoMatchError:
            path, entry = choose_entry(words, view.all_entries(*NOT_EDITED))[0]
            if path != places.SOUL or view.tree.is_for_agent:
                raise not_ours_to_edit(view, path, entry) from None
            division = divide(entry.text, words)
            retire_from_soul(change, entry, division)
            note_rest(change, division)
        if entry.section in (records.RULES, records.LINKS):
            sync_blocks(view, change, only_existing=True)
    return outcome(change)


def retire(view: View, change: Change, words: str, new: str = "") -> tuple[str, Entry]:
    """Gives the entry as it was, and its file. What the `new` text says again is not kept twice."""
    tree = view.tree
    if not tree.shows_unasked:
        raise GridError("only the owner may retire an entry. Save the new fact without `replaces`.")
    copies = _meant(view, words, new)
    if copies[0][1].text == new:
        return copies[0]
    division = divide(copies[0][1].text, words, new or None)
    cold = [(path, entry) for path, entry in copies if path not in tree.layout.entry_files]
    supersede_cold(change, cold, division)
    for path, entry in copies:
        if path in tree.layout.entry_files:
            removed = take_out_hot(change, path, entry, rest_to_keep_hot(view, change, entry, division))
            if removed and not cold:
                supersede_hot(view, change, removed[0], division)
    retire_echoes(view, change, copies[0][1], division.named)
    note_rest(change, division)
    return (cold or copies)[0]


def not_ours_to_edit(view: View, path: str, entry: Entry) -> GridError:
    return GridError(
        "the text is in this file, which hermes-grid does not edit. Take it out in an editor.",
        "这段文字在这个文件里，hermes-grid 不会改动它。请用编辑器删掉。",
        entry.line,
    ).at(view.tree.absolute(path))


def _meant(view: View, words: str, new: str) -> list[tuple[str, Entry]]:
    view.refresh_pages()
    notes, pages = editable_entries(view, kinds.DOMAIN), list(view.all_entries(kinds.PAGE))
    # The new text may be saved already, and may well repeat the words that it corrects.
    if any(entry.text != new and loosely(words) in loosely(entry.in_full) for _, entry in notes + pages):
        notes, pages = ([pair for pair in placed if pair[1].text != new] for placed in (notes, pages))
    try:
        return choose_entry(words, notes + pages)
    except GridError:
        with suppress(NoMatchError):  # a long page holds many words by chance, so a note comes first
            return choose_entry(words, notes)
        raise


def retire_from_soul(change: Change, entry: Entry, division: Division) -> None:
    """Every chat receives all of SOUL.md, so what is retired is kept elsewhere."""
    lines = (change.read(places.SOUL) or "").split("\n")
    if entry.text.partition("\n")[0] not in "".join(lines[entry.start : entry.start + 1]):
        raise GridError(
            "SOUL.md was edited just now. Run the command again.", "SOUL.md 刚刚被修改过，请再运行一次。"
        )
    if division.rest:
        lines[entry.start : entry.end] = [item_marker(lines[entry.start]) + one_line(division.rest)]
    change.write(places.SOUL, cut_lines("\n".join(lines), [] if division.rest else [(entry.start, entry.end)]))
    if division.named:
        keep_superseded(change, places.INBOX, entry._replace(text=division.named))
