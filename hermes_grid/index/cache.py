"""Open the cache for one job. Deleted, corrupt, locked or unwritable, it changes speed and nothing else."""

from __future__ import annotations

import os
import sqlite3
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Concatenate, ParamSpec, TypeVar

import Stemmer

from hermes_grid import places, store
from hermes_grid.errors import explain
from hermes_grid.index import schema
from hermes_grid.index.database import Database
from hermes_grid.index.listing import linked_looks
from hermes_grid.index.view import View
from hermes_grid.store import own_files
from hermes_grid.store.own_files import is_behind
from hermes_grid.store.tree import Tree, require_home
from hermes_grid.text.chinese import has_dictionary

_MOST_KEPT = 4

Result = TypeVar("Result")
Rest = ParamSpec("Rest")  # of a job's arguments
Job = TypeVar("Job")
_PART_OF_A_TURN: set[object] = set()
_DESPITE_BROKEN_SETTINGS: set[object] = set()

FILE = f"{places.CACHE}/index.sqlite"
_BUSY_SECONDS = 1.0
_VERSION = f"{schema.VERSION} {Stemmer.version()}"
_USABLE_BUT_NOT_WRITABLE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_READONLY", "SQLITE_FULL", "SQLITE_CANTOPEN")


class KeptOpen:
    """For one thread. It keeps nothing until it is switched on."""

    def __init__(self) -> None:
        self._is_on = False
        self._idle: dict[str, sqlite3.Connection] = {}
        self._opened_on: dict[sqlite3.Connection, tuple[str, object]] = {}

    def switch_on(self) -> None:
        self._is_on = sys.platform != "win32"  # there, a purge could not delete a cache that is open

    def take(self, path: str) -> sqlite3.Connection | None:
        """None if there is none, or if the file has been deleted or replaced since."""
        connection = self._idle.pop(path, None)
        if connection and self._opened_on[connection] != (path, _identity(path)):
            self.discard(connection)
            return None
        return connection

    def note(self, connection: sqlite3.Connection, path: str) -> None:
        if self._is_on:
            self._opened_on[connection] = path, _identity(path)

    def give_back(self, connection: sqlite3.Connection) -> None:
        with suppress(sqlite3.ProgrammingError):  # the job closed it
            if connection in self._opened_on and not connection.in_transaction:
                path = self._opened_on[connection][0]
                if self._idle.setdefault(path, connection) is connection:
                    if len(self._idle) > _MOST_KEPT:
                        self.discard(self._idle.pop(next(iter(self._idle))))
                    return
        self.discard(connection)

    def discard(self, connection: sqlite3.Connection) -> None:
        self._opened_on.pop(connection, None)
        connection.close()


def _identity(path: str) -> object:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_dev, status.st_ino
    return None


kept_open = KeptOpen()


def run_job(
    tree: Tree, job: Callable[Concatenate[View, Rest], Result], /, *args: Rest.args, **options: Rest.kwargs
) -> Result:
    """Run the job on an index that matches the files.

    A failing cache can show itself at any query, and then the job starts again. So a job must not
    use the index after it has changed a file.
    """

    def checked(view: View) -> Result:
        if job not in _DESPITE_BROKEN_SETTINGS:
            tree.require_settings()
        return job(view, *args, **options)

    require_home(tree)
    if not (tree.dry_run or job in _PART_OF_A_TURN) and is_behind(tree.home):
        store.writer.catch_up(tree)
    try:
        return _first_that_works(tree, checked)
    except OSError as error:
        raise explain(error).at(error.filename or tree.home) from None


def part_of_a_turn(job: Job) -> Job:
    """Such a job leaves an interrupted change for a later one to finish, since a turn changes no note."""
    _PART_OF_A_TURN.add(job)
    return job


def despite_broken_settings(job: Job) -> Job:
    """Defaults stand in for them, so that the job can say what is wrong."""
    _DESPITE_BROKEN_SETTINGS.add(job)
    return job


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
    meta = dict(
        connection.execute("SELECT * FROM meta WHERE name IN ('version', ?)", [schema.LACKS_DICTIONARY])
    )
    if meta.get("version") != _VERSION or (schema.LACKS_DICTIONARY in meta and has_dictionary()):
        raise sqlite3.DatabaseError("the cache is from another version, or can now be made better")
