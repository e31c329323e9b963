"""Turn one file into rows of the cache."""

from __future__ import annotations

from hermes_grid.documents import hot, records
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.generated import TRIGGERS, GeneratedBlock
from hermes_grid.documents.linked_note import read_linked_note
from hermes_grid.documents.names import name_keys
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.page import Page, read_page
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.documents.records import Checkpoint, Entry, Subject
from hermes_grid.documents.skill import read_skill, skill_folder
from hermes_grid.errors import GridError
from hermes_grid.index import kinds, schema, term_tables
from hermes_grid.index.database import Database
from hermes_grid.store import places
from hermes_grid.text.dates import split_date
from hermes_grid.text.decode import Decoded
from hermes_grid.text.plain import one_line
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.rules import urgency_of
from hermes_grid.text.signs.threats import INJECTION, find_threat
from hermes_grid.text.signs.urgency import MARKED, PREFERENCE, SAFETY
from hermes_grid.text.words.aliases import alias_pairs
from hermes_grid.text.words.phrases import keyword_keys
from hermes_grid.text.words.subjects import main_subjects

_MOST_SUBJECTS = 25


class _Parsed:
    def __init__(self, path: str, kind: str, data: bytes | GridError, is_entry_list: bool) -> None:
        self.text = self.title = self.encoding = ""
        self.entries: list[Entry] = []
        self.subject: Subject | None = None
        self.page: Page | None = None
        self.checkpoints: list[tuple[Checkpoint, int]] = []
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
        if kind == kinds.SKILL and self.subject is None:
            self.subject = Subject(path, skill_folder(path))

    @property
    def is_private(self) -> bool:
        """A header that cannot be read may have said so."""
        return bool(self.problem or (self.subject and self.subject.is_private))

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
        self.title, self.entries = notes.title, notes.entries
        for entry in self.entries:
            if entry.section == records.OPEN and not entry.is_superseded and kind == kinds.DOMAIN:
                found = find_checkpoints(entry.text)
                plain = Checkpoint(entry.date, "", "", one_line(entry.text), "")
                self.checkpoints.append((found[0][0] if found else plain, entry.line))
        if kind == kinds.SKILL:
            self.subject = read_skill(path, self.text)
        elif kind in (kinds.DOMAIN, kinds.ARCHIVED):
            self.subject = read_domain(path, notes)
        elif kind == kinds.PAGE:
            self.page = read_page(path, notes)


def load_file(db: Database, path: str, facts: tuple[str, str, int, int], data: bytes | GridError) -> None:
    """`facts` are the file's scope, kind, stamp and revision."""
    kind = facts[1]
    layout, top = db.tree.layout, path.partition("/")[0]
    parsed = _Parsed(path, kind, data, path in layout.entry_files or (kind == kinds.COPY and top == "memories"))
    if top in layout.note_folders:
        day = split_date(path.rpartition("/")[2])[0]
        parsed.entries = [entry._replace(date=entry.date or day) for entry in parsed.entries]
    is_private = parsed.is_private or top in layout.private_places or kind in (kinds.LINKED, kinds.COPY)
    file, identity = _clear(db, path)
    problem = parsed.problem
    trouble = (problem.english, problem.chinese, problem.line) if problem else (None, None, 0)
    live = [entry for entry in parsed.entries if not entry.is_superseded]
    public = [entry for entry in live if not entry.marks.is_private]
    subjects = (
        main_subjects([entry.in_full for entry in public], _MOST_SUBJECTS) if path == places.INBOX else []
    )
    inserted = db.execute(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?)",
        (file, path, *facts, len(live), is_private, parsed.encoding, "\n".join(subjects), *trouble),
    )
    file = inserted.lastrowid or 0
    _insert_entries(db, file, path, kind, parsed)
    db.execute_many(
        "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (file, line, c.date, c.label, c.done, c.next_step, c.paths, c.is_line)
            for c, line in parsed.checkpoints
        ],
    )
    if kind in kinds.NOTES:
        _insert_aliases(db, file, public)
    subject = parsed.subject
    if subject and kind in (kinds.DOMAIN, kinds.SKILL):
        short_name = subject.slug if kind == kinds.DOMAIN else skill_folder(path)
        insert_subject(db, file, subject, [short_name, subject.title], by_hand=False)
    if path in (places.SOUL, places.INDEX) or identity != _identity(db, file):
        db.set_meta("needs join", "yes")
    if kind == kinds.OTHER or (facts[0] == schema.CORE and not db.meta("setting:language_is_set")):
        db.set_meta("needs settings", "yes")


def forget_file(db: Database, path: str) -> None:
    file, _ = _clear(db, path)
    db.execute("DELETE FROM files WHERE id = ?", (file,))
    db.set_meta("needs join", "yes")
    db.set_meta("needs settings", "yes")


