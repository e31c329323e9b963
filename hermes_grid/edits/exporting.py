"""Gather the live notes for `export`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from hermes_grid import places
from hermes_grid.errors import GridError, explain
from hermes_grid.formats.headers import DESCRIBING_FIELDS, HEADER_LISTS
from hermes_grid.formats.notes import Notes
from hermes_grid.formats.own_export import ExportedFile, as_json, as_markdown
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.recall.choosing import dated_hot_entries
from hermes_grid.store.files import read_text
from hermes_grid.text.front_matter import read_fields

_OWNER_ONLY = 0o600


def export(view: View, path: str, *, is_json: bool, private: bool) -> tuple[str, Outcome]:
    """The text, which is also written to the `path` if there is one."""
    view.refresh_pages()
    everything = list(_files(view))
    files = everything if private else list(map(_without_credentials, _files(view.without_private())))
    is_json = is_json or path.lower().endswith(".json")
    text = as_json(files) if is_json else as_markdown(files, view.tree.settings.language)
    if path:
        _save(view, os.path.abspath(os.path.expanduser(path)), text)
    taken, total = (sum(len(file.entries) for file in each) for each in (files, everything))
    messages = [Message("Exported {notes}.", notes=Count(taken, "note", "notes"))]
    if total > taken:
        messages.append(
            Message(
                "Left out, since they are private or look like passwords: {number:,}. --private includes them.",
                number=total - taken,
            )
        )
    if broken := ", ".join(view.problems()):
        messages.append(Message("Could not read {broken}. `{command[check]}` says why.", broken=broken))
    return text, Outcome(messages, view.tree.voice)


def _files(view: View) -> Iterator[ExportedFile]:
    layout, dated = view.tree.layout, dated_hot_entries(view)
    for path, name in zip((layout.memory_file, layout.user_file), places.ENTRY_LISTS, strict=True):
        if entries := [entry for posting, entry in dated.items() if posting.file.path == path]:
            yield ExportedFile(name, name.rpartition("/")[2], {}, entries)
    skipped = {places.STARTER, *view.for_owner().problems()}
    for domain in (domain for domain in view.domains() if domain.path not in skipped):
        header: dict[str, Any] = {"title": domain.title} | {name: domain.all(name) for name in HEADER_LISTS}
        header |= {"priority": domain.priority, "private": domain.is_private, "shared": domain.is_shared}
        header = {name: value for name, value in (header | {"places": domain.places}).items() if value}
        yield ExportedFile(domain.path, domain.title, header, view.entries_of(domain.path))
    for file in view.files(kinds.PAGE):
        if file.path not in skipped and (entries := view.entries_of(file.path)):
            yield _page(view, file.path, file.is_private, entries)


def _page(view: View, path: str, is_private: bool, entries: list[Entry]) -> ExportedFile:
    text = read_text(view.tree.home, path) or ""
    try:
        header = {name: value for name, value in read_fields(text).items() if name in DESCRIBING_FIELDS}
    except GridError:  # a page is read all the same
        header = {}
    is_ours = path.startswith(places.PAGE_FOLDERS)
    place = path if is_ours else f"{places.KNOWLEDGE}/wiki/{path}"  # as OpenClaw's daily notes
    title = Notes(text).title or places.slug_of(path).removesuffix("/README").rpartition("/")[2]
    return ExportedFile(place, title, header | ({"private": True} if is_private else {}), entries)


def _without_credentials(file: ExportedFile) -> ExportedFile:
    return file._replace(entries=[entry for entry in file.entries if not holds_credential(entry.in_full)])


def _save(view: View, path: str, text: str) -> None:
    inside = places.as_shown(os.path.realpath(view.tree.home), os.path.realpath(path))
    if not os.path.exists(path) and places.is_writable_place(inside):
        raise GridError("a file there would be read as more notes. Choose a place outside the memory.").at(path)
    try:
        with open(
            path, "x", encoding="utf-8", opener=lambda name, how: os.open(name, how, _OWNER_ONLY)
        ) as file:
            file.write(text)
    except FileExistsError:
        raise GridError("this file already exists. Choose another name.").at(path) from None
    except OSError as error:
        raise explain(error).at(path) from None
