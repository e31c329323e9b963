"""Add a dated line to a project's timeline."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import file_one
from hermes_grid.actions.cold.guests import file_for_guest
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.stating import as_allowed
from hermes_grid.documents import records
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Entry, Marks
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.outcome import Outcome
from hermes_grid.store import own_files, places
from hermes_grid.store.files import read_text
from hermes_grid.store.slugs import require_slug, slugify
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import inert, one_line, preview


def progress(view: View, project: str, text: str) -> Outcome:
    text = checked_text(text)
    with editing(view, "progress") as change:
        entry = Entry(text, records.TIMELINE, view.tree.today(), marks=as_allowed(view.tree, Marks()))
        if view.caller.is_guest:
            heading = one_line(checked_text(project, Message("project")))
            file_for_guest(view, change, entry._replace(section=records.HISTORY, headings=(heading,)))
        else:
            path, words = ensure_project(change, project), preview(text)
            file_one(change, path, entry)
            change.note("Added to the timeline of {path}: {words}", path=path, words=words)
    return outcome(change)


def _title(change: Change, folder: str) -> str:
    try:
        return Notes(read_text(change.tree.home, f"{places.PROJECTS}/{folder}/README.md") or "").title
    except GridError:
        return ""


def ensure_project(change: Change, project: str) -> str:
    """The path of a project's README.md, which is created if it is new."""
    name = (
        checked_text(project, Message("project")).removeprefix(f"{places.PROJECTS}/").removesuffix("/README.md")
    )
    name = name.rstrip("/")
    existing = own_files.names_in(change.tree.home, places.PROJECTS)
    folder = (
        name if name in existing else next((other for other in existing if slugify(other) == slugify(name)), "")
    )
    folder = folder or next((other for other in existing if _title(change, other) == name), "")
    is_path = "/" in name or "\\" in name or name.startswith(".")
    if is_path or not folder:
        folder = name if is_path else slugify(name) or name
        require_slug(folder)
    path = f"{places.PROJECTS}/{folder}/README.md"
    if change.read(path) is None:
        change.write(path, f"# {inert(name)}\n")
        change.note("Created the project {path}.", path=path)
    return path
