"""Keep the two FTS5 tables filled with our own terms, and look terms up in them."""

from __future__ import annotations

from collections.abc import Iterable

from hermes_grid.index import kinds, schema
from hermes_grid.index.database import Database
from hermes_grid.text.amended import writers_words
from hermes_grid.text.chinese import has_dictionary, real_words
from hermes_grid.text.fold import fold
from hermes_grid.text.plain import as_shown
from hermes_grid.text.terms import PREFIX, as_tokens, tokens_to_index

NOTES, OTHERS = "note_terms", "other_terms"


def fill(db: Database, table: str) -> None:
    """Add the files that are not in the table yet, as far as time allows."""
    waiting = db.execute("SELECT id, kind FROM files WHERE NOT is_searchable ORDER BY id")
    files = [file for file, kind in waiting if table_of(kind) == table]
    done = 0
    for file in db.in_batches(files):
        if db.execute(
            "UPDATE files SET is_searchable = 1 WHERE id = ? AND NOT is_searchable", (file,)
        ).rowcount:
            add(db, table, *schema.id_range(file))
        done += 1
    db.lacks_terms |= done < len(files)


def add(db: Database, table: str, first: int, last: int) -> None:
    """The entries with ids in this range."""
    texts = _texts(db, first, last)
    db.execute_many(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", _rows(texts))
    if table == NOTES:
        _note_words(db, texts)


def remove(db: Database, table: str, first: int, last: int) -> None:
    """The tables keep no copy of the terms, so a delete must name them again."""
    delete = f"INSERT INTO {table} ({table}, rowid, terms) VALUES ('delete', ?, ?)"
    db.execute_many(delete, _rows(_texts(db, first, last)))


def holders(db: Database, table: str, expression: str) -> list[int]:
    """The ids of the entries that match, retired ones too."""
    return [
        number for (number,) in db.execute(f"SELECT rowid FROM {table} WHERE {table} MATCH ?", (expression,))
    ]


def live_holders(db: Database, table: str, expression: str, most: int) -> list[int]:
    return [number for (number,) in db.execute(_live(table), (expression, most))]


def versions_holding(db: Database, table: str, expression: str) -> list[int]:
    """The ids of the earlier versions that match."""
    sql = f"""SELECT id FROM {table} CROSS JOIN entries ON id = {table}.rowid
        WHERE {table} MATCH ? AND {table}.rowid & {schema.RETIRED} AND successors != ''"""
    return [number for (number,) in db.execute(sql, (expression,))]


def last_holders(db: Database, table: str, expression: str, file: int, most: int) -> list[int]:
    """Those of one file's live entries that were stored last."""
    first = file << schema.FILE_SHIFT
    sql = (
        f"SELECT rowid FROM {table} WHERE {table} MATCH ? AND rowid BETWEEN ? AND ? ORDER BY rowid DESC LIMIT ?"
    )
    return [number for (number,) in db.execute(sql, (expression, first, first + schema.POSITION, most))]


def count(db: Database, table: str, expression: str, most: int) -> int:
    return int(db.execute(f"SELECT count(*) FROM ({_live(table)})", (expression, most)).fetchone()[0])


def _live(table: str) -> str:
    """The many versions of one note must not make its words look common."""
    return f"SELECT rowid FROM {table} WHERE {table} MATCH ? AND NOT rowid & {schema.RETIRED} LIMIT ?"


def matching(all_of: Iterable[str], any_of: Iterable[str] = ()) -> str:
    """An expression for FTS5. Quoting keeps a term from ever being syntax."""

    def quoted(term: str) -> str:
        word = term.removesuffix(PREFIX)
        return '"' + as_tokens(word).replace('"', '""') + '"' + term[len(word) :]

    needed = list(map(quoted, all_of))
    if alternatives := " OR ".join(map(quoted, any_of)):
        needed.append(f"({alternatives})")
    return " AND ".join(needed)


def _note_words(db: Database, texts: list[tuple[int, str, str]]) -> None:
    """Which pairs of Chinese characters are words is decided here, where a dictionary can be afforded."""
    found = [(number, real_words(text) | set(fold(cues).split())) for number, text, cues in texts]
    if any(not word.isascii() for _, words in found for word in words) and not has_dictionary():
        db.set_meta(schema.LACKS_DICTIONARY, "yes")
    db.execute_many(
        "UPDATE entries SET words = ?2 WHERE id = ?1", [(n, " ".join(words)) for n, words in found if words]
    )


def table_of(kind: str) -> str:
    return NOTES if kind in kinds.NOTES else OTHERS


def _rows(texts: list[tuple[int, str, str]]) -> list[tuple[int, str]]:
    return [(number, tokens_to_index(f"{text}\n{cues}".strip())) for number, text, cues in texts]


def _texts(db: Database, first: int, last: int) -> list[tuple[int, str, str]]:
    """Each entry's id, all the text by which it is found, and its cues."""
    sql = "SELECT id, names, headings, text, cues FROM entries WHERE id BETWEEN ? AND ?"
    return [
        (number, "\n".join(filter(None, [names, headings, writers_words(as_shown(text))])), cues)
        for number, names, headings, text, cues in db.execute(sql, (first, last))
    ]
