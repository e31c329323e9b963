"""Connections that a long-lived process keeps between jobs. Opening one costs a third of a turn."""

from __future__ import annotations

import os
import sqlite3
import sys
from contextlib import suppress

_MOST_KEPT = 4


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
