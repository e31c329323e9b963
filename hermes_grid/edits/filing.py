"""Put entries into the cold layer and take them out. A file that is nearly full spills its oldest over."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import count
from weakref import WeakKeyDictionary

from hermes_grid import model, places
from hermes_grid.errors import GridError, about
from hermes_grid.formats.header_edit import new_domain_text, with_field
from hermes_grid.formats.headers import read_domain, read_page, slugify
from hermes_grid.formats.masking import glimpse
from hermes_grid.formats.notes import Notes, is_topic
from hermes_grid.guess.lasting import grade_of
from hermes_grid.model import Entry, Marks
from hermes_grid.store import files, own_files
from hermes_grid.store.files import template
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import is_amended
from hermes_grid.text.closed import as_closed
from hermes_grid.text.fold import fold
from hermes_grid.text.plain import inert
from hermes_grid.text.sameness import wording
from hermes_grid.text.vocabulary import is_everyday_keyword
from hermes_grid.text.yaml_edit import flow_list

# A change often looks at one file several times, and a large one is slow to parse.
_LAST_READ = WeakKeyDictionary[Change, dict[str, Notes]]()
_ByIdentity = dict[tuple[object, ...], Entry]

_FULL, _ROOM_MADE = 15 / 16, 1 / 32  # of the limit
_LONGEST_OWN_SLUG = 50
_LARGEST_PAGE = 1 / 4
_STAYING = (model.RULES, model.OPEN, model.LINKS)
_OVERHEAD = 50  # bytes that an entry's bullet, marks and heading may add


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
            entries = [as_filed(change, entry) for entry in entries]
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
            change.note('Started the subject "{name}" in {path}.', name=name, path=path)
        self._waiting = {}


def as_filed(change: Change, entry: Entry) -> Entry:
    """A machine that knows of a decision and saves the same words means them anew."""
    is_decided = change.final_keys and not entry.marks.is_final and entry.key in change.final_keys
    is_again = (is_decided and not entry.is_superseded) or change.is_erased(entry)
    if entry.section == model.HISTORY:
        entry = entry._replace(text=as_closed(entry.text))
    return entry.with_marks(domain="", is_again=entry.marks.is_again or bool(is_again))


def under_other_topic(entry: Entry, old: Entry) -> bool:
    """Equal words under "Ann" and under "Tom" may be two facts. Only their writer can tell."""
    topics = {fold(each.marks.filed_under) for each in (entry, old) if each.may_have_topic}
    return len(topics - {""}) == 2 and wording(entry.in_full) == wording(old.in_full)


def require_no_twin(change: Change, path: str, entries: list[Entry]) -> None:
    """Filing would make one note of the two."""
    present = {old.text: old for old in editable_notes(change, path).entries if old.may_have_topic}
    for entry in entries:
        if entry.text in present and under_other_topic(entry, present[entry.text]):
            raise GridError(
                '"{text}" stands under both {first} and {second}. Reword or forget one of them first.',
                text=glimpse(entry.text),
                first=entry.marks.filed_under,
                second=present[entry.text].marks.filed_under,
            )


def relink_versions(change: Change, path: str, keys: dict[str, str]) -> None:
    """Earlier versions follow a note whose key has changed."""
    versions = (e for e in editable_notes(change, path).entries if keys.keys() & set(e.marks.successors))
    changes = {e: e.with_marks(successors=tuple(keys.get(k, k) for k in e.marks.successors)) for e in versions}
    rewrite(change, path, changes)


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


def free_domain_path(tree: Tree, name: str) -> str:
    """For a domain that we name ourselves."""
    slug = slugify(name)[:_LONGEST_OWN_SLUG].strip("-")
    paths = (places.domain_path(slug if number == 1 else f"{slug}-{number}") for number in count(1))
    return next(path for path in paths if not tree.exists(path))


def file_one(change: Change, path: str, entry: Entry) -> None:
    filing = Filing(change)
    filing.add(path, entry)
    filing.save()


def note_filed(change: Change, path: str, entry: Entry) -> None:
    section = model.section_on_page(entry.section)
    topic = entry.marks.filed_under if entry.may_have_topic and is_topic(entry.marks.filed_under) else ""
    place = {"path": path, "section": topic or model.heading_of(section, change.tree.settings.language)}
    if is_amended(entry.text):  # it has been shown whole
        change.note("Saved in {path}, under {section}.", **place)
    else:
        change.note("Saved in {path}, under {section}: {text}", text=glimpse(entry.text), **place)


def _with_further_marks(present: _ByIdentity, arriving: _ByIdentity) -> dict[Entry, Entry]:
    """A second copy is not filed, but what was stated about it counts."""
    pairs = ((old, arriving[key].marks) for key, old in present.items() if key in arriving)
    stated = ((old, old.marks.joined(new)) for old, new in pairs if _states_more(new))
    return {old: old._replace(marks=marks) for old, marks in stated if marks != old.marks}


def _states_more(marks: Marks) -> bool:
    return bool(marks.kind or marks.cues or marks.is_private or marks.until or marks.filed_under)


def _identity(entry: Entry) -> tuple[object, ...]:
    """The same thing may happen on two days; anywhere else a second copy says nothing new."""
    day = entry.date if entry.section in (model.HISTORY, model.TIMELINE) else ""
    retired = entry.is_superseded, entry.marks.retired_on, entry.marks.successors
    return day, entry.is_from_user_file, retired, entry.marks.source, entry.topic, entry.text


def by_file(placed: list[tuple[str, Entry]]) -> dict[str, list[Entry]]:
    grouped: dict[str, list[Entry]] = {}
    for path, entry in placed:
        grouped.setdefault(path, []).append(entry)
    return grouped


def take_out(change: Change, path: str, entries: list[Entry]) -> None:
    notes = editable_notes(change, path)
    change.write(path, notes.without(list(_found_again(change, path, notes, entries).values())))


def rewrite(change: Change, path: str, changes: dict[Entry, Entry]) -> None:
    """Give entries another text or other marks, where they stand."""
    notes = editable_notes(change, path)
    found = _found_again(change, path, notes, list(changes))
    with about(change.tree.absolute(path)):
        text = notes.with_rewritten({now: changes[old].with_marks(domain="") for old, now in found.items()})
    for each, content in ({path: text} | spilt_over(change, path, text, {})).items():
        change.write(each, content)


def _found_again(change: Change, path: str, notes: Notes, entries: list[Entry]) -> dict[Entry, Entry]:
    """Each as the file has it now, since it may come from the index. Of equal ones, the nearest is meant."""
    texts, equals = {entry.text for entry in entries}, dict[object, list[Entry]]()
    for entry in (entry for entry in notes.entries if entry.text in texts):
        equals.setdefault(_place(entry), []).append(entry)
    found: dict[Entry, Entry] = {}
    for entry in dict.fromkeys(entries):
        if _place(entry) not in equals:
            raise GridError("it was edited just now. Run the command again.").at(change.tree.absolute(path))
        if left := equals[_place(entry)]:
            found[entry] = min(left, key=lambda now: (now.date != entry.date, abs(now.start - entry.start)))
            left.remove(found[entry])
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
        loads[-1].append(entry.in_our_section())
        room -= len(entry.in_full.encode()) + _OVERHEAD
    return loads


def _free_path(change: Change, path: str, taken: list[str]) -> str:
    paths = (f"{_stem(path)}-{number}.md" for number in count(1))
    return next(
        each
        for each in paths
        if each not in taken and not change.tree.exists(each) and change.read(each) is None
    )
