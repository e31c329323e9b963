"""Open the cache for one job. Deleted, corrupt, locked or unwritable, it changes speed and nothing else."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable
from typing import TypeVar

import Stemmer

from hermes_grid.errors import explain
from hermes_grid.index import schema
from hermes_grid.index.database import Database
from hermes_grid.index.kept_open import kept_open
from hermes_grid.index.linked_looks import linked_looks
from hermes_grid.index.view import View
from hermes_grid.store import own_files, places
from hermes_grid.store.tree import Tree

Result = TypeVar("Result")

FILE = f"{places.CACHE}/index.sqlite"
_BUSY_SECONDS = 1.0
_VERSION = f"{schema.VERSION} {Stemmer.version()}"
_USABLE_BUT_NOT_WRITABLE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_CANTOPEN")


def with_view(tree: Tree, job: Callable[[View], Result]) -> Result:
    """Run the job on an index that matches the files.

    A failing cache can show itself at any query, and then the job starts again. So a job must not
    use the index after it has changed a file.
    """
    tree.require_home()
    try:
        return _first_that_works(tree, job)
    except OSError as error:
        raise explain(error).at(error.filename or tree.home) from None


def _first_that_works(tree: Tree, job: Callable[[View], Result]) -> Result:
    try:
        return _run(_in_memory_copy(tree) if tree.dry_run else _on_disk(tree), tree, job)
    except sqlite3.DatabaseError as error:
        is_sound = tree.dry_run or getattr(error, "sqlite_errorname", "").startswith(_USABLE_BUT_NOT_WRITABLE)
    if not is_sound:
        discard_cache(tree.home)
    try:
        return _run(_in_memory_copy(tree) if is_sound else _on_disk(tree), tree, job)
    except sqlite3.DatabaseError:
        return _run(_connect(":memory:"), tree, job)


def keep_caches_open() -> None:
    """For a process with one thread that runs job after job. The home is still checked before each."""
    kept_open.switch_on()
    linked_looks.switch_on()


def between_jobs() -> None:
    """Such a process calls this about once a second while it waits."""
    linked_looks.repeat()


def discard_cache(home: str) -> None:
    for suffix in ("", "-journal"):
        own_files.remove(os.path.join(home, FILE + suffix))


def _run(connection: sqlite3.Connection, tree: Tree, job: Callable[[View], Result]) -> Result:
    try:
        _prepare(connection)
        view = View(Database(connection, tree))
        view.refresh()
        tree.require_settings()
        result = job(view)
    except BaseException:
        kept_open.discard(connection)
        raise
    kept_open.give_back(connection)
    return result


def _connect(path: str) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)


def _on_disk(tree: Tree) -> sqlite3.Connection:
    path = os.path.join(tree.home, FILE)
    if connection := kept_open.take(path):
        return connection
    if not os.path.exists(path):
        try:
            os.close(os.open(own_files.prepare(tree.home, FILE), os.O_CREAT | os.O_WRONLY, 0o600))
            own_files.adopt(path)
        except OSError:
            return _connect(":memory:")
    connection = _connect(path)
    kept_open.note(connection, path)
    return connection


def _in_memory_copy(tree: Tree) -> sqlite3.Connection:
    copy, path = _connect(":memory:"), os.path.join(tree.home, FILE)
    if os.path.isfile(path):
        original = _connect(path)
        try:
            # Holding a read lock first makes a busy cache an error; `backup` alone would wait for ever.
            original.execute("BEGIN")
            original.execute("SELECT count(*) FROM sqlite_master").fetchall()
            original.backup(copy)
        finally:
            original.close()
    return copy


def _prepare(connection: sqlite3.Connection) -> None:
    is_empty = "SELECT NOT EXISTS (SELECT 1 FROM sqlite_master)"
    if connection.execute(is_empty).fetchone()[0]:
        connection.execute("PRAGMA page_size = 16384")
        connection.execute("BEGIN IMMEDIATE")
        if connection.execute(is_empty).fetchone()[0]:  # another process may have been quicker
            for statement in schema.TABLES:
                connection.execute(statement)
            connection.execute("INSERT INTO meta VALUES ('version', ?)", (_VERSION,))
        connection.execute("COMMIT")
    if connection.execute("SELECT value FROM meta WHERE name = 'version'").fetchall() != [(_VERSION,)]:
        raise sqlite3.DatabaseError("the cache is from another version")
