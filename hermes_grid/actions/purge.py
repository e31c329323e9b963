"""Erase an entry for good: from the files, the cache and the undo history."""

from __future__ import annotations

import os
import shutil

from hermes_grid.actions.choose import NoMatchError, choose_entry, loosely
from hermes_grid.actions.cold import by_file, take_out
from hermes_grid.actions.editing import Outcome, checked_text, editing, outcome
from hermes_grid.actions.hot_file import HotFile
from hermes_grid.actions.sync import sync_blocks
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.store import history, layout, own_files
from hermes_grid.store.state import load_state
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.credentials import without_credential
from hermes_grid.text.decode import Decoded
from hermes_grid.text.plain import count, preview

_ENOUGH = 100  # characters to know a text by; the index quotes only the start of a long rule


def purge(index: Index, words: str) -> Outcome:
    tree, words = index.tree, checked_text(words)
    with editing(index, "forget --purge") as change:
        index.refresh(schema.PAGES)
        kinds = [schema.DOMAIN, schema.PAGE, schema.ARCHIVED, *[schema.HOT] * (not tree.is_openclaw)]
        try:
            copies = choose_entry(words, index.all_entries(kinds, with_retired=True))
        except NoMatchError:
            if not _records_holding(tree, words):  # it may have been deleted by hand, or undone
                raise
            copies = []
        text = copies[0][1].text if copies else words
        _erase(change, copies)
        sync_blocks(index, change, only_existing=True)
        change.record.is_kept = False
        # The history goes first: if we are killed, the entry is still there to be purged again.
        dropped = _records_holding(tree, text)
        longer = (pair for pair in index.all_entries(kinds, with_retired=True) if text in pair[1].text != text)
        others = [f"{path}:{entry.line}" for path, entry in longer]
        erased = preview(without_credential(text), 50)
        places = ", ".join(by_file(copies))
        change.note(
            f'Erased "{erased}" '
            f"from {places + ', ' if places else ''}the cache and {count(len(dropped), 'undo record')}. "
            "This cannot be undone.",
            f"已把「{erased}」从{f' {places}、' if places else ''}缓存和 "
            f"{len(dropped)} 条撤销记录里抹掉，无法恢复。",
        )
        for number in [] if tree.dry_run else dropped:
            history.drop_record(tree.home, number)
    if not tree.dry_run:
        index.db.close()  # Windows cannot delete an open file
        _wipe_side_files(tree, text)
    if left := ", ".join(others + _copies_left(tree, text, [path for path, _ in copies])):
        change.note(f"The same text is still in: {left}", f"这些地方还有同样的文字：{left}")
    return outcome(change)


def _erase(change: Change, copies: list[tuple[str, Entry]]) -> None:
    tree, chosen = change.tree, {(entry.topic, entry.text) for _, entry in copies}
    for path, entries in by_file(copies).items():
        if path in (tree.memory_file, tree.user_file):
            file = HotFile(change, user=path == tree.user_file)
            file.remove([part for part in file.parts() if (part.topic, part.text) in chosen])
            file.save()
        else:
            take_out(change, path, entries)


def _records_holding(tree: Tree, text: str) -> list[int]:
    holding = []
    for number in history.record_ids(tree.home):
        record = history.read_record(tree.home, number, with_files=True)
        versions = [data for step in record.steps for data in (step.before, step.after)] if record else []
        if record is None or any(_holds(data, text) for data in versions if data):
            holding.append(number)
    return holding


def _holds(data: bytes, text: str) -> bool:
    try:
        return loosely(text[:_ENOUGH]) in loosely(Decoded(data).text) or text.encode() in data
    except GridError:
        return text.encode() in data


def _wipe_side_files(tree: Tree, text: str) -> None:
    with changing(tree, "forget --purge") as change:
        shutil.rmtree(tree.absolute(layout.CACHE), ignore_errors=True)
        waiting = [f"{layout.DISPLACED}/{name}" for name in own_files.names_in(tree.home, layout.DISPLACED)]
        for path in (layout.PROVISIONAL, layout.FAULTS):
            own_files.remove(tree.absolute(path))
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
    copies = [path for path in paths if not path.endswith(".md") or layout.is_leftover(path)]
    files = [path for path in (layout.SOUL, *copies) if os.path.isfile(tree.absolute(path))]
    return [path for path in files if _holds(own_files.load(tree.home, path), text)]
