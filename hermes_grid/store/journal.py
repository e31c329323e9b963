"""Carry a recorded change out on disk. The same code runs the first time and after a crash."""

from __future__ import annotations

import os

from hermes_grid import places
from hermes_grid.errors import GridError, explain
from hermes_grid.store import history, own_files
from hermes_grid.store.atomic import Replacement
from hermes_grid.store.files import read_bytes
from hermes_grid.store.history import Record, Step
from hermes_grid.store.own_files import rename
from hermes_grid.text.decode import Decoded
from hermes_grid.text.diff import ConflictError, distance, merge_entries, merge_lines
from hermes_grid.text.markdown import SEPARATOR, split_entries


def carry_out(home: str, record: Record) -> int:
    """Make the pending change and return its number, or take back what was done and raise."""
    writes = [_Write(home, step, f"{record.token}{number}") for number, step in enumerate(record.steps)]
    write = None
    try:
        # Everything is staged before anything lands, so a full disk changes nothing.
        for write in writes:
            write.stage()
        for write in writes:
            write.land()
    except (OSError, GridError, ConflictError) as error:
        for each in writes:
            each.discard()
        _roll_back(home, record)
        raise _refusal(error).at(write.full if write else home) from None
    if record.is_kept:
        return history.file_pending(home)
    os.unlink(os.path.join(home, history.PENDING))
    return 0


class _Write:
    def __init__(self, home: str, step: Step, token: str) -> None:
        self.home, self.step, self.token = home, step, token
        self.full = os.path.join(home, step.path)
        self.found: bytes | None = None
        self.wanted: bytes | None = None

    def stage(self) -> None:
        origin = os.path.join(self.home, self.step.moved_from)
        if self.step.moved_from and os.path.lexists(origin) and not os.path.lexists(self.full):
            own_files.make_folder(os.path.dirname(self.full))
            rename(origin, self.full)
        self.found = read_bytes(self.home, self.step.path)
        self.step.make_whole(self.found)
        self.wanted = _outcome(self.step, self.found)
        if self.wanted is not None and self.wanted != self.found:
            Replacement(self.full, self.token).stage(self.wanted)

    def land(self) -> None:
        if read_bytes(self.home, self.step.path) != self.found:  # editors take no lock
            self.stage()
        if self.wanted == self.found:
            self.discard()
        elif self.wanted is None:
            os.unlink(self.full)
        else:
            Replacement(self.full, self.token).land()

    def discard(self) -> None:
        Replacement(self.full, self.token).discard()


def _outcome(step: Step, found: bytes | None) -> bytes | None:
    """What the file should hold, given that it may have been edited since the step was planned."""
    if found in (step.before, step.after):
        return step.after
    if found is None or step.after is None:
        raise ConflictError
    current = Decoded(found)
    texts = Decoded(step.before or b"").text, Decoded(step.after).text, current.text
    if step.path in places.ENTRY_LISTS:
        return current.encode(SEPARATOR.join(merge_entries(*map(split_entries, texts))))
    before, after, lines = (text.split("\n") for text in texts)
    if distance(lines, after) < distance(lines, before):
        return found  # it had landed before the edit
    if step.before is None:
        raise ConflictError
    return current.encode("\n".join(merge_lines(before, after, lines)))


def _roll_back(home: str, record: Record) -> None:
    """Sources are restored before destinations, so stopping halfway can double an entry but not lose one."""
    for number, step in reversed(list(enumerate(record.steps))):
        found = _readable(home, step.path)
        step.make_whole(found)
        write = _Write(home, Step(step.path, step.after, step.before), f"{record.token}{number}")
        try:
            if found != step.before and _has_landed(step, found):
                write.stage()
                write.land()
            origin = os.path.join(home, step.moved_from)
            if step.moved_from and os.path.lexists(write.full) and not os.path.lexists(origin):
                rename(write.full, origin)
        except (OSError, GridError):
            write.discard()
            return  # the record stays pending, and the next command tries again
        except ConflictError:
            break
    own_files.remove(os.path.join(home, history.PENDING))


def _readable(home: str, path: str) -> bytes | None:
    try:
        return read_bytes(home, path)
    except GridError:
        return None


def _has_landed(step: Step, found: bytes | None) -> bool:
    try:
        return _outcome(step, found) == found
    except (ConflictError, GridError):
        return False


def _refusal(error: Exception) -> GridError:
    if isinstance(error, GridError):
        return error
    if isinstance(error, OSError):
        return explain(error)
    return GridError(
        "another program changed the same lines meanwhile, so our change was taken back. Run it again."
    )
