"""Turn one file into rows of the cache."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.errors import GridError
from hermes_grid.formats.headers import skill_folder
from hermes_grid.index import kinds, schema, term_tables
from hermes_grid.index.database import Database
from hermes_grid.index.entry_rows import LARGE, EntryRows, remove_rows
from hermes_grid.index.listing import UNKNOWN
from hermes_grid.index.parsed import Parsed
from hermes_grid.model import Subject
from hermes_grid.text.dates import split_date
from hermes_grid.text.fold import name_keys
from hermes_grid.text.phrases import keyword_keys


def load_file(
    db: Database, path: str, facts: tuple[str, str, int, int], data: bytes | GridError, hot_marks: bytes
) -> None:
    """`facts` are the file's scope, kind, stamp and revision."""
    kind = facts[1]
    layout, top = db.tree.layout, path.partition("/")[0]
    parsed = Parsed(path, kind, data, path in layout.entry_files or (kind == kinds.COPY and top == "memories"))
    if hot_marks:
        parsed.add_marks(hot_marks)
    if top in layout.note_folders:
        day = split_date(path.rpartition("/")[2])[0]
        parsed.entries = [entry._replace(date=entry.date or day) for entry in parsed.entries]
    is_private = parsed.is_private or top in layout.private_places or kind in (kinds.LINKED, kinds.COPY)
    is_large = len(parsed.entries) > LARGE
    file, identity = _clear(db, path, keeps_entries_of=kind if is_large else "")
    problem = parsed.problem.stored() if parsed.problem else None
    live = [entry for entry in parsed.entries if not entry.is_superseded]
    size, private_size = len(live), sum(entry.marks.is_private for entry in live)
    domain = parsed.subject if kind == kinds.DOMAIN else None
    readers = (domain.is_shared, "\n".join(domain.places)) if domain else (False, "")
    inserted = db.execute(
        "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (file, path, *facts, size, is_private, *readers, is_large, parsed.encoding, problem, private_size),
    )
    file = inserted.lastrowid or 0
    if not is_large:
        EntryRows(db, file, parsed).add_all()
    elif not EntryRows(db, file, parsed).update():
        db.execute("UPDATE files SET stamp = ?, revision = 0 WHERE id = ?", (UNKNOWN, file))
        db.lacks_terms = True
    db.execute_many(
        "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(file, line, *c) for c, line in parsed.checkpoints],
    )
    db.execute_many("INSERT INTO bare_headings VALUES (?, ?, ?)", [(file, *h) for h in parsed.bare_headings])
    if path == places.INBOX:
        db.set_meta("inbox subjects", "")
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
    lists = ["\n".join(fields.get(name, [])) for name in model.LIST_FIELDS]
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


def _clear(db: Database, path: str, keeps_entries_of: str = "") -> tuple[int | None, object]:
    """Remove what the file's old text gave, but not the entries of a large file that is still of this kind.

    Its id stays, since hand-written rows refer to it.
    """
    row = db.execute("SELECT id, kind, is_searchable FROM files WHERE path = ?", (path,)).fetchone()
    if row is None:
        return None, None
    file, kind, is_searchable = row
    identity = _identity(db, file)
    was_large = db.execute("SELECT 1 FROM orders WHERE file = ?", (file,)).fetchone()
    if not (was_large and kind == keeps_entries_of):
        remove_rows(db, *schema.id_range(file), term_tables.table_of(kind) if is_searchable else "")
        db.execute("DELETE FROM orders WHERE file = ?", (file,))
    for table in ("subjects", "triggers", "names"):
        db.execute(f"DELETE FROM {table} WHERE file = ? AND NOT by_hand", (file,))
    for table in ("checkpoints", "bare_headings"):
        db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
    return file, identity


def _identity(db: Database, file: int) -> object:
    """What the hand-written rows are joined by."""
    return db.execute("SELECT title, keywords FROM subjects WHERE file = ? AND NOT by_hand", (file,)).fetchone()
