"""What others did to a domain's file: the agent with its file tools, a person, or a sync tool."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress

from hermes_grid import model, places
from hermes_grid.edits.editing import editing
from hermes_grid.edits.filing import Filing, editable_notes
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats.header_edit import with_field
from hermes_grid.formats.headers import read_domain
from hermes_grid.formats.notes import Notes
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Entry, Marks
from hermes_grid.store import history, own_files, page_copies
from hermes_grid.store.history import Record, Step
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.decode import Decoded
from hermes_grid.text.sameness import wording
from hermes_grid.text.yaml_edit import flow_list

_NAMED_FOR = 14 * 86400  # seconds; so that a weekly check cannot miss a lost file


def notice_edits(view: View) -> None:
    """Keep the earlier text in the history if notes went missing. It changes no markdown file."""
    tree = view.tree
    if tree.dry_run or not (edited := list(_edited(view))):
        return
    with suppress(GridError, OSError), changing(tree, ""):
        for path in edited:
            earlier = page_copies.last_seen(tree.home, path)
            now = own_files.load(tree.home, path) if tree.exists(path) else None
            if _dropped(view, path, earlier, now):
                command, note = history.OUTSIDE_EDIT, tree.say("{path} lost notes in an edit.", path=path)
                if now is None:
                    command, note = history.LOST_FILE, tree.say("{path} has gone missing.", path=path)
                history.write_pending(tree.home, Record(command, [note], [Step(path, earlier, now)]))
                history.file_pending(tree.home)
            page_copies.keep(tree.home, path, now)


def lost_domains(view: View) -> Iterator[Record]:
    """Those that went missing lately, and have not come back."""
    for number in history.record_ids(view.tree.home) if view.caller.is_alone else []:
        record = history.read_record(view.tree.home, number)
        if record and time.time() - record.time > _NAMED_FOR:
            return
        if record and record.command == history.LOST_FILE and not view.tree.exists(record.steps[0].path):
            yield record


def keep_what_the_agent_dropped(view: View, paths: list[str]) -> list[str]:
    """Its edit and our mending are one change. Gives what to tell it."""
    home, written = view.tree.home, {}
    # The history records only our own writes, so the edit is taken back for a moment, and made again.
    with changing(view.tree, "") as change:
        change.record.is_kept = False
        for path in (path for path in paths if page_copies.differs(home, path)):
            if (earlier := page_copies.last_seen(home, path)) and (now := change.original(path)):
                written[path] = now
                change.write_bytes(path, earlier)
    with editing(view, "page edit") as change:
        for path, now in written.items():
            change.write_bytes(path, now)
            change.note("The agent edited {path}.", path=path)
            with suppress(GridError):  # it broke the header, which `check` reports and `undo` mends
                _mend(view, change, path, change.original(path) or b"", now)
        sync_blocks(view, change, only_existing=True)
    return list(map(view.tree.say, change.messages[1:]))


def _mend(view: View, change: Change, path: str, earlier: bytes, now: bytes) -> None:
    old, dropped = Notes(Decoded(earlier).text), _dropped(view, path, earlier, now)
    _restore_readers(change, path, old)
    notes, known = (
        editable_notes(change, path),
        {wording(e.text): e for e in old.entries if not e.is_superseded},
    )
    # A new text may be a dropped note in other words.
    closed = Marks(
        is_private=any(entry.marks.is_private for entry in dropped),
        is_unshared=any(entry.marks.is_unshared for entry in dropped),
    )
    restored = {}
    for entry in (entry for entry in notes.entries if not entry.is_superseded):
        was = known.get(wording(entry.text), Entry("", marks=closed))
        marks = was.marks if entry.marks == Marks() else entry.marks.joined(was.marks.of_audience)
        if (marks := marks._replace(source=was.marks.source, filed_under="")) != entry.marks._replace(
            filed_under=""
        ):
            restored[entry] = entry._replace(marks=marks)
    change.write(path, notes.with_rewritten(restored))
    filing = Filing(change)
    for entry in dropped:
        filing.add(path, entry if entry.is_superseded else entry.retired(view.tree.today()))
    filing.save()
    if live := sum(not entry.is_superseded for entry in dropped):
        change.note(
            "It dropped or reworded {notes}. The old words are kept at the end of the page, and do not load.",
            notes=Count(live, "note", "notes"),
        )


def _restore_readers(change: Change, path: str, old: Notes) -> None:
    """Only a person changes who may read a page."""
    before, now = read_domain(path, old), read_domain(path, editable_notes(change, path))
    fields = {"private": "true"} if before.is_private and not now.is_private else {}
    fields |= {"shared": str(before.is_shared).lower()} if before.is_shared != now.is_shared else {}
    fields |= {"places": flow_list(before.places)} if before.places != now.places else {}
    for name, value in fields.items():
        change.write(path, with_field(change.read(path) or "", name, value))


def _edited(view: View) -> Iterator[str]:
    view.refresh()
    home = view.tree.home
    present = (file.path for file in view.for_owner().files(kinds.DOMAIN))
    for path in dict.fromkeys([*present, *page_copies.kept_paths(home)]):
        if page_copies.differs(home, path):
            yield path


def _dropped(view: View, path: str, earlier: bytes, now: bytes | None) -> list[Entry]:
    """Those that are in no file of ours any more, not even as retired."""
    try:
        old, new = (Notes(Decoded(data or b"").text).entries for data in (earlier, now))
    except GridError:
        return []
    owners, kept = view.for_owner(), {wording(entry.text) for entry in new}
    gone = [entry for entry in old if wording(entry.text) not in kept and entry.section != model.LINKS]
    if gone:
        owners.refresh_pages()
    elsewhere = (e for e in gone if any(other != path for other, _ in owners.entries_keyed(e.key)))
    moved = {*elsewhere, *(entry for entry in gone if owners.is_archived(entry.key))}
    return [entry for entry in gone if entry not in moved and path != places.STARTER]
