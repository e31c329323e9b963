"""Read one file of any kind, and keep what went wrong instead of raising it."""

from __future__ import annotations

from contextlib import suppress

from hermes_grid import model, places
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.formats.generated import TRIGGERS, GeneratedBlock
from hermes_grid.formats.headers import (
    Page,
    read_domain,
    read_linked_note,
    read_page,
    read_skill,
    repositories_in_broken,
    skill_folder,
)
from hermes_grid.formats.hot import is_pointer
from hermes_grid.formats.marks import read_hot_marks
from hermes_grid.formats.notes import Notes
from hermes_grid.formats.statements import Statement, statements_made
from hermes_grid.index import kinds
from hermes_grid.model import Checkpoint, Entry, Subject
from hermes_grid.text.decode import Decoded
from hermes_grid.text.merge_markers import disputed_lines
from hermes_grid.text.plain import one_line, without_dreams


class Parsed:
    def __init__(self, path: str, kind: str, data: bytes | GridError, is_entry_list: bool) -> None:
        self.path, self.kind = path, kind
        self.text = self.title = self.encoding = ""
        self.entries: list[Entry] = []
        self.subject: Subject | None = None
        self.page: Page | None = None
        self.checkpoints: list[tuple[Checkpoint, int]] = []
        self.bare_headings: list[tuple[int, str]] = []
        self.problem: GridError | None = None
        try:
            if isinstance(data, GridError):
                raise data
            decoded = Decoded(data)
            self.text, self.encoding = decoded.text, decoded.encoding
            if is_entry_list:
                self._read_hot()
            elif kind == kinds.LINKED:
                self.page, self.entries = read_linked_note(path, self.text)
            elif kind != kinds.OTHER:
                self._read_notes(path, kind)
        except GridError as error:
            self.problem = error
        if self.page:
            self.subject = self.page.subject
        if kind == kinds.COPY:  # it is only there to be searched
            self.checkpoints, self.problem = [], None
        if kind == kinds.DOMAIN and self.subject is None:
            self.subject = Subject(path, self.title or places.slug_of(path))
            self.subject.places = repositories_in_broken(self.text)
        if kind == kinds.SKILL and self.subject is None:
            self.subject = Subject(path, skill_folder(path))

    @property
    def is_private(self) -> bool:
        """A header that cannot be read may have said so."""
        return bool(self.problem or (self.subject and self.subject.is_private))

    def add_marks(self, data: bytes) -> None:
        with suppress(GridError):  # `check` reports it
            kept = read_hot_marks(Decoded(data).text)
            stated = ((entry, kept.get(entry.key, entry)) for entry in self.entries)
            self.entries = [entry._replace(date=own.date, marks=own.marks) for entry, own in stated]

    def _read_hot(self) -> None:
        self.checkpoints = [(checkpoint, start + 1) for checkpoint, start, _ in find_checkpoints(self.text)]
        entries = hot.read_entries(self.text)
        for entry in entries:
            if not is_pointer(entry.text):
                parts = hot.parts_of(entry.text, is_alone=len(entries) == 1)
                self.entries += [
                    p._replace(start=entry.start + p.start, end=entry.start + p.end) for p in parts
                ]

    def _read_notes(self, path: str, kind: str) -> None:
        notes = Notes(GeneratedBlock(self.text, TRIGGERS).outside if kind == kinds.SOUL else self.text)
        if kind == kinds.PAGE and (awake := without_dreams(self.text)) != self.text:
            notes = Notes(awake)
        self.title, self.entries = notes.title, _retired_on_either_side(notes)
        self.bare_headings = [(heading.line + 1, heading.names[0]) for heading in notes.bare_headings()]
        for entry in self.entries:
            if entry.section == model.OPEN and not entry.is_superseded and kind == kinds.DOMAIN:
                found = find_checkpoints(entry.text)
                plain = Checkpoint(entry.date, "", "", one_line(entry.text), "")
                self.checkpoints.append((found[0][0] if found else plain, entry.line))
        if kind == kinds.SKILL:
            self.subject = read_skill(path, self.text)
        elif kind in (kinds.DOMAIN, kinds.ARCHIVED):
            self.subject = read_domain(path, notes)
        elif kind == kinds.PAGE:
            self.page = read_page(path, notes)


def _retired_on_either_side(notes: Notes) -> list[Entry]:
    """Until a merge is finished, one side still has the entry that the other corrected or forgot."""
    if not (lines := disputed_lines(notes.text)):
        return notes.entries
    retired: dict[str, set[Statement]] = {}  # by date, since the same words may have been saved again
    for entry in filter(lambda entry: entry.is_superseded, notes.entries):
        retired.setdefault(entry.date, set()).update(statements_made([entry]))
    disputed = {e: statements_made([e]) for e in notes.entries if e.start in lines and not e.is_superseded}
    amended = [made for made in disputed.values() if len(made) > 1]
    outdated = {
        entry
        for entry, made in disputed.items()
        if made <= retired.get(entry.date, set()) or any(made < longer for longer in amended)
    }
    return [entry.retired() if entry in outdated else entry for entry in notes.entries]
