"""Mend a domain's file after the agent has edited it with its file tools: nothing is lost or gains a reader."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from hermes_grid import model
from hermes_grid.edits.editing import editing
from hermes_grid.edits.filing import Filing, editable_notes, rewrite, take_out
from hermes_grid.edits.outside_edits import dropped_notes, record_loss
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats.header_edit import with_field
from hermes_grid.formats.headers import read_domain
from hermes_grid.formats.marks import with_marks
from hermes_grid.formats.notes import Notes
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.model import Entry, Marks
from hermes_grid.store import page_copies
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.decode import Decoded
from hermes_grid.text.sameness import wording
from hermes_grid.text.yaml_edit import flow_list


def keep_what_the_agent_dropped(view: View, paths: list[str]) -> list[str]:
    """Its edit and our mending are one change. Gives what to tell it."""
    home, written, told = view.tree.home, {}, []
    # The history records only our own writes, so the edit is taken back for a moment, and made again.
    with changing(view.tree, "") as change:
        change.record.is_kept = False
        for path in (path for path in paths if page_copies.differs(home, path)):
            if (now := change.original(path)) is not None:
                written[path] = page_copies.last_seen(home, path), now
                change.write_bytes(path, written[path][0] or now)
    with editing(view, "page edit") as change:
        for path, (earlier, now) in written.items():
            change.write_bytes(path, now)
            try:
                told += _mend(view, change, path, earlier, now)
                change.note("The agent edited {path}.", path=path)
            except GridError as error:
                if earlier and _is_readable(path, earlier):
                    change.write_bytes(path, earlier)
                    record_loss(view.tree, path, now, earlier)
                    told.append(_taken_back(path, error))
        change.messages += told
        sync_blocks(view, change, only_existing=True)
    return list(map(view.tree.say, told))


def _taken_back(path: str, error: GridError) -> Message:
    return Message(
        "Your edit of {path} was taken back. Make it again, but: {reason}", path=path, reason=error.reason
    )


def _is_readable(path: str, data: bytes) -> bool:
    with suppress(GridError):
        return bool(read_domain(path, Notes(Decoded(data).text)))
    return False


def _mend(view: View, change: Change, path: str, earlier: bytes, now: bytes) -> list[Message]:
    old, dropped = Notes(Decoded(earlier).text), dropped_notes(view, path, earlier, now)
    if earlier and _is_readable(path, earlier):
        _restore_readers(change, path, old)
    known = {wording(entry.text): entry for entry in old.entries if not entry.is_superseded}
    revived = _take_out_revived(change, path, old, known)
    _restore_comments(change, path, known)
    _restore_audience(view, change, path, known, dropped)
    standing = _lost_standing(editable_notes(change, path), known, dropped)
    retiring = [entry for entry in dropped if not entry.is_superseded and entry not in standing]
    filing = Filing(change)
    for entry in dict.fromkeys(dropped + revived):
        if entry in retiring:
            filing.add(path, entry.retired(view.tree.today()))
        else:
            filing.add(path, entry.in_our_section())
    filing.save()
    return _told(len(retiring), has_standing=bool(standing), has_revived=bool(revived))


def _lost_standing(notes: Notes, known: dict[str, Entry], dropped: list[Entry]) -> list[Entry]:
    """The rules and safety limits that were dropped, unless as many new ones have taken their place."""
    lost = [entry for entry in dropped if entry.marks.is_standing and not entry.is_superseded]
    new = (entry for entry in notes.entries if not entry.is_superseded and wording(entry.text) not in known)
    missing = Counter(entry.marks.kind for entry in lost) - Counter(entry.marks.kind for entry in new)
    return [entry for entry in lost if entry.marks.kind in missing]


def _told(retired: int, *, has_standing: bool, has_revived: bool) -> list[Message]:
    kept = Message(
        "It dropped or reworded {notes}. The old words are kept at the end of the page, and do not load.",
        notes=Count(retired, "note", "notes"),
    )
    put_back = Message(
        "A rule or safety limit was put back. Change it with `{command[remember]}` and `replaces`, or end it "
        "with `{command[forget]}`."
    )
    stays = Message("A retired note stays retired. If it holds again, save it with `{command[remember]}`.")
    return [kept] * bool(retired) + [put_back] * has_standing + [stays] * has_revived


def _restore_readers(change: Change, path: str, old: Notes) -> None:
    """Only a person changes who may read a page."""
    before, now = read_domain(path, old), read_domain(path, editable_notes(change, path))
    fields = {"private": "true"} if before.is_private and not now.is_private else {}
    fields |= {"shared": str(before.is_shared).lower()} if before.is_shared != now.is_shared else {}
    fields |= {"places": flow_list(before.places)} if before.places != now.places else {}
    for name, value in fields.items():
        change.write(path, with_field(change.read(path) or "", name, value))


def _take_out_revived(change: Change, path: str, old: Notes, known: dict[str, Entry]) -> list[Entry]:
    """Gives the retired notes that the rewrite had left standing among the others."""
    entries = editable_notes(change, path).entries
    settled = known.keys() | {wording(entry.text) for entry in entries if entry.is_superseded}
    retired = [entry for entry in old.entries if entry.is_superseded and wording(entry.text) not in settled]
    words = {wording(entry.text) for entry in retired} & {wording(entry.text) for entry in entries}
    take_out(change, path, [entry for entry in entries if wording(entry.text) in words])
    return [entry for entry in retired if wording(entry.text) in words]


def _restore_comments(change: Change, path: str, known: dict[str, Entry]) -> None:
    """A model often leaves them out. Without its own, a note has no date and passes for one written by hand."""
    notes = editable_notes(change, path)
    lines = list(notes.lines)
    for entry in (e for e in notes.entries if e.marks == Marks() and e.section == model.OTHER and e.headings):
        was = known.get(wording(entry.text))
        if was and was.may_have_topic and entry.headings[1:] == was.headings and "\n" not in entry.text:
            marks = was.marks._replace(is_placed=True, filed_under="")
            origin = [model.DEMOTED] if was.section == model.DEMOTED else []
            lines[entry.end - 1] = with_marks(lines[entry.end - 1].rstrip(), marks, was.date, origin)
    change.write(path, "\n".join(lines))


def _restore_audience(
    view: View, change: Change, path: str, known: dict[str, Entry], dropped: list[Entry]
) -> None:
    entries = [entry for entry in editable_notes(change, path).entries if not entry.is_superseded]
    elsewhere = _closed_elsewhere(view, path) if any(wording(e.text) not in known for e in entries) else {}
    # A new text may be a dropped note in other words.
    closed = Marks(
        is_private=any(entry.marks.is_private for entry in dropped),
        is_unshared=any(entry.marks.is_unshared for entry in dropped),
    )
    restored = {}
    for entry in entries:
        words = wording(entry.text)
        was = known[words].marks if words in known else closed.joined(elsewhere.get(words, Marks()))
        marks = was if entry.marks == Marks() else entry.marks.joined(was.of_audience)
        source = was.source if words in known else entry.marks.source
        if (marks := marks._replace(source=source, filed_under=entry.marks.filed_under)) != entry.marks:
            restored[entry] = entry._replace(marks=marks)
    rewrite(change, path, restored)


def _closed_elsewhere(view: View, path: str) -> dict[str, Marks]:
    """By their wording, the notes of other domains that have fewer readers than this one."""
    owners, closed = view.for_owner(), dict[str, Marks]()
    here = owners.file_at(path)
    for file in (file for file in owners.files(kinds.DOMAIN) if file.path != path):
        for entry in (e for e in owners.entries_of(file.path, with_retired=True) if e.section != model.LINKS):
            marks = Marks(
                is_private=(file.is_private or entry.marks.is_private) and not (here and here.is_private),
                is_unshared=bool(here and here.has_guests) and (entry.marks.is_unshared or not file.is_shared),
            )
            if marks != Marks():
                closed[wording(entry.text)] = marks.joined(closed.get(wording(entry.text), marks))
    return closed
