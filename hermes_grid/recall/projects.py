"""The latest progress of the projects that a message names."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.index.view import File, View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.notes import Note
from hermes_grid.store.settings import OFF
from hermes_grid.text.words.terms import distinctive_terms

_LATEST = 3


def latest_progress(view: View, query: Query) -> list[Note]:
    if view.tree.settings.revival == OFF:
        return []
    notes = []
    for file in view.projects():
        if name := _name_said(view, file, query):
            timeline = [entry for entry in view.entries_of(file.path) if entry.section == records.TIMELINE]
            loadable = (entry for entry in timeline if not (entry.is_suspect or entry.is_past(view.tree.today)))
            latest = sorted(loadable, key=lambda entry: (entry.date, entry.start), reverse=True)[:_LATEST]
            notes += [Note(file.path, entry, [name]) for entry in latest]
    return notes


def _name_said(view: View, file: File, query: Query) -> str:
    """A project called "new" or "plan" cannot be told from the everyday word."""
    names = (view.title_of(file), file.path.split("/")[1])
    return next(
        (name for name in names if distinctive_terms(name) & query.terms and query.said.says(name, [])), ""
    )
