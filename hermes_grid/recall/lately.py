"""What was learned in the last week."""

from __future__ import annotations

import datetime

from hermes_grid import model, places
from hermes_grid.formats.checkpoint import checkpoint_in
from hermes_grid.formats.masking import masked_text
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Placed
from hermes_grid.recall.choosing import dated_hot_entries
from hermes_grid.text.amended import in_one_line

_MOST_SHOWN = 5


def notes_of_the_week(view: View) -> list[Placed]:
    """The newest first."""
    today = view.tree.today()
    first = (datetime.date.fromisoformat(today) - datetime.timedelta(6)).isoformat()
    dated = view.entries_at(posting for posting in view.postings_dated(first, today) if not posting.is_retired)
    notes = [
        (posting.file.path, entry)
        for posting, entry in (dated | dated_hot_entries(view)).items()
        if posting.file.kind in (kinds.DOMAIN, kinds.HOT) and posting.file.path != places.STARTER
        if first <= entry.latest_date <= today and entry.section != model.LINKS
        if not (entry.is_suspect or checkpoint_in(entry.text))
    ]
    return sorted(notes, key=lambda pair: (pair[1].latest_date, pair[1].start), reverse=True)


def learned_lately(view: View) -> list[str]:
    if not (notes := notes_of_the_week(view)):
        return []
    lead = view.tree.say("Learned this week: {notes}", notes=Count(len(notes), "note", "notes"))
    return [lead, *(f"- {in_one_line(masked_text(entry.shown()), 120)}" for _, entry in notes[:_MOST_SHOWN])]
