"""Put entries into the cold layer and take them out, reading each file once however many there are."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from hermes_grid.actions.cold.overflow import spilt_over
from hermes_grid.documents import records
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.domain_header import new_domain_text, with_field
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.page import read_page
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError, about
from hermes_grid.store import places
from hermes_grid.store.templates import template
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import is_amended
from hermes_grid.text.markup.yaml_edit import flow_list
from hermes_grid.text.plain import preview
from hermes_grid.text.words.vocabulary import is_everyday_keyword

# A change often looks at one file several times, and a large one is slow to parse.
_LAST_READ = WeakKeyDictionary[Change, dict[str, Notes]]()
_ByIdentity = dict[tuple[object, ...], Entry]


class Filing:
    """Entries on their way into files. Each goes to its own section, with its date, headings and marks."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self._waiting: dict[tuple[str, str], list[Entry]] = {}

    def add(self, path: str, entry: Entry) -> None:
        self._waiting.setdefault((path, entry.section), []).append(entry)

    def save(self) -> None:
        """If one is refused, none is filed."""
        change, texts = self.change, dict[str, str]()
        started: dict[str, str] = {}
        for (path, section), entries in self._waiting.items():
            if path not in texts and (name := _name_of_new_domain(change, path, entries)):
                started[path], texts[path] = name, _new_domain(name)
            entries = [entry.with_marks(domain="") for entry in entries]
            notes = Notes(texts[path]) if path in texts else editable_notes(change, path)
            coming, arriving = {entry.text for entry in entries}, {_identity(e): e for e in entries}
            present = {_identity(e): e for e in notes.entries if e.text in coming and e.section == section}
            new = [entry for key, entry in arriving.items() if key not in present]
            if marked := _with_further_marks(present, arriving):
                notes = Notes(notes.with_rewritten(marked))
                texts[path] = notes.text
            if new:
                with about(change.tree.absolute(path)):
                    texts[path] = notes.with_added(new, change.tree.settings.language)
                texts |= spilt_over(change, path, texts[path], texts)
                change.require_storable(path, texts[path])
        for path, text in texts.items():
            change.write(path, text)
        for path, name in started.items():
            change.has_new_domain = True
            change.note('Started the domain "{name}" in {path}.', name=name, path=path)
        self._waiting = {}


def _name_of_new_domain(change: Change, path: str, entries: list[Entry]) -> str:
    """A domain that a writer named is made for its first note."""
    name = next(filter(None, (entry.marks.domain for entry in entries)), "")
    return name if name and path != places.INBOX and change.read(path) is None else ""


def _new_domain(name: str) -> str:
    keyword = name.replace("-", " ")
    if is_everyday_keyword(keyword):  # "work" would load it for half of all messages
        keyword += " notes" if keyword.isascii() else "笔记"
    title = name.replace("-", " ").capitalize() if name.islower() else name
    return with_field(new_domain_text(title), "keywords", flow_list([keyword]))


def file_one(change: Change, path: str, entry: Entry) -> None:
    filing = Filing(change)
    filing.add(path, entry)
    filing.save()


def note_filed(change: Change, path: str, entry: Entry) -> None:
    place = {"path": path, "section": records.heading_of(entry.section, change.tree.settings.language)}
    if is_amended(entry.text):  # it has been shown whole
        change.note("Saved in {path}, under {section}.", **place)
    else:
        change.note("Saved in {path}, under {section}: {text}", text=preview(entry.text), **place)


def _with_further_marks(present: _ByIdentity, arriving: _ByIdentity) -> dict[Entry, Entry]:
    """A second copy is not filed, but what was stated about it counts."""
    pairs = ((old, arriving[key].marks) for key, old in present.items() if key in arriving)
    stated = ((old, old.marks.joined(new)) for old, new in pairs if new.kind or new.cues or new.is_private)
    return {old: old._replace(marks=marks) for old, marks in stated if marks != old.marks}


def _identity(entry: Entry) -> tuple[object, ...]:
    """The same thing may happen on two days; anywhere else a second copy says nothing new."""
    day = entry.date if entry.section in (records.HISTORY, records.TIMELINE) else ""
    retired = entry.is_superseded, entry.marks.retired_on, entry.marks.successors
    return day, entry.is_from_user_file, retired, entry.marks.source, entry.topic, entry.text


def by_file(placed: list[tuple[str, Entry]]) -> dict[str, list[Entry]]:
    grouped: dict[str, list[Entry]] = {}
    for path, entry in placed:
        grouped.setdefault(path, []).append(entry)
    return grouped


def take_out(change: Change, path: str, entries: list[Entry]) -> None:
    notes = editable_notes(change, path)
    change.write(path, notes.without(_found_again(change, path, notes, entries)))


def rewrite(change: Change, path: str, changes: dict[Entry, Entry]) -> None:
    """Give entries another text or other marks, where they stand."""
    notes, by_place = (
        editable_notes(change, path),
        {_place(old): new.with_marks(domain="") for old, new in changes.items()},
    )
    found = _found_again(change, path, notes, list(changes))
    with about(change.tree.absolute(path)):
        text = notes.with_rewritten({entry: by_place[_place(entry)] for entry in found})
    for each, content in ({path: text} | spilt_over(change, path, text, {})).items():
        change.write(each, content)


def _found_again(change: Change, path: str, notes: Notes, entries: list[Entry]) -> list[Entry]:
    """The entries may come from the index, so they are looked up by text in the file as it is now."""
    wanted = set(map(_place, entries))
    found = [entry for entry in notes.entries if _place(entry) in wanted]
    if set(map(_place, found)) != wanted:
        raise GridError("it was edited just now. Run the command again.").at(change.tree.absolute(path))
    return found


def _place(entry: Entry) -> tuple[object, ...]:
    retired = entry.is_superseded, entry.marks.retired_on, entry.marks.successors
    return entry.section, retired, entry.topic, entry.text


def editable_notes(change: Change, path: str) -> Notes:
    """A file whose header is broken is not edited."""
    text = change.read(path)
    if text is None and path == places.INBOX:
        text = template(change.tree.settings.language, "inbox.md")
    notes = _LAST_READ.get(change, {}).get(path)
    if notes is None or notes.text is not text:
        notes = Notes(text or "")
        with about(change.tree.absolute(path)):
            (read_domain if path.startswith(f"{places.DOMAINS}/") else read_page)(path, notes)
        _LAST_READ[change] = {path: notes}
    return notes
