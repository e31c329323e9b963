"""Bring the cache into line with the files, one changed file at a time."""

from __future__ import annotations

import os
import time
import zlib
from collections.abc import Collection
from functools import partial

from hermes_grid import index, places, store
from hermes_grid.errors import GridError
from hermes_grid.guess.copies import is_copy, is_leftover
from hermes_grid.index.database import Database
from hermes_grid.index.listing import UNKNOWN, Listing
from hermes_grid.store import own_files
from hermes_grid.store.files import read_bytes

_CLOCK_TICK_SECONDS = 2  # of the coarsest file systems


def catch_up(db: Database, listing: Listing, distrust_stamps: bool) -> None:
    """Only a file that really changed is parsed, and only then are the parsers imported."""
    db.end_reading()
    known = _stamps(db, listing.scope)
    stamps = {path: stamp for path, stamp in listing.stamps.items() if _counts(db, path, listing.stamps)}
    stale = [path for path in known if path not in stamps]
    stale += [path for path, stamp in stamps.items() if distrust_stamps or known.get(path) != stamp]
    # Settings and known files go first: if time runs out, missing text does less harm than stale text.
    # The inbox may take many turns, so the domains that a keyword can load do not wait for it.
    stale.sort(key=lambda path: (path.startswith(places.DOMAINS), path not in known, path == places.INBOX))
    done = 0
    for path in db.in_batches(stale):
        db.set_meta(listing.scope, "")
        _refresh_file(db, listing, path)
        done += 1
    db.forget_orders()
    db.unchecked.update(stale[done:])
    if db.meta("needs settings") or db.meta("needs join"):
        db.execute("BEGIN IMMEDIATE")
        _derive(db)
        db.execute("COMMIT")
    if done == len(stale):
        _seal(db, listing, stamps)


def _refresh_file(db: Database, listing: Listing, path: str) -> None:
    data: bytes | GridError | None
    try:
        data = read_bytes(db.tree.home, path)
    except GridError as error:
        data = error
    # An unlisted domain file that can be read is just newer than the listing; any other has left the scope.
    if path not in listing.stamps and not (isinstance(data, bytes) and path.startswith(f"{places.DOMAINS}/")):
        data = None
    if not _counts(db, path, listing.stamps):  # its original has come back
        data = None
    marks = own_files.load(db.tree.home, places.HOT_MARKS) if path in db.tree.layout.entry_files else b""
    revision = zlib.crc32(data + marks if isinstance(data, bytes) else ascii(data).encode())
    stamp = listing.stamps.get(path, UNKNOWN)
    sources = [path, places.HOT_MARKS] if marks else [path]
    if isinstance(data, GridError) or any(_may_change_unseen(db.tree.absolute(each)) for each in sources):
        stamp = UNKNOWN  # what cannot be read now may be readable next time, or by another user
    kind = listing.kind_of(path)
    same = "UPDATE files SET stamp = ? WHERE path = ? AND revision = ? AND kind = ?"
    if data is None or not db.execute(same, (stamp, path, revision, kind)).rowcount:
        if data is None:
            index.load.forget_file(db, path)
        else:
            index.load.load_file(db, path, (listing.scope, kind, stamp, revision), data, marks)


def _derive(db: Database) -> None:
    """What depends on several files."""
    if db.meta("needs settings"):
        db.execute("DELETE FROM meta WHERE name GLOB 'setting:*'")
        for name, value in store.settings_files.load_settings(db.tree.layout).values.items():
            db.set_meta(f"setting:{name}", value)
        db.set_meta("needs settings", "")
    if db.meta("needs join"):
        index.join.join(db)
        db.set_meta("needs join", "")


def _seal(db: Database, listing: Listing, stamps: dict[str, int]) -> None:
    """Let the next read skip all this, unless a stamp is in doubt or another process has seen other files."""
    db.execute("BEGIN IMMEDIATE")
    if _stamps(db, listing.scope) == stamps and not db.meta("needs join"):
        db.set_meta(listing.scope, listing.digest)
    db.execute("COMMIT")


def _stamps(db: Database, scope: str) -> dict[str, int]:
    return dict(db.execute("SELECT path, stamp FROM files WHERE scope = ?", (scope,)))


def _counts(db: Database, path: str, paths: Collection[str]) -> bool:
    read = partial(own_files.load_text, db.tree.home)
    has_valid_name = path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)
    is_copy_of_index = path.startswith(places.INDEX[:-3]) and is_copy(
        path, [places.INDEX], read
    )  # listed apart
    return has_valid_name and not is_leftover(path, paths, read) and not is_copy_of_index


def _may_change_unseen(full: str) -> bool:
    """A second edit within the same tick of the clock would leave the stamp as it is."""
    try:
        status = os.stat(full)
    except OSError:
        return False
    return any(abs(time.time() - moment) < _CLOCK_TICK_SECONDS for moment in (status.st_mtime, status.st_ctime))
