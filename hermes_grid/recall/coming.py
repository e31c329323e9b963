"""The notes that name one of the next few days, for the opening."""

from datetime import date, timedelta

from hermes_grid import recall
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.given import COMING, HEADINGS
from hermes_grid.recall.note_list import Note, NoteList
from hermes_grid.recall.sent import Sent

_DAYS_AHEAD = 3
_MOST = 6
_ROOM = 1200


def coming_days(view: View, sent: Sent) -> NoteList:
    """The nearest first. Work in a repository has no use for the user's appointments."""
    tree, today = view.tree, view.tree.today()
    days = view.naming_days(today, (date.fromisoformat(today) + timedelta(_DAYS_AHEAD)).isoformat())
    is_here = view.is_of_this_repository if view.caller.repositories else view.is_here
    entries = view.entries_at(p for p in days if p.file.kind == kinds.DOMAIN and is_here(p.file))
    notes = [
        Note(posting.file.path, entries[posting], [])
        for posting in sorted(entries, key=lambda posting: (days[posting], posting.order()))
        if not (entries[posting].is_suspect or entries[posting].is_past(tree.today))
    ]
    unsent = [note for note in notes[:_MOST] if not sent.has_entry(note.entry)]
    listed = {each.entry: each for note in unsent for each in recall.similar.with_later_notes(view, note)}
    return NoteList(tree, tree.say(HEADINGS[COMING]), list(listed.values()), _ROOM, sent, is_newest_first=False)
