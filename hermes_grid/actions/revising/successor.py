"""What stands in the place of a revised note, and in which file. It never has more readers than the old one."""

from __future__ import annotations

from hermes_grid.actions.hot.kept_marks import bound_for
from hermes_grid.actions.revising.revision import Revision
from hermes_grid.documents import hot, records
from hermes_grid.documents.marks import clean_cues
from hermes_grid.documents.records import PINS, Entry, Placed, without_pin
from hermes_grid.index.view import View
from hermes_grid.outcome import AMENDED, EARLIER_VERSION
from hermes_grid.recall.destination import (
    Destinations,
    is_private_entry,
    is_private_file,
    kept_from_guests,
    private_home,
)
from hermes_grid.store import places
from hermes_grid.text.amended import is_amended, with_later_line
from hermes_grid.text.striking import struck

_KINDS = (records.HISTORY, records.RULES, records.LESSONS)


def successor(view: View, path: str, old: Entry, new: Entry, revision: Revision) -> Placed:
    entry_files = view.tree.layout.entry_files
    if revision.keeps_place:
        has_lost_pin = path in entry_files and hot.is_pinned(old.text) and not hot.is_pinned(new.text)
        marks = new.marks.in_place_of(old.marks) if revision.fate == EARLIER_VERSION else old.marks
        return path, old._replace(text=f"{PINS[0]} {new.text}" if has_lost_pin else new.text, marks=marks)
    if revision.fate == AMENDED:
        return _amended(view, path, old, new, revision)
    if revision.saved_in:
        return revision.saved_in[0]
    entry = _in_place_of(path, old, new, revision.fate)
    if not revision.place:
        return _beside(view, path, old, entry)
    if revision.place not in entry_files:
        is_exposed = is_private_entry(view, path, old) and not is_private_file(view, revision.place)
        return revision.place, entry.marked("private") if is_exposed else entry
    # A group may get a hot file, and it has no place for the headings that say whom the text is about.
    is_cold = is_private_entry(view, path, old) or any(name not in new.text for name in old.headings)
    if is_cold and path not in entry_files:
        return _beside(view, path, old, entry.under(records.DEMOTED))
    return revision.place, bound_for(path, entry)._replace(headings=())


def _in_place_of(path: str, old: Entry, new: Entry, fate: str) -> Entry:
    """A correction takes the section, the headings and the cues of what it corrects."""
    marks = new.marks.in_place_of(old.marks)
    if old.marks.kind == records.SAFETY and fate != EARLIER_VERSION:  # only a person ends a safety limit
        marks = marks._replace(kind=records.SAFETY)
    elif marks.kind == records.RULE and old.section == records.RULES and path != places.INBOX:
        marks = marks._replace(kind=old.marks.kind)  # a domain's rule stays that domain's
    keeps_section = new.section == records.HISTORY and old.section in _KINDS and marks.kind != records.FACT
    section = old.section if keeps_section else new.section
    return new._replace(section=section, headings=old.headings, marks=marks)


def _amended(view: View, path: str, old: Entry, new: Entry, revision: Revision) -> Placed:
    tree = view.tree
    correction = without_pin(new.text if new.headings in ((), old.headings) else new.in_full)
    text = with_later_line(struck(old.text, revision.outdated), new.date, correction, tree.settings.language)
    until = max(old.marks.until, new.marks.until) if old.marks.until and new.marks.until else ""
    cues = [cue for each in (old, new, *(twin for _, twin in revision.saved_in)) for cue in each.marks.cues]
    marks = _in_place_of(path, old, new, AMENDED).marks
    # The old words still stand, so the note is no less than it was.
    kept = [old.marks.source, old.marks.kind if old.marks.is_standing else ""]
    marks = marks.with_flags([*marks.flags, *kept])
    if marks.kind == records.FACT and not (old.marks.kind or old.marks.is_tidied):
        marks = marks._replace(kind="")  # nobody has said so of the old words
    marks = marks._replace(cues=clean_cues(cues), until=until, is_tidied=new.marks.is_tidied)
    is_users = old.is_from_user_file or any(held == tree.layout.user_file for held, _ in revision.saved_in)
    entry = old._replace(text=text, marks=marks, is_from_user_file=is_users or new.is_from_user_file)
    if path in tree.layout.entry_files:
        if hot.is_pinned(old.text) and not (marks.is_private or private_home(view, new)):
            return path, entry
        entry = entry._replace(text=without_pin(text), section=records.DEMOTED)
    elif path == places.INBOX and revision.place not in ("", path):
        entry = entry.out_of_inbox()
    if new.section in (records.RULES, records.LESSONS) and old.section != records.RULES:
        entry = entry.under(new.section)
    target, entry = (
        (revision.place, entry) if revision.place not in ("", path) else _beside(view, path, old, entry)
    )
    for source, part in [(path, old), *revision.saved_in]:
        if source != target:
            entry = _as_closed_as(view, source, part, target, entry)
        entry = entry.marked(*(flag for flag in part.marks.flags if flag in ("private", "unshared")))
    return target, entry


def _as_closed_as(view: View, source: str, part: Entry, target: str, entry: Entry) -> Entry:
    """`part` of the entry comes from another file, whose readers may have been fewer."""
    is_private = is_private_entry(view, source, part) or private_home(view, part)
    if is_private and not is_private_file(view, target):
        return entry.marked("private")
    return entry.marked("unshared") if source == places.INBOX else kept_from_guests(view, target, entry)


def _beside(view: View, path: str, old: Entry, new: Entry) -> Placed:
    """In the file of the old note, unless it turns to a private subject."""
    was_private = is_private_entry(view, path, old)
    may_stay = path.startswith(places.DOMAINS) or (
        is_amended(new.text) and path not in view.tree.layout.entry_files
    )
    if may_stay and (was_private or view.caller.is_guest or not private_home(view, new)):
        return path, new
    return Destinations(view).of(new.marked("private") if was_private else new)
