"""Put entries into the cold layer and take them out, reading each file once however many there are."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError, about
from hermes_grid.store import layout
from hermes_grid.store.templates import template
from hermes_grid.store.writer import Change
from hermes_grid.text.dates import today


class Filing:
    def __init__(self, change: Change) -> None:
        self.change = change
        self._groups: dict[tuple[str, str, str], dict[str, list[str]]] = {}

    def add(
        self, path: str, section: str, text: str, *, topic: str = "", dated: bool = True, date: str = ""
    ) -> None:
        """The date is today's unless one is given."""
        key = path, section, date or today() if dated else ""
        self._groups.setdefault(key, {}).setdefault(topic if dated else "", []).append(text)

    def save(self) -> None:
        language = self.change.tree.settings.language
        for (path, section, date), groups in self._groups.items():
            notes = editable_notes(self.change, path)
            # The same thing may happen on two days; anywhere else a second copy says nothing new.
            is_diary = section in (records.HISTORY, records.TIMELINE)
            held = (e for e in notes.entries if e.section == section and (e.date == date or not is_diary))
            present = {(entry.topic, entry.text) for entry in held}
            new = {
                topic: [t for t in dict.fromkeys(texts) if (topic, t) not in present]
                for topic, texts in groups.items()
            }
            if new := {topic: texts for topic, texts in new.items() if texts}:
                with about(self.change.tree.absolute(path)):
                    text = notes.with_added(new, section, language, date)
                self.change.write(path, text)
        self._groups = {}


def file_one(
    change: Change, path: str, section: str, text: str, *, topic: str = "", dated: bool = True
) -> None:
    filing = Filing(change)
    filing.add(path, section, text, topic=topic, dated=dated)
    filing.save()


def by_file(placed: list[tuple[str, Entry]]) -> dict[str, list[Entry]]:
    grouped: dict[str, list[Entry]] = {}
    for path, entry in placed:
        grouped.setdefault(path, []).append(entry)
    return grouped


def take_out(change: Change, path: str, entries: list[Entry]) -> None:
    """The entries may come from the index, so they are found again by text in the file as it is now."""
    notes = editable_notes(change, path)
    wanted = {(entry.section, entry.topic, entry.text) for entry in entries}
    found = [entry for entry in notes.entries if (entry.section, entry.topic, entry.text) in wanted]
    if {(entry.section, entry.topic, entry.text) for entry in found} != wanted:
        raise GridError("it was edited just now. Run the command again.", "它刚刚被修改过，请再运行一次。").at(
            change.tree.absolute(path)
        )
    change.write(path, notes.without(found))


def editable_notes(change: Change, path: str) -> Notes:
    """A file whose header is broken is not edited."""
    text = change.read(path)
    if text is None and path == layout.INBOX:
        text = template(change.tree.settings.language, "inbox.md")
    notes = Notes(text or "")
    with about(change.tree.absolute(path)):
        read_domain(path, notes)
    return notes
