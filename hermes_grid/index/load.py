"""Turn one file into rows of the cache."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.generated import TRIGGERS, Block
from hermes_grid.documents.names import name_keys
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.documents.records import Checkpoint, Entry, Subject
from hermes_grid.documents.skill import read_skill, skill_folder
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.index.term_tables import add_terms, remove_terms
from hermes_grid.store import layout
from hermes_grid.text.decode import Decoded
from hermes_grid.text.phrases import keyword_keys
from hermes_grid.text.plain import one_line
from hermes_grid.text.threats import INJECTION, find_threat


class _Parsed:
    def __init__(self, path: str, kind: str, data: bytes | GridError, is_openclaw: bool) -> None:
        self.text = self.title = ""
        self.entries: list[Entry] = []
        self.subject: Subject | None = None
        self.checkpoints: list[tuple[Checkpoint, int]] = []
        self.problem: GridError | None = None
        try:
            if isinstance(data, GridError):
                raise data
            self.text = Decoded(data).text
            if kind == schema.HOT and not is_openclaw:
                self._read_hot()
            elif kind != schema.OTHER:
                self._read_notes(path, kind)
        except GridError as error:
            self.problem = error
        if kind == schema.DOMAIN and self.subject is None:
            self.subject = Subject(path, self.title or layout.slug_of(path))
        if kind == schema.SKILL and self.subject is None:
            self.subject = Subject(path, skill_folder(path))

    @property
    def is_private(self) -> bool:
        """A header that cannot be read may have said so."""
        return bool(self.problem or (self.subject and self.subject.is_private))

    def _read_hot(self) -> None:
        from hermes_grid.documents import (
            hot,  # its patterns would slow the first route after a domain is edited
        )

        self.checkpoints = [(checkpoint, start + 1) for checkpoint, start, _ in find_checkpoints(self.text)]
        entries = hot.read_entries(self.text)
        for entry in entries:
            if not is_pointer(entry.text):
                parts = hot.parts_of(entry.text, is_alone=len(entries) == 1)
                self.entries += [
                    Entry(p.text, entry.start + p.start, entry.start + p.end, topic=p.topic) for p in parts
                ]

    def _read_notes(self, path: str, kind: str) -> None:
        notes = Notes(Block(self.text, TRIGGERS).outside if kind == schema.SOUL else self.text)
        self.title, self.entries = notes.title, notes.entries
        for entry in self.entries:
            if entry.section == records.OPEN and kind == schema.DOMAIN:
                found = find_checkpoints(entry.text)
                plain = Checkpoint(entry.date, "", "", one_line(entry.text), "")
                self.checkpoints.append((found[0][0] if found else plain, entry.line))
        if kind == schema.SKILL:
            self.subject = read_skill(path, self.text)
        elif kind not in (schema.HOT, schema.SOUL):
            self.subject = read_domain(path, notes)


def load_file(index: Index, path: str, facts: tuple[str, str, int, int], data: bytes | GridError) -> None:
    """`facts` are the file's scope, kind, stamp and revision."""
    kind = facts[1]
    parsed = _Parsed(path, kind, data, index.tree.is_openclaw)
    file, identity = _clear(index, path)
    problem = parsed.problem
    trouble = (problem.english, problem.chinese, problem.line) if problem else (None, None, 0)
    size = sum(entry.section != records.SUPERSEDED for entry in parsed.entries)
    inserted = index.db.execute(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?)",
        (file, path, *facts, size, parsed.is_private, *trouble),
    )
    file = inserted.lastrowid or 0
    _insert_entries(index, file, path, kind, parsed)
    index.db.executemany(
        "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (file, line, c.date, c.label, c.done, c.next_step, c.paths, c.is_line)
            for c, line in parsed.checkpoints
        ],
    )
    subject = parsed.subject
    if subject and kind in (schema.DOMAIN, schema.SKILL):
        short_name = subject.slug if kind == schema.DOMAIN else skill_folder(path)
        insert_subject(index, file, subject, [short_name, subject.title], by_hand=False)
    if path in (layout.SOUL, layout.INDEX) or identity != _identity(index, file):
        index.set_meta("needs join", "yes")
    if kind == schema.OTHER or index.meta("setting:language_is_set") == "":
        index.set_meta("needs settings", "yes")


