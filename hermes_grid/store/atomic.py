"""Replace a file all at once, keeping its mode, its owner and any link that leads to it."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from contextlib import suppress

from hermes_grid.errors import explain
from hermes_grid.store.own_files import adopt, make_folder, remove, rename


class Replacement:
    """New content waits in a hidden sibling of the file until `land` renames it."""

    def __init__(self, path: str, token: str) -> None:
        self.target = os.path.realpath(path)
        self.temporary = os.path.join(os.path.dirname(self.target), f".grid-{token}.tmp")

    def stage(self, data: bytes) -> None:
        make_folder(os.path.dirname(self.target))
        self.discard()
        exists = os.path.exists(self.target)
        if exists and not os.access(self.target, os.W_OK):
            raise PermissionError(errno.EACCES, "The file is read-only", self.target)
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        with open(os.open(self.temporary, flags, 0o600 if exists else 0o666), "wb") as file:
            if exists:
                self._copy_owner_and_mode()
            else:
                adopt(self.temporary)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def land(self) -> None:
        rename(self.temporary, self.target)
        flush_folder(os.path.dirname(self.target))

    def discard(self) -> None:
        remove(self.temporary)

    def _copy_owner_and_mode(self) -> None:
        old, new = os.stat(self.target), os.stat(self.temporary)
        if sys.platform != "win32" and (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            # If this is refused, so is the write: Hermes takes a file it cannot read for empty.
            os.chown(self.temporary, old.st_uid, old.st_gid)
        shutil.copystat(self.target, self.temporary)
        os.utime(self.temporary)


def replace_file(path: str, data: bytes) -> None:
    """For a single file that needs no journal, such as a host's settings."""
    replacement = Replacement(path, os.urandom(6).hex())
    try:
        replacement.stage(data)
        replacement.land()
    except OSError as error:
        raise explain(error).at(path) from None
    finally:
        replacement.discard()


def flush_folder(folder: str) -> None:
    """Make a rename survive a power cut. Windows and some network shares cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
