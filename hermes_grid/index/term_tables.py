"""Keep the two FTS5 tables filled with our own terms, and look terms up in them."""

from __future__ import annotations

from collections.abc import Iterable

from hermes_grid.index import kinds, schema
from hermes_grid.index.database import Database
from hermes_grid.text.words.fold import fold
from hermes_grid.text.words.terms import as_tokens, tokens

NOTES, OTHERS = "note_terms", "other_terms"


def fill(db: Database, table: str) -> None:
    """Add the files that are not in the table yet, as far as time allows."""
    waiting = db.execute("SELECT id, kind FROM files WHERE NOT is_searchable ORDER BY id")
    files = [file for file, kind in waiting if _table_of(kind) == table]
    done = 0
    for batch in db.batches(len(files)):
        rows = []
        for file in files[batch]:
            claim = "UPDATE files SET is_searchable = 1 WHERE id = ? AND NOT is_searchable"
            if db.execute(claim, (file,)).rowcount:
                rows += _rows(db, file)
                if table == NOTES:
                    _note_words(db, file)
            done += 1
        db.execute_many(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", rows)
    db.lacks_terms |= done < len(files)


def remove(db: Database, file: int, kind: str) -> None:
    """The tables keep no copy of the terms, so a delete must name them again."""
    table = _table_of(kind)
    db.execute_many(f"INSERT INTO {table} ({table}, rowid, terms) VALUES ('delete', ?, ?)", _rows(db, file))


def holders(db: Database, table: str, expression: str, most: int = -1) -> list[int]:
    """The ids of the entries that match."""
    rows = db.execute(f"SELECT rowid FROM {table} WHERE {table} MATCH ? LIMIT ?", (expression, most))
    return [number for (number,) in rows]


def count(db: Database, table: str, expression: str, most: int) -> int:
    sql = f"SELECT count(*) FROM (SELECT 1 FROM {table} WHERE {table} MATCH ? LIMIT ?)"
    return int(db.execute(sql, (expression, most)).fetchone()[0])


def matching(all_of: Iterable[str], any_of: Iterable[str] = ()) -> str:
    """An expression for FTS5. Quoting keeps a term from ever being syntax."""

    def quoted(term: str) -> str:
        return '"' + as_tokens(term).replace('"', '""') + '"'

    needed = list(map(quoted, all_of))
    if alternatives := " OR ".join(map(quoted, any_of)):
        needed.append(f"({alternatives})")
    return " AND ".join(needed)


def _note_words(db: Database, file: int) -> None:
    """Which pairs of Chinese characters are words is decided here, where a dictionary can be afforded."""
    from hermes_grid.text.words.chinese import real_words

    texts = db.execute(
        "SELECT id, headings, text, cues FROM entries WHERE id BETWEEN ? AND ?", schema.id_range(file)
    )
    found = [
        (number, real_words(f"{headings}\n{text}") | set(fold(cues).split()))
        for number, headings, text, cues in texts
    ]
    db.execute_many(
        "UPDATE entries SET words = ?2 WHERE id = ?1", [(n, " ".join(words)) for n, words in found if words]
    )


def _table_of(kind: str) -> str:
    return NOTES if kind in kinds.NOTES else OTHERS


def _rows(db: Database, file: int) -> list[tuple[int, str]]:
    texts = db.execute(
        "SELECT id, headings, text, cues FROM entries WHERE id BETWEEN ? AND ?", schema.id_range(file)
    )
    return [(number, tokens("\n".join(filter(None, parts)))) for number, *parts in texts]