def insert_subject(db: Database, file: int, subject: Subject, names: list[str], *, by_hand: bool) -> None:
    fields = subject.by_hand if by_hand else subject.own
    lists = ["\n".join(fields.get(name, [])) for name in records.LIST_FIELDS]
    row = (file, by_hand, subject.title, subject.priority, *lists)
    db.execute("INSERT INTO subjects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    db.execute_many(
        "INSERT INTO triggers VALUES (?, ?, ?, ?)",
        [
            (key, file, int(by_hand), keyword)
            for keyword in fields.get("keywords", [])
            for key in keyword_keys(keyword)
        ],
    )
    keys = {key for name in names for key in name_keys(name)}
    db.execute_many("INSERT INTO names VALUES (?, ?, ?)", [(key, file, int(by_hand)) for key in keys])


def _insert_entries(db: Database, file: int, path: str, kind: str, parsed: _Parsed) -> None:
    first = file << schema.FILE_SHIFT
    retired = schema.RETIRED if kind in (kinds.ARCHIVED, kinds.COPY) else 0
    has_threat = bool(find_threat(parsed.text, INJECTION))
    subject = parsed.subject
    title = " ".join([subject.title, *subject.own["keywords"]]) if subject and path != places.INBOX else ""
    numbered = {first | retired: Entry(title)}
    for position, entry in enumerate(parsed.entries, 1):
        if has_threat and find_threat(f"{entry.topic}\n{entry.text}", INJECTION):
            entry = entry._replace(is_suspect=True)
        numbered[first | position | (schema.RETIRED if entry.is_superseded else retired)] = entry
    urgencies = {
        number: urgency for number, entry in numbered.items() if (urgency := _urgency(path, kind, entry))
    }
    is_tidied_here = kind == kinds.DOMAIN and path != places.STARTER and not parsed.problem
    untidied = {number for number, entry in numbered.items() if is_tidied_here and _waits_for_tidying(entry)}
    db.add_entries(
        numbered, urgencies, untidied, _names(parsed.page, list(numbered)[1:]) if parsed.page else {}
    )


def _names(page: Page, numbers: list[int]) -> dict[int, str]:
    """Every entry of a page is about what the page is called. Its tags lead to its beginning."""
    called = "\n".join(dict.fromkeys([page.name, *page.aliases]))
    described = "\n".join([called, *page.tags, page.description])
    return dict.fromkeys(numbers, called) | dict.fromkeys(numbers[:1], described)


def _waits_for_tidying(entry: Entry) -> bool:
    is_note = (
        entry.end > 0
        and entry.section not in (records.LINKS, records.OPEN)
        and not entry.text.startswith(("|", "```", "~~~"))
    )
    is_done = entry.marks.is_tidied or entry.is_superseded
    return is_note and not (is_done or entry.is_suspect or holds_credential(entry.in_full))


def _insert_aliases(db: Database, file: int, entries: list[Entry]) -> None:
    pairs = {pair for entry in entries for pair in alias_pairs(entry.text)}
    both_ways = pairs | {(other, name) for name, other in pairs}
    rows = [(key, file, name, other) for name, other in both_ways for key in keyword_keys(name)]
    db.execute_many("INSERT INTO aliases VALUES (?, ?, ?, ?)", rows)


def _urgency(path: str, kind: str, entry: Entry) -> int:
    """The entry's grade as a standing rule, or 0. A saved article may say "never" without meaning the agent."""
    if kind not in (kinds.DOMAIN, kinds.PAGE) or entry.is_superseded or entry.is_suspect or not entry.end:
        return 0
    if entry.marks.is_guest:
        return 0
    if entry.marks.is_rule or (path == places.INBOX and entry.section == records.RULES):
        return SAFETY if urgency_of(entry.in_full) == SAFETY else MARKED
    waits_for_domain = entry.section in (records.RULES, records.OPEN, records.LINKS) or path == places.STARTER
    if kind == kinds.PAGE or waits_for_domain or entry.text.startswith(("```", "|")):
        return 0
    # What was in the profile was meant for every conversation.
    return urgency_of(entry.in_full) or (PREFERENCE if entry.is_from_user_file else 0)


def _clear(db: Database, path: str) -> tuple[int | None, object]:
    """Remove what the file's old text gave. Its id stays, since hand-written rows refer to it."""
    row = db.execute("SELECT id, kind, is_searchable FROM files WHERE path = ?", (path,)).fetchone()
    if row is None:
        return None, None
    file, kind, is_searchable = row
    identity = _identity(db, file)
    if is_searchable:
        term_tables.remove(db, file, kind)
    db.execute("DELETE FROM entries WHERE id BETWEEN ? AND ?", schema.id_range(file))
    for table in ("subjects", "triggers", "names"):
        db.execute(f"DELETE FROM {table} WHERE file = ? AND NOT by_hand", (file,))
    for table in ("checkpoints", "aliases"):
        db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
    return file, identity


def _identity(db: Database, file: int) -> object:
    """What the hand-written rows are joined by."""
    return db.execute("SELECT title, keywords FROM subjects WHERE file = ? AND NOT by_hand", (file,)).fetchone()
