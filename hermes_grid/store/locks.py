"""File locks, taken exactly as Hermes takes its own so that each side keeps the other out."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from hermes_grid.errors import GridError, explain
from hermes_grid.store.own_files import adopt, make_folder

_POLL_SECONDS = 0.003


class BusyError(GridError):
    """Another program holds the lock."""


@contextmanager
def locked(path: str, wait: float) -> Iterator[None]:
    """The lock file is never truncated or removed: another process may be waiting on it."""
    try:
        descriptor = _open(path)
    except OSError as error:
        raise explain(error).at(path) from None
    try:
        deadline = time.monotonic() + wait
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise BusyError(
                    "{path}: another program has held this lock for {wait:g} seconds. Try again when it "
                    "is done.",
                    path=path,
                    wait=wait,
                )
            time.sleep(_POLL_SECONDS)
        try:
            yield
        finally:
            _unlock(descriptor)
    finally:
        os.close(descriptor)


def _open(path: str) -> int:
    make_folder(os.path.dirname(path))
    try:
        descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        return os.open(path, os.O_RDWR)
    adopt(path)
    guarded = path.removesuffix(".lock")
    if sys.platform != "win32" and os.geteuid() == 0 and os.path.isfile(guarded):
        status = os.stat(guarded)
        os.fchown(descriptor, status.st_uid, status.st_gid)
    return descriptor


if sys.platform == "win32":
    import msvcrt

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_UNLCK, 1)

else:
    import fcntl

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _unlock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)
