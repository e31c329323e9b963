"""The cache as it is stored, with nothing withheld. Only this package uses it; the rest read a View."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from hermes_grid import index, places
from hermes_grid.index import kinds, schema
from hermes_grid.model import LIST_FIELDS, Entry, Marks, Subject
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import last_amended
from hermes_grid.text.fold import name_keys

_MOST_PARAMETERS = 900
_BATCH = 250
_ENTRY_COLUMNS = (
    "id, text, section, date, headings, cues, until, flags, retired_on, successors, domain, origin, "
    "filed_under, "
    "is_from_user_file, start, end, is_suspect"
)
_NO_MARKS = Marks()
_Item = TypeVar("_Item")


class Database:
    def __init__(self, connection: sqlite3.Connection, tree: Tree) -> None:
        self.execute = connection.execute
        self.execute_many = connection.executemany
        self.close = connection.close
        self.tree = tree
        self.unchecked: set[str] = set()  # files that there was no time to look at; their rows are not used
        self.lacks_terms = False  # there was no time to add them all
        self._orders: dict[int, index.order.Order | None] | None = (
            None  # of the large files, each read when it is needed
        )
        self._is_reading = False
        self.has_stored_entries = False  # of a large file. However late it is, each call gets further.

    def order_of(self, file: int) -> index.order.Order | None:
        if self._orders is None:
            self._orders = {number: None for (number,) in self.execute("SELECT file FROM orders")}
        if file in self._orders and self._orders[file] is None:
            row = self.execute(
                "SELECT slots, positions, starts, ends FROM orders WHERE file = ?", (file,)
            ).fetchone()
            self._orders[file] = row and index.order.Order(*row)
        return self._orders.get(file)

    def forget_orders(self) -> None:
        self._orders = None

    def position_of(self, number: int) -> int:
        order, slot = self.order_of(number >> schema.FILE_SHIFT), number & schema.POSITION
        return order.position_in(slot) if order else slot

    def meta(self, name: str) -> str:
        row = self.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
        return str(row[0]) if row else ""

    def set_meta(self, name: str, value: str) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, value))

    def offer_meta(self, name: str, value: str) -> None:
        """For what can be worked out again, if the cache is busy or read-only."""
        self.end_reading()
        with suppress(sqlite3.OperationalError):
            self.set_meta(name, value)

    def begin_reading(self) -> None:
        """One lock then serves all the queries that follow, and no other process changes what they see."""
        self.end_reading()
        self.execute("BEGIN")
        self._is_reading = True

    def end_reading(self) -> None:
        if self._is_reading:
            self._is_reading = False
            self.execute("COMMIT")

    def among(self, sql: str, values: Iterable[object]) -> Iterator[Any]:
        """The rows of a query that ends in a column's name, where that column has one of the values."""
        listed = list(values)
        for start in range(0, len(listed), _MOST_PARAMETERS):
            chunk = listed[start : start + _MOST_PARAMETERS]
            yield from self.execute(f"{sql} IN ({','.join('?' * len(chunk))})", chunk)

    def in_batches(self, items: list[_Item]) -> Iterator[_Item]:
        """In transactions, so that what is done stays done when time runs out."""
        for start in range(0, len(items), _BATCH):
            self.end_reading()
            self.execute("PRAGMA cache_size = -16000")  # a batch then fits in memory
            self.execute("BEGIN IMMEDIATE")
            yield from items[start : start + _BATCH]
            self.execute("COMMIT")
            if self.tree.on_progress and len(items) > _BATCH:
                self.tree.on_progress(min(start + _BATCH, len(items)), len(items))
            if self.tree.is_out_of_time:
                return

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
        """By id. Those of one file are in its order, with the retired ones last."""
        found = self._placed(self.execute(f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE {condition}", values))
        return {
            number: found[number] for number in sorted(found, key=lambda n: (n // schema.RETIRED, found[n].end))
        }

    def entries_numbered(self, numbers: Iterable[int]) -> dict[int, Entry]:
        return self._placed(self.among(f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE id", numbers))

    def _placed(self, rows: Iterable[Any]) -> dict[int, Entry]:
        found = {}
        for row in rows:
            order = self.order_of(row[0] >> schema.FILE_SHIFT)
            found[row[0]] = _entry(
                row, order.lines_at(order.position_in(row[0] & schema.POSITION)) if order else None
            )
        return found

    def add_entries(
        self, entries: dict[int, Entry], urgencies: dict[int, int], untidied: set[int], names: dict[int, str]
    ) -> None:
        """`names` are further words by which an entry is found."""
        rows = [
            (
                *_row(number, entry),
                *(urgencies.get(number, 0), int(number in untidied), names.get(number, "")),
                *(entry.key, last_amended(entry.text), entry.digest),
            )
            for number, entry in entries.items()
        ]
        slots = ", ".join("?" * len(rows[0]))
        columns = f"{_ENTRY_COLUMNS}, urgency, is_untidied, names, key, amended_on, digest"
        self.execute_many(f"INSERT INTO entries ({columns}) VALUES ({slots})", rows)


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
        marks.retired_on,
        "\n".join(marks.successors),
        marks.domain,
        marks.origin,
        marks.filed_under,
        int(is_users),
        start,
        end,
        int(is_suspect),
    )


def _entry(row: tuple[Any, ...], lines: tuple[int, int] | None) -> Entry:
    _, text, section, date, headings, cues, until, flags, retired_on, successors, domain = row[:11]
    origin, filed_under, is_users, start, end, is_suspect = row[11:]
    marks = _NO_MARKS
    if cues or until or flags or domain or filed_under:
        marks = Marks(_lines(cues), until, domain=domain, retired_on=retired_on, successors=_lines(successors))
        marks = marks._replace(origin=origin, filed_under=filed_under).with_flags(flags.split())
    start, end = lines or (start, end)
    return Entry(text, section, date, _lines(headings), marks, bool(is_users), start, end, bool(is_suspect))


def _lines(text: str) -> tuple[str, ...]:
    return tuple(text.split("\n")) if text else ()