def forget_file(index: Index, path: str) -> None:
    file, _ = _clear(index, path)
    index.db.execute("DELETE FROM files WHERE id = ?", (file,))
    index.set_meta("needs join", "yes")
    index.set_meta("needs settings", "yes")


def insert_subject(index: Index, file: int, subject: Subject, names: list[str], *, by_hand: bool) -> None:
    fields = subject.by_hand if by_hand else subject.own
    lists = ["\n".join(fields.get(name, [])) for name in records.LIST_FIELDS]
    row = (file, by_hand, subject.title, subject.priority, *lists)
    index.db.execute("INSERT INTO subjects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    index.db.executemany(
        "INSERT INTO triggers VALUES (?, ?, ?, ?)",
        [
            (key, file, int(by_hand), keyword)
            for keyword in fields.get("keywords", [])
            for key in keyword_keys(keyword)
        ],
    )
    keys = {key for name in names for key in name_keys(name)}
    index.db.executemany("INSERT INTO names VALUES (?, ?, ?)", [(key, file, int(by_hand)) for key in keys])


def _insert_entries(index: Index, file: int, path: str, kind: str, parsed: _Parsed) -> None:
    first = file << schema.FILE_SHIFT
    retired = schema.RETIRED if kind == schema.ARCHIVED else 0
    has_threat = bool(find_threat(parsed.text, INJECTION))
    subject = parsed.subject
    title = " ".join([subject.title, *subject.own["keywords"]]) if subject and path != layout.INBOX else ""
    rows = [(first | retired, title, 0, 0, "", "", "", 0)]
    revivable = []
    for position, entry in enumerate(parsed.entries, 1):
        number = first | position | (schema.RETIRED if entry.section == records.SUPERSEDED else retired)
        # A number, because sqlite3 binds a bool by a much slower path.
        is_suspect = 1 if has_threat and find_threat(f"{entry.topic}\n{entry.text}", INJECTION) else 0
        rows.append(
            (number, entry.text, entry.start, entry.end, entry.section, entry.date, entry.topic, is_suspect)
        )
        if kind == schema.HOT or (kind == schema.DOMAIN and records.revives(path, entry)):
            revivable.append((number, entry.text, entry.topic))
    index.db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
    if revivable:
        index.db.executemany("INSERT INTO revivable_ids VALUES (?)", [row[:1] for row in revivable])
        add_terms(index.db, "revivable", revivable)


def _clear(index: Index, path: str) -> tuple[int | None, object]:
    """Remove what the file's old text gave. Its id stays, since hand-written rows refer to it."""
    row = index.db.execute("SELECT id, is_searchable FROM files WHERE path = ?", (path,)).fetchone()
    if row is None:
        return None, None
    file, span = row[0], schema.id_range(row[0])
    identity = _identity(index, file)
    texts = "SELECT id, text, topic FROM entries {} WHERE id BETWEEN ? AND ?"
    if row[1]:
        remove_terms(index.db, "searchable", index.db.execute(texts.format(""), span).fetchall())
    revivable = index.db.execute(texts.format("JOIN revivable_ids USING (id)"), span).fetchall()
    remove_terms(index.db, "revivable", revivable)
    for table in ("entries", "revivable_ids"):
        index.db.execute(f"DELETE FROM {table} WHERE id BETWEEN ? AND ?", span)
    for table in ("subjects", "triggers", "names"):
        index.db.execute(f"DELETE FROM {table} WHERE file = ? AND NOT by_hand", (file,))
    index.db.execute("DELETE FROM checkpoints WHERE file = ?", (file,))
    return file, identity


def _identity(index: Index, file: int) -> object:
    """What the hand-written rows are joined by."""
    return index.db.execute(
        "SELECT title, keywords FROM subjects WHERE file = ? AND NOT by_hand", (file,)
    ).fetchone()
