"""Keep the pointer of a hot file, which tells the agent on what subjects there are older notes."""

from __future__ import annotations

from contextlib import suppress

from hermes_grid.actions.hot.file import HotFile, hot_files
from hermes_grid.documents import records
from hermes_grid.documents.pointer import pointer_line, pointer_subjects, pointer_target
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.signs import threats
from hermes_grid.text.words.fold import fold
from hermes_grid.text.words.subjects import MOST_NOTES, main_subjects

_POINTER_SHARE = 0.15
_INBOX_SHARE = 0.06
_MOST_SUBJECTS = 12


class Pointer:
    """Its lines while entries leave. The inbox's subjects are known only at the end, so their room is kept."""

    def __init__(self, view: View, file: HotFile) -> None:
        self._view, self._file, self._tree = view.for_owner(), file, view.tree
        self._new_lines: dict[str, str] = {}
        self._in_inbox: list[Entry] = []

    def after(self, lines: list[str], path: str, entry: Entry) -> list[str]:
        """The lines once this entry has gone to that file."""
        if entry.marks.is_private:
            return lines
        if path == places.INBOX and entry.section == records.DEMOTED:
            self._in_inbox.append(entry)
        if path not in self._new_lines:
            self._new_lines[path] = self._line_for(path)
        if not self._new_lines[path]:
            return lines
        lines = [self._new_lines[path], *(line for line in lines if pointer_target(line) != path)]
        while len("\n".join(lines)) > self._file.limit * _POINTER_SHARE:
            lines.pop()
        return lines

    def name_inbox_subjects(self) -> None:
        """Only from demoted entries: a group may get the pointer, and may once have got those."""
        placeholder = self._new_lines.get(places.INBOX)
        if not placeholder:
            return
        public = self._view.without_private().first_entries(places.INBOX, MOST_NOTES)
        earlier = [entry for entry in public if entry.section == records.DEMOTED]
        subjects = main_subjects([entry.in_full for entry in self._in_inbox + earlier], _MOST_SUBJECTS)
        while len(line := self._safe_line(places.INBOX, subjects)) > len(placeholder):
            subjects.pop()
        self._file.set_pointer([line if old == placeholder else old for old in self._file.pointer_lines])

    def _line_for(self, path: str) -> str:
        if path == places.INBOX:
            subjects: list[str] = []
            while len(self._line(path, [*subjects, "…"])) <= self._file.limit * _INBOX_SHARE:
                subjects.append("…")
            return self._line(path, subjects[: _MOST_SUBJECTS * 4])
        domain = self._view.subject_at(path)
        if domain and domain.is_private:
            return ""
        return self._safe_line(path, [domain.title if domain else places.slug_of(path)])

    def _safe_line(self, path: str, subjects: list[str]) -> str:
        lines = (self._line(path, names) for names in (subjects, []))
        return next((line for line in lines if self._tree.layout.is_safe(line, threats.MEMORY)), "")

    def _line(self, path: str, subjects: list[str]) -> str:
        return pointer_line(path, subjects, self._tree.settings.language)


def unname_in_pointers(change: Change, text: str) -> None:
    """Take the words of a text that is erased, or made private, out of the inbox's subjects."""
    language, folded = change.tree.settings.language, fold(text)
    with suppress(GridError):  # a hot file that cannot be edited is `check`'s to report
        for file in hot_files(change):
            lines = file.pointer_lines
            for number, line in enumerate(lines):
                subjects = pointer_subjects(line) if pointer_target(line) == places.INBOX else []
                if (kept := [name for name in subjects if fold(name) not in folded]) != subjects:
                    lines[number] = pointer_line(places.INBOX, kept, language)
            file.set_pointer(lines)
            file.save()
