"""Keep a file that we fill small enough to read, by moving its oldest notes to a page of their own."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import count

from hermes_grid.documents import records
from hermes_grid.documents.lasting import grade_of
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.page import read_page
from hermes_grid.documents.records import Entry
from hermes_grid.store import files, own_files, places
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import inert

_FULL, _ROOM_MADE = 15 / 16, 1 / 32  # of the limit
_LARGEST_PAGE = 1 / 4
_STAYING = (records.RULES, records.OPEN, records.LINKS)
_OVERHEAD = 50  # bytes that an entry's bullet, marks and heading may add


def spilt_over(change: Change, path: str, text: str, taken: Collection[str]) -> dict[str, str]:
    """New texts for the file and for the pages that it needs, or nothing while it has room."""
    full = files.MAX_BYTES * _FULL
    if len(text) * 4 < full or (size := len(change.form(path).encode(text))) < full:
        return {}
    notes, language = Notes(text), change.tree.settings.language
    subject = read_page(path, notes).subject
    leaving = _oldest(notes, size - full + files.MAX_BYTES * _ROOM_MADE)
    texts = {path: notes.without(leaving)} if leaving else {}
    for entries in _pageloads(leaving):
        page = _free_path(change, path, [*taken, *texts])
        # Always private, since their domain may become so later.
        texts[page] = f"---\nprivate: true\n---\n# {inert(subject.title)}\n"
        for section in dict.fromkeys(entry.section for entry in entries):
            texts[page] = Notes(texts[page]).with_added([e for e in entries if e.section == section], language)
        change.note(
            "{path} was nearly full, so its {number:,} oldest notes moved to {page}. They still come back.",
            path=path,
            number=len(entries),
            page=page,
        )
    return texts


def move_older_pages(change: Change, path: str, new_path: str) -> None:
    """They follow their domain when it is renamed or archived."""
    for page in older_pages_of(change.tree.home, path):
        change.move(page, _stem(new_path) + page.removeprefix(_stem(path)))


def older_pages_of(home: str, path: str) -> list[str]:
    folder, _, name = _stem(path).rpartition("/")
    pages = own_files.names_in(home, folder)
    return [f"{folder}/{page}" for page in pages if re.fullmatch(rf"{re.escape(name)}-\d+\.md", page)]


def _stem(path: str) -> str:
    if path.startswith(f"{places.ARCHIVE}/"):
        return f"{path.removesuffix('.md')}-older"
    return f"{places.OLDER}/{places.slug_of(path).removesuffix('/README').replace('/', '-')}"


def _oldest(notes: Notes, size: float) -> list[Entry]:
    """A rule counts as one only in a domain, so those go last."""
    movable = (entry for entry in notes.entries if entry.section not in _STAYING)
    chosen = []
    for entry in sorted(movable, key=lambda e: (not e.is_superseded, bool(grade_of(e)), e.date, e.start)):
        if size <= 0:
            break
        chosen.append(entry)
        size -= len(entry.text.encode())
    return sorted(chosen, key=lambda entry: entry.start)


def _pageloads(entries: list[Entry]) -> list[list[Entry]]:
    loads: list[list[Entry]] = []
    room = 0.0
    for entry in entries:
        if room <= 0:
            loads.append([])
            room = files.MAX_BYTES * _LARGEST_PAGE
        loads[-1].append(entry.under(records.HISTORY) if entry.section == records.OTHER else entry)
        room -= len(entry.in_full.encode()) + _OVERHEAD
    return loads


def _free_path(change: Change, path: str, taken: list[str]) -> str:
    paths = (f"{_stem(path)}-{number}.md" for number in count(1))
    return next(
        each
        for each in paths
        if each not in taken and not change.tree.exists(each) and change.read(each) is None
    )
