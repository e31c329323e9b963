"""Notice what another program took out of a domain's file, and keep the earlier text in the history."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hermes_grid import model, places
from hermes_grid.errors import GridError
from hermes_grid.formats.notes import Notes
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry
from hermes_grid.store import history, own_files, page_copies
from hermes_grid.store.history import Record, Step
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import changing
from hermes_grid.text.decode import Decoded
from hermes_grid.text.sameness import wording

_NAMED_FOR = 14 * 86400  # seconds; so that a weekly check cannot miss a lost file


def notice_edits(view: View) -> None:
    """It changes no markdown file."""
    view.refresh()
    tree = view.tree
    present = (file.path for file in view.for_owner().files(kinds.DOMAIN))
    paths = dict.fromkeys([*present, *page_copies.kept_paths(tree.home)])
    if not tree.dry_run and (edited := [path for path in paths if page_copies.differs(tree.home, path)]):
        with suppress(GridError, OSError), changing(tree, ""):
            record_edits(view, edited)


def record_edits(view: View, paths: Iterable[str]) -> None:
    """For one who holds the lock."""
    tree = view.tree
    for path in paths:
        earlier = page_copies.last_seen(tree.home, path)
        now = own_files.load(tree.home, path) if tree.exists(path) else None
        if dropped_notes(view, path, earlier, now):
            record_loss(tree, path, earlier, now)
        page_copies.keep(tree.home, path, now)


def record_loss(tree: Tree, path: str, earlier: bytes, now: bytes | None) -> None:
    command, note = history.OUTSIDE_EDIT, tree.say("{path} lost notes in an edit.", path=path)
    if now is None:
        command, note = history.LOST_FILE, tree.say("{path} has gone missing.", path=path)
    history.write_pending(tree.home, Record(command, [note], [Step(path, earlier, now)]))
    history.file_pending(tree.home)


def lost_domains(view: View) -> Iterator[Record]:
    """Those that went missing lately, and have not come back."""
    for number in history.record_ids(view.tree.home) if view.caller.is_alone else []:
        record = history.read_record(view.tree.home, number)
        if record and time.time() - record.time > _NAMED_FOR:
            return
        if record and record.command == history.LOST_FILE and not view.tree.exists(record.steps[0].path):
            yield record


def dropped_notes(view: View, path: str, earlier: bytes, now: bytes | None) -> list[Entry]:
    """Those that are in no file of ours any more, not even as retired."""
    old, new = _entries_in(earlier), _entries_in(now or b"")
    had, has = (Counter(wording(entry.text) for entry in entries) for entries in (old, new))
    in_full = {wording(entry.in_full) for entry in new}

    def is_gone(entry: Entry) -> bool:
        """Headings may be renamed, but equal words under two of them are two notes."""
        words = wording(entry.text)
        is_one_fewer = has[words] < had[words] and entry.headings and wording(entry.in_full) not in in_full
        return not has[words] or bool(is_one_fewer)

    owners = view.for_owner()
    gone = [entry for entry in old if is_gone(entry) and entry.section != model.LINKS]
    if gone:
        owners.refresh_pages()
    elsewhere = (e for e in gone if any(other != path for other, _ in owners.entries_keyed(e.key)))
    moved = {*elsewhere, *(entry for entry in gone if owners.is_archived(entry.key))}
    return [entry for entry in gone if entry not in moved and path != places.STARTER]


def _entries_in(data: bytes) -> list[Entry]:
    """A file that is no longer text has lost them all."""
    try:
        return Notes(Decoded(data).text).entries
    except GridError:
        return []
