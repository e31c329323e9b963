"""Hot entries have no date in their file, so theirs comes from when they were first seen."""

from __future__ import annotations

from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.store.usage import Usage


def dated_hot_entries(view: View) -> dict[Posting, Entry]:
    usage, dated = Usage(view.tree.home), {}
    for file in view.files(kinds.HOT):
        for posting, entry in view.entries_in(file).items():
            first_seen = usage.entry_first_seen(entry.text)
            dated[posting] = (
                entry._replace(date=view.tree.day_of(first_seen)) if first_seen and not entry.date else entry
            )
    return dated
