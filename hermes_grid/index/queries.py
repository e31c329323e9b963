"""Everything that the rest of the program asks of the cache."""

from __future__ import annotations

import sqlite3

from hermes_grid.documents.names import name_keys
from hermes_grid.documents.records import LIST_FIELDS, Checkpoint, Entry, Subject
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.listing import Listing
from hermes_grid.store import layout
from hermes_grid.store.settings import Settings
from hermes_grid.store.tree import Tree
from hermes_grid.text.terms import as_tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

_MOST_PARAMETERS = 900
_ENTRY = "SELECT id, text, start, end, section, date, topic, is_suspect FROM entries"


class File:
    __slots__ = ("is_private", "kind", "path", "revision", "size")

    def __init__(self, path: str, kind: str, revision: int, size: int, is_private: int) -> None:
        self.path = path
        self.kind = kind
        self.revision = revision
        self.size = size  # in entries
        self.is_private = bool(is_private)


class Index:
    def __init__(self, db: sqlite3.Connection, tree: Tree) -> None:
        self.db = db
        self.tree = tree
        self.unchecked: set[str] = set()  # files that there was no time to look at; their rows are not used

    def refresh(self, scope: str = schema.CORE, *, distrust_stamps: bool = False) -> None:
        for _ in range(2):  # a hand-written row may lead to a file that was not listed
            outside_domains = self.meta("outside domains")
            listing = Listing(self.tree, scope, outside_domains.splitlines())
            if distrust_stamps or listing.digest != self.meta(scope):
                from hermes_grid.index.refresh import refresh

                refresh(self, listing, distrust_stamps=distrust_stamps)
            if outside_domains == self.meta("outside domains"):
                break
        rows = self.db.execute("SELECT substr(name, 9), value FROM meta WHERE name GLOB 'setting:*'")
        self.tree.settings = Settings(dict(rows))

    def for_owner(self) -> Index:
        """The same cache with nothing withheld."""
        return Index(self.db, self.tree.for_owner())

    def meta(self, name: str) -> str:
        row = self.db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_meta(self, name: str, value: str) -> None:
        self.db.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))

    def files(self, ids: Iterable[int]) -> dict[int, File]:
        """Those of the files that this audience may see."""
        rows = self._among("SELECT id, path, kind, revision, size, is_private FROM files WHERE id", ids)
        shows_private = self.tree.shows_private
        found = {row[0]: File(*row[1:]) for row in rows if row[1] not in self.unchecked}
        return {number: file for number, file in found.items() if shows_private or not file.is_private}

    def file_ids(self, kind: str) -> list[int]:
        return [row[0] for row in self.db.execute("SELECT id FROM files WHERE kind = ? ORDER BY path", (kind,))]

    def file_at(self, path: str) -> int | None:
        row = self.db.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] if row else None

    def file_named(self, name: str, kind: str = schema.DOMAIN) -> int | None:
        """The one domain or skill that goes by this slug, title or file name."""
        name = name.strip().removesuffix(".md").rpartition("domains/")[2]
        if kind == schema.DOMAIN and (file := self.file_at(layout.domain_path(name))):
            return file
        named = (
            "SELECT DISTINCT file FROM names CROSS JOIN files ON id = file WHERE key = ? AND kind = ? LIMIT 2"
        )
        for key in name_keys(name):
            if rows := self.db.execute(named, (key, kind)).fetchall():
                return rows[0][0] if len(rows) == 1 else None
        return None

    def add_names(self, file: int, names: list[str]) -> None:
        keys = [(key, file) for name in names for key in name_keys(name)]
        self.db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, 1)", keys)

    def subjects(self, ids: Sequence[int]) -> dict[int, Subject]:
        """In the order asked for, whoever the audience is."""
        found: dict[int, Subject] = {}
        sql = "SELECT path, is_private, subjects.* FROM files JOIN subjects ON file = id WHERE id"
        rows = sorted(self._among(sql, ids), key=lambda row: row[3])
        for path, is_private, file, by_hand, title, priority, *lists in rows:
            fields: dict[str, list[str]] = {
                name: value.split("\n") if value else [] for name, value in zip(LIST_FIELDS, lists, strict=True)
            }
            if not by_hand:
                found[file] = Subject(path, title, priority, bool(is_private))
                found[file].own = fields
            elif file in found:
                found[file].by_hand = fields
        return {file: found[file] for file in ids if file in found}

    def domains(self) -> dict[int, Subject]:
        return self.subjects(self.file_ids(schema.DOMAIN))

    def subject_named(self, name: str, kind: str = schema.DOMAIN) -> Subject | None:
        file = self.file_named(name, kind)
        return self.subjects([file]).get(file) if file else None

    def triggers(self, keys: Iterable[str]) -> set[tuple[int, str]]:
        """The files and keywords that are filed under these keys."""
        return set(self._among("SELECT file, keyword FROM triggers WHERE key", keys))

    def entries_of(self, file: int, most: int = schema.POSITION) -> list[Entry]:
        """A file's entries in order, without the superseded ones."""
        first = file << schema.FILE_SHIFT
        rows = self.db.execute(f"{_ENTRY} WHERE id > ? AND id <= ?", (first, first + most))
        return [Entry(*row[1:]) for row in rows]

    def superseded_in(self, file: int) -> list[Entry]:
        first, last = schema.id_range(file)
        rows = self.db.execute(f"{_ENTRY} WHERE id > ? AND id <= ?", (first + schema.RETIRED, last))
        return [Entry(*row[1:]) for row in rows]

    def entries(self, ids: Iterable[int]) -> dict[int, Entry]:
        return {row[0]: Entry(*row[1:]) for row in self._among(f"{_ENTRY} WHERE id", ids)}

    def all_entries(self, kinds: Sequence[str], *, with_retired: bool = False) -> Iterator[tuple[str, Entry]]:
        """Path and entry, for every file of these kinds that this audience may see."""
        for number, file in self.files(n for kind in kinds for n in self.file_ids(kind)).items():
            rows = self.db.execute(f"{_ENTRY} WHERE id BETWEEN ? AND ?", schema.id_range(number)).fetchall()
            live = (row for row in rows if with_retired or not row[0] & schema.RETIRED)
            yield from ((file.path, Entry(*row[1:])) for row in live if row[0] & schema.POSITION)

    def revivable_entries(self) -> list[tuple[str, Entry]]:
        """Path and entry of the demoted and inbox entries that this audience may see."""
        rows = self.db.execute(f"{_ENTRY} JOIN revivable_ids USING (id)").fetchall()
        files = self.files({row[0] >> schema.FILE_SHIFT for row in rows})
        placed = ((files.get(row[0] >> schema.FILE_SHIFT), row) for row in rows)
        return [(file.path, Entry(*row[1:])) for file, row in placed if file and file.kind == schema.DOMAIN]

    def holders(self, table: str, term: str) -> list[int]:
        """The ids of the entries that hold a term. Quoting keeps it from ever being syntax."""
        quoted = '"' + as_tokens(term).replace('"', '""') + '"'
        return [
            row[0] for row in self.db.execute(f"SELECT rowid FROM {table} WHERE {table} MATCH ?", (quoted,))
        ]

    def revivable_count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM revivable_ids").fetchone()[0])

    def totals(self, kind: str | None = None) -> tuple[int, int]:
        """How many files have entries, and how many entries they have."""
        sql = "SELECT count(*), coalesce(sum(size), 0) FROM files WHERE size AND kind = coalesce(?, kind)"
        files, entries = self.db.execute(sql, (kind,)).fetchone()
        return files, entries

    def checkpoints(self) -> list[tuple[int, int, Checkpoint]]:
        """File, line and checkpoint, in the order they are written."""
        rows = self.db.execute("SELECT * FROM checkpoints ORDER BY file, line")
        return [(row[0], row[1], Checkpoint(*row[2:])) for row in rows]

    def private_paths(self) -> list[str]:
        return [
            row[0] for row in self.db.execute("SELECT path FROM files WHERE is_private AND kind != 'skill'")
        ]

    def title_of(self, file: int) -> str:
        first = file << schema.FILE_SHIFT
        return "".join(entry.text for entry in self.entries([first]).values())

    def problems(self) -> dict[str, GridError]:
        """The files that could not be read or understood."""
        sql = "SELECT path, problem, problem_zh, problem_line FROM files WHERE problem IS NOT NULL"
        return {row[0]: GridError(*row[1:]) for row in self.db.execute(sql)}

    def _among(self, sql: str, values: Iterable[object]) -> Iterator[Any]:
        listed = list(values)
        for start in range(0, len(listed), _MOST_PARAMETERS):
            chunk = listed[start : start + _MOST_PARAMETERS]
            yield from self.db.execute(f"{sql} IN ({','.join('?' * len(chunk))})", chunk)
