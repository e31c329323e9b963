"""Erase an entry for good: from the files, the cache and the undo history."""

from __future__ import annotations

import os
import shutil

from hermes_grid.actions.choose import NoMatchError, choose_entry, editable_entries
from hermes_grid.actions.cold.filing import by_file, take_out
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import take_out_hot
from hermes_grid.actions.hot.kept_marks import drop_marks
from hermes_grid.actions.hot.pointer import unname_in_pointers
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.store import history, own_files, places
from hermes_grid.store.state import load_state
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.decode import Decoded
from hermes_grid.text.division import bare_clauses
from hermes_grid.text.plain import count, preview
from hermes_grid.text.signs.credentials import without_credential
from hermes_grid.text.words.sameness import loosely

_ENOUGH = 100  # characters to know a text by; the index quotes only the start of a long rule


def purge(view: View, words: str) -> Outcome:
    tree, words = view.tree, checked_text(words)
    with editing(view, "forget --purge") as change:
        view.refresh_pages()
        everything = editable_entries(view, kinds.DOMAIN, kinds.PAGE, kinds.ARCHIVED, with_retired=True)
        try:
            copies = choose_entry(words, everything)
        except NoMatchError:
            if not _records_holding(tree, words):  # it may have been deleted by hand, or undone
                raise
            copies = []
        text = copies[0][1].text if copies else words
        _erase(change, copies)
        unname_in_pointers(change, text)
        sync_blocks(view, change, only_existing=True)
        change.record.is_kept = False
        # The history goes first: if we are killed, the entry is still there to be purged again.
        dropped = _records_holding(tree, text, *bare_clauses(text, words))
        longer = (pair for pair in everything if text in pair[1].text != text)
        others = [f"{path}:{entry.line}" for path, entry in longer]
        erased = preview(without_credential(text), 50)
        files = ", ".join(by_file(copies))
        change.note(
            f'Erased "{erased}" '
            f"from {files + ', ' if files else ''}the cache and {count(len(dropped), 'undo record')}. "
            "This cannot be undone.",
            f"已把「{erased}」从{f' {files}、' if files else ''}缓存和 "
            f"{len(dropped)} 条撤销记录里抹掉，无法恢复。",
        )
        if not tree.dry_run:
            for number in dropped:
                history.drop_record(tree.home, number)
    if not tree.dry_run:
        view.close()  # Windows cannot delete an open file
        _wipe_side_files(tree, text)
    if left := ", ".join(others + _copies_left(tree, text, [path for path, _ in copies])):
        change.note(f"The same text is still in: {left}", f"这些地方还有同样的文字：{left}")
    return outcome(change)


def _erase(change: Change, copies: list[tuple[str, Entry]]) -> None:
    for path, entries in by_file(copies).items():
        if path in change.tree.layout.entry_files:
            take_out_hot(change, path, entries[0])
        else:
            take_out(change, path, entries)


def _records_holding(tree: Tree, *texts: str) -> list[int]:
    holding = []
    for number in history.record_ids(tree.home):
        record = history.read_record(tree.home, number, with_files=True)
        versions = [data for step in record.steps for data in (step.before, step.after)] if record else []
        if record is None or any(_holds(data, text) for data in versions if data for text in texts):
            holding.append(number)
    return holding


def _holds(data: bytes, text: str) -> bool:
    try:
        return loosely(text[:_ENOUGH]) in loosely(Decoded(data).text) or text.encode() in data
    except GridError:
        return text.encode() in data


def _wipe_side_files(tree: Tree, text: str) -> None:
    with changing(tree, "forget --purge") as change:
        shutil.rmtree(tree.absolute(places.CACHE), ignore_errors=True)
        waiting = [f"{places.DISPLACED}/{name}" for name in own_files.names_in(tree.home, places.DISPLACED)]
        for path in (places.PROVISIONAL, places.FAULTS):
            own_files.remove(tree.absolute(path))
        drop_marks(tree.home, text)
        for path in waiting:
            if any(
                _holds(item["old"].encode(), text)
                for item in load_state(tree.home, path, items=list).get("items", [])
            ):
                own_files.remove(tree.absolute(path))
        change.note("An entry was erased for good.", "彻底抹掉了一条记忆。")
        history.write_pending(tree.home, change.record)
        history.file_pending(tree.home)


def _copies_left(tree: Tree, text: str, erased_from: list[str]) -> list[str]:
    """Hermes' backups of the hot files, conflict copies, and SOUL.md."""
    folders = {"memories", *map(os.path.dirname, erased_from)} - {""}
    paths = [f"{folder}/{name}" for folder in sorted(folders) for name in own_files.names_in(tree.home, folder)]
    copies = [path for path in paths if not path.endswith(".md") or places.is_leftover(path)]
    files = [path for path in (places.SOUL, *copies) if os.path.isfile(tree.absolute(path))]
    return [path for path in files if _holds(own_files.load(tree.home, path), text)]
