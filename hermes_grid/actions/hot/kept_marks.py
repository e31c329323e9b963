"""Keep what was stated about an entry for as long as it is in a hot file."""

from __future__ import annotations

import time

from hermes_grid.documents import hot
from hermes_grid.documents.hot_marks import HotMarks, hot_marks_text, read_hot_marks
from hermes_grid.documents.marks import read_marks
from hermes_grid.documents.records import Entry, Marks
from hermes_grid.errors import GridError
from hermes_grid.store import own_files, places
from hermes_grid.store.state import load_state
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.decode import Decoded
from hermes_grid.text.markup.entry_list import split_entries

_AWAITED_SECONDS = 30 * 86400  # for an entry that waits for approval, or has yet to sync


def kept_marks(change: Change) -> HotMarks:
    """A file that cannot be read holds up no write. `check` reports it."""
    try:
        return read_hot_marks(change.read(places.HOT_MARKS) or "")
    except GridError:
        return {}


def keep_marks(change: Change, text: str, marks: Marks, day: str) -> None:
    keys = hot.keys_of(Entry(text))
    others = {key: entry for key, entry in kept_marks(change).items() if key not in keys}
    own = {key: Entry(key, date=day, marks=marks) for key in keys if marks != Marks()}
    save_marks(change, others | own)


def bound_for(path: str, entry: Entry) -> Entry:
    """An entry that is brought back to a hot file will return to the domain that was named for it."""
    is_named = entry.marks.is_unshared and path.startswith(places.DOMAINS) and path != places.INBOX
    return entry.with_marks(domain=entry.marks.domain or places.slug_of(path)) if is_named else entry


def save_marks(change: Change, marks: HotMarks) -> None:
    if marks == kept_marks(change):
        return
    if marks:
        change.write(places.HOT_MARKS, hot_marks_text(marks, change.tree.settings.language))
    else:
        change.write_bytes(places.HOT_MARKS, None)


def drop_departed(change: Change) -> None:
    """An entry that left in this change has taken its marks along."""
    tree = change.tree
    edited = [path for path in tree.layout.entry_files if path in change.edited()]
    if not (edited and (kept := kept_marks(change))):
        return
    try:
        now = _keys_in([change.read(path) or "" for path in tree.layout.entry_files])
    except GridError:  # so nothing tells which entries that file has
        return
    before = _keys_in([Decoded(change.original(path) or b"").text for path in edited])
    earliest = tree.day_of(time.time() - _AWAITED_SECONDS)
    awaited = {key for key, entry in kept.items() if key not in before and entry.date >= earliest}
    save_marks(change, {key: entry for key, entry in kept.items() if key in now or key in awaited})


def move_old_marks(tree: Tree) -> None:
    """Format 1 first kept them under .grid, which does not sync."""
    if tree.dry_run or not tree.exists(places.OLD_HOT_MARKS):
        return
    with changing(tree, "") as change:
        change.record.is_kept = False
        old = load_state(tree.home, places.OLD_HOT_MARKS)
        for path in tree.layout.entry_files:
            for text in split_entries(own_files.load_text(tree.home, path)):
                if written := old.get(Entry(text).id):
                    keep_marks(change, text, read_marks(Entry(str(written))).marks, "")
    own_files.remove(tree.absolute(places.OLD_HOT_MARKS))


def _keys_in(files: list[str]) -> set[str]:
    return {key for text in files for entry in split_entries(text) for key in hot.keys_of(Entry(entry))}
