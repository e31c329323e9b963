"""A note in a linked folder. It was not written for an agent, nor with our sections in mind."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.page import Page, read_page
from hermes_grid.documents.records import Entry
from hermes_grid.text.markup.front_matter import body_line
from hermes_grid.text.markup.hidden import without_comments
from hermes_grid.text.signs.credentials import holds_credential


def read_linked_note(path: str, text: str) -> tuple[Page, list[Entry]]:
    lines, body = text.split("\n"), body_line(text)
    notes = Notes("\n".join([*lines[:body], without_comments("\n".join(lines[body:]))]))
    page = read_page(path, notes)
    entries = [entry._replace(section=records.OTHER, date=entry.date or page.date) for entry in notes.entries]
    # Many notes are only a name with properties.
    if summary := page.description or ("" if entries else page.name):
        entries.insert(0, Entry(summary, date=page.date, end=1))
    if holds_credential(text):
        entries = [entry._replace(is_suspect=holds_credential(entry.in_full)) for entry in entries]
    return page, entries
