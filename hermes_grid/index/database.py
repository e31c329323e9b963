"""The cache as it is stored, with nothing withheld. Only this package uses it; the rest read a View."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from hermes_grid.documents.names import name_keys
from hermes_grid.documents.records import LIST_FIELDS, Entry, Marks, Subject
from hermes_grid.index import kinds
from hermes_grid.store import places
from hermes_grid.store.tree import Tree

_MOST_PARAMETERS = 900
_BATCH = 250
_ENTRY_COLUMNS = (
    "id, text, section, date, headings, cues, until, flags, is_from_user_file, start, end, is_suspect"
)
_NO_MARKS = Marks()


class Database:
    def __init__(self, connection: sqlite3.Connection, tree: Tree) -> None:
        self.execute = connection.execute
        self.execute_many = connection.executemany
        self.close = connection.close
        self.tree = tree
        self.unchecked: set[str] = set()  # files that there was no time to look at; their rows are not used
        self.lacks_terms = False  # there was no time to add them all

    def meta(self, name: str) -> str:
        row = self.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_meta(self, name: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))

    def among(self, sql: str, values: Iterable[object]) -> Iterator[Any]:
        """The rows of a query that ends in a column's name, where that column has one of the values."""
        listed = list(values)
        for start in range(0, len(listed), _MOST_PARAMETERS):
            chunk = listed[start : start + _MOST_PARAMETERS]
            yield from self.execute(f"{sql} IN ({','.join('?' * len(chunk))})", chunk)

    def batches(self, total: int) -> Iterator[slice]:
        """Slices of some work, each in a transaction, so that what is done stays done if time runs out."""
        self.execute("PRAGMA cache_size = -16000")  # a batch then fits in memory
        for start in range(0, total, _BATCH):
            if start and self.tree.is_out_of_time:
                return
            self.execute("BEGIN IMMEDIATE")
            yield slice(start, start + _BATCH)
            self.execute("COMMIT")
            if self.tree.on_progress and total > _BATCH:
                self.tree.on_progress(min(start + _BATCH, total), total)

    def file_at(self, path: str) -> int | None:
        row = self.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] if row else None

    def file_named(self, name: str, kind: str = kinds.DOMAIN) -> int | None:
        """The one domain or skill that goes by this slug, title or file name."""
        name = name.strip().removesuffix(".md").rpartition("domains/")[2]
        if kind == kinds.DOMAIN and (file := self.file_at(places.domain_path(name))):
            return file
        named = (
            "SELECT DISTINCT file FROM names CROSS JOIN files ON id = file WHERE key = ? AND kind = ? LIMIT 2"
        )
        for key in name_keys(name):
            if rows := self.execute(named, (key, kind)).fetchall():
                return rows[0][0] if len(rows) == 1 else None
        return None

    def subjects(self, files: Sequence[int]) -> dict[int, Subject]:
        """In the order asked for."""
        found: dict[int, Subject] = {}
        sql = "SELECT path, is_private, subjects.* FROM files JOIN subjects ON file = id WHERE id"
        rows = sorted(self.among(sql, files), key=lambda row: row[3])
        for path, is_private, file, by_hand, title, priority, *lists in rows:
            fields = {name: list(_lines(value)) for name, value in zip(LIST_FIELDS, lists, strict=True)}
            if not by_hand:
                found[file] = Subject(path, title, priority, bool(is_private))
                found[file].own = fields
            elif file in found:
                found[file].by_hand = fields
        return {file: found[file] for file in files if file in found}

    def entries_where(self, condition: str, *values: object) -> dict[int, Entry]:
        return dict(
            map(
                _numbered_entry, self.execute(f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE {condition}", values)
            )
        )

    def entries_numbered(self, numbers: Iterable[int]) -> dict[int, Entry]:
        return dict(map(_numbered_entry, self.among(f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE id", numbers)))

    def add_entries(
        self, entries: dict[int, Entry], urgencies: dict[int, int], untidied: set[int], names: dict[int, str]
    ) -> None:
        """`names` are further words by which an entry is found."""
        rows = [
            (*_row(number, entry), urgencies.get(number, 0), int(number in untidied), names.get(number, ""))
            for number, entry in entries.items()
        ]
        slots = ", ".join("?" * len(rows[0]))
        self.execute_many(
            f"INSERT INTO entries ({_ENTRY_COLUMNS}, urgency, is_untidied, names) VALUES ({slots})", rows
        )


def _row(number: int, entry: Entry) -> tuple[object, ...]:
    text, section, date, headings, marks, is_users, start, end, is_suspect = entry
    written = "\n".join(marks.cues), marks.until, "" if marks == _NO_MARKS else " ".join(marks.flags)
    # Numbers, because sqlite3 binds a bool by a much slower path.
    return (
        number,
        text,
        section,
        date,
        "\n".join(headings),
        *written,
        int(is_users),
        start,
        end,
        int(is_suspect),
    )


def _numbered_entry(row: tuple[Any, ...]) -> tuple[int, Entry]:
    number, text, section, date, headings, cues, until, flags, is_users, start, end, is_suspect = row
    marks = Marks.of(_lines(cues), until, flags.split()) if cues or until or flags else _NO_MARKS
    return number, Entry(
        text, section, date, _lines(headings), marks, bool(is_users), start, end, bool(is_suspect)
    )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()
