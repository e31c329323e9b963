"""Keep the two FTS5 tables filled with our own terms."""

from __future__ import annotations

import sqlite3

from hermes_grid.documents.records import FROM_USER
from hermes_grid.index import schema
from hermes_grid.index.refresh import batches
from hermes_grid.text.terms import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hermes_grid.index.queries import Index

Row = tuple[int, str, str]  # an entry's id, text and topic


def add_terms(db: sqlite3.Connection, table: str, rows: list[Row]) -> None:
    db.executemany(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", list(map(_with_terms, rows)))


def remove_terms(db: sqlite3.Connection, table: str, rows: list[Row]) -> None:
    """The tables keep no copy of the terms, so a delete must name them again."""
    db.executemany(
        f"INSERT INTO {table} ({table}, rowid, terms) VALUES ('delete', ?, ?)", map(_with_terms, rows)
    )


def make_searchable(index: Index, kind: str | None = None) -> bool:
    """Add the files that are not in the search table yet. False if time ran out."""
    waiting = "SELECT id FROM files WHERE NOT is_searchable AND kind = coalesce(?, kind) ORDER BY id"
    files = [row[0] for row in index.db.execute(waiting, (kind,))]
    done = 0
    for batch in batches(index, len(files)):
        rows: list[Row] = []
        for file in files[batch]:
            claim = "UPDATE files SET is_searchable = 1 WHERE id = ? AND NOT is_searchable"
            if index.db.execute(claim, (file,)).rowcount:
                texts = "SELECT id, text, topic FROM entries WHERE id BETWEEN ? AND ?"
                rows += index.db.execute(texts, schema.id_range(file))
            done += 1
        add_terms(index.db, "searchable", rows)
    return done == len(files)


def _with_terms(row: Row) -> tuple[int, str]:
    number, text, topic = row
    return number, tokens(f"{topic.removeprefix(FROM_USER)}\n{text}" if topic else text)
