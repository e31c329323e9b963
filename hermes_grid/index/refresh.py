"""Bring the cache into line with the files, one changed file at a time."""

from __future__ import annotations

import os
import time
import zlib

from hermes_grid.errors import GridError
from hermes_grid.index.listing import UNKNOWN, Listing
from hermes_grid.store import layout
from hermes_grid.store.files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hermes_grid.index.queries import Index

_BATCH = 250
_CLOCK_TICK_SECONDS = 2  # of the coarsest file systems


def refresh(index: Index, listing: Listing, *, distrust_stamps: bool = False) -> None:
    """Only a file that really changed is parsed, and only then are the parsers imported."""
    known = _stamps(index, listing.scope)
    stamps = {path: stamp for path, stamp in listing.stamps.items() if path in known or _counts(path)}
    stale = [path for path in known if path not in stamps]
    stale += [path for path, stamp in stamps.items() if distrust_stamps or known.get(path) != stamp]
    # Settings and known files go first: if time runs out, missing text does less harm than stale text.
    stale.sort(key=lambda path: (path.startswith(layout.DOMAINS) and path != layout.INBOX, path not in known))
    done = 0
    for batch in batches(index, len(stale)):
        index.set_meta(listing.scope, "")
        for path in stale[batch]:
            _refresh_file(index, listing, path)
            done += 1
    index.unchecked.update(stale[done:])
    if index.meta("needs settings") or index.meta("needs join"):
        index.db.execute("BEGIN IMMEDIATE")
        _derive(index)
        index.db.execute("COMMIT")
    if done == len(stale):
        _seal(index, listing, stamps)


def batches(index: Index, total: int) -> Iterator[slice]:
    """Slices of the work, each in a transaction, so that what is done stays done if time runs out."""
    index.db.execute("PRAGMA cache_size = -16000")  # a batch then fits in memory
    for start in range(0, total, _BATCH):
        if start and index.tree.is_out_of_time:
            return
        index.db.execute("BEGIN IMMEDIATE")
        yield slice(start, start + _BATCH)
        index.db.execute("COMMIT")
        if index.tree.on_progress and total > _BATCH:
            index.tree.on_progress(min(start + _BATCH, total), total)


def _refresh_file(index: Index, listing: Listing, path: str) -> None:
    data: bytes | GridError | None
    try:
        data = read_bytes(index.tree.home, path)
    except GridError as error:
        data = error
    # An unlisted domain file that can be read is just newer than the listing; any other has left the scope.
    if path not in listing.stamps and not (isinstance(data, bytes) and path.startswith(f"{layout.DOMAINS}/")):
        data = None
    revision = zlib.crc32(data if isinstance(data, bytes) else ascii(data).encode())
    stamp = listing.stamps.get(path, UNKNOWN)
    if isinstance(data, GridError) or _may_change_unseen(index.tree.absolute(path)):
        stamp = UNKNOWN  # what cannot be read now may be readable next time, or by another user
    kind = listing.kind_of(path)
    same = "UPDATE files SET stamp = ? WHERE path = ? AND revision = ? AND kind = ?"
    if data is None or not index.db.execute(same, (stamp, path, revision, kind)).rowcount:
        from hermes_grid.index.load import forget_file, load_file

        if data is None:
            forget_file(index, path)
        else:
            load_file(index, path, (listing.scope, kind, stamp, revision), data)


def _derive(index: Index) -> None:
    """What depends on several files."""
    if index.meta("needs settings"):
        from hermes_grid.store.settings_files import load_settings

        index.db.execute("DELETE FROM meta WHERE name GLOB 'setting:*'")
        for name, value in load_settings(index.tree.home).values.items():
            index.set_meta(f"setting:{name}", value)
        index.set_meta("needs settings", "")
    if index.meta("needs join"):
        from hermes_grid.index.join import join

        join(index)
        index.set_meta("needs join", "")


def _seal(index: Index, listing: Listing, stamps: dict[str, int]) -> None:
    """Let the next read skip all this, unless a stamp is in doubt or another process has seen other files."""
    index.db.execute("BEGIN IMMEDIATE")
    if _stamps(index, listing.scope) == stamps and not index.meta("needs join"):
        index.set_meta(listing.scope, listing.digest)
    index.db.execute("COMMIT")


def _stamps(index: Index, scope: str) -> dict[str, int]:
    return dict(index.db.execute("SELECT path, stamp FROM files WHERE scope = ?", (scope,)))


def _counts(path: str) -> bool:
    has_valid_name = path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)
    return has_valid_name and not layout.is_leftover(path)


def _may_change_unseen(full: str) -> bool:
    """A second edit within the same tick of the clock would leave the stamp as it is."""
    try:
        status = os.stat(full)
    except OSError:
        return False
    return any(abs(time.time() - moment) < _CLOCK_TICK_SECONDS for moment in (status.st_mtime, status.st_ctime))
