"""The record of changes: one zip file each, with every touched file before and after, or excerpts."""

from __future__ import annotations

import io
import json
import os
import time
import zipfile
import zlib
from dataclasses import dataclass, field
from typing import Any

from hermes_grid import places
from hermes_grid.store import own_files
from hermes_grid.store.atomic import Replacement
from hermes_grid.store.own_files import rename
from hermes_grid.text.diff import Gaps, excerpts_of

MAX_CHANGES = 500
MAX_BYTES = 64 * 1024 * 1024
PENDING = f"{places.HISTORY}/pending.zip"
OUTSIDE_EDIT = "outside edit"
EDIT_DURING_TURN = "edit during a turn"
LOST_FILE = "lost file"
_LARGE_FILE = 32 * 1024


@dataclass
class Step:
    """What happened to one file. None stands for no file."""

    path: str
    before: bytes | None
    after: bytes | None
    moved_from: str = ""
    may_be_cut: bool = False
    gaps: Gaps | None = None  # if `before` and `after` are only excerpts

    def cut(self) -> Step:
        if not (self.may_be_cut and self.before and self.after) or len(self.after) < _LARGE_FILE:
            return self
        before, after, gaps = excerpts_of(self.before, self.after)
        return Step(self.path, before, after, self.moved_from, gaps=gaps) if gaps.stretches else self

    def make_whole(self, found: bytes | None) -> None:
        """That takes the file as it was just before or after the step. Otherwise the excerpts must serve."""
        if self.gaps and (both := self.gaps.filled((self.before or b"", self.after or b""), found or b"")):
            (self.before, self.after), self.gaps = both, None


@dataclass
class Record:
    command: str
    notes: list[str]
    steps: list[Step]
    undoes: int = 0
    is_kept: bool = True  # False for a purge, whose steps hold the very text to erase
    time: float = field(default_factory=time.time)
    token: str = field(default_factory=lambda: os.urandom(6).hex())
    id: int = 0
    origin: str = ""  # of an import: the name in its notes' marks

    @property
    def is_observed(self) -> bool:
        """Whether someone else made the change, and we only kept the earlier text."""
        return self.command in (OUTSIDE_EDIT, EDIT_DURING_TURN, LOST_FILE)


def write_pending(home: str, record: Record) -> None:
    """From here on the change counts as made: whoever finds the record finishes it."""
    kept = ("command", "notes", "undoes", "is_kept", "time", "token", "origin")
    summary = {name: getattr(record, name) for name in kept}
    steps = [step.cut() for step in record.steps]
    summary["steps"] = [{"path": step.path, "moved_from": step.moved_from, "gaps": step.gaps} for step in steps]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        _add(archive, "change.json", json.dumps(summary, ensure_ascii=False).encode())
        for step in steps:
            for name, data in zip(_names_of(step.path, step.gaps), (step.before, step.after), strict=True):
                if data is not None:
                    _add(archive, name, data)
    replacement = pending_replacement(home)
    try:
        replacement.stage(packed.getvalue())
        replacement.land()
    finally:
        replacement.discard()


def _names_of(path: str, gaps: Gaps | None) -> tuple[str, str]:
    """An older release finds no file under an excerpt's name, and so never takes one for the whole."""
    kind = "-excerpt" if gaps else ""
    return f"before{kind}/{path}", f"after{kind}/{path}"


def _read_step(fields: dict[str, Any], files: dict[str, bytes]) -> Step:
    gaps = None
    if fields.get("gaps"):
        stretches, (first, second) = fields["gaps"]
        gaps = Gaps([(int(a), int(b), int(length)) for a, b, length in stretches], (first, second))
    before, after = map(files.get, _names_of(fields["path"], gaps))
    return Step(fields["path"], before, after, fields["moved_from"], gaps=gaps)


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """With a fixed date: a zip cannot hold one before 1980, and a clock that was never set says 1970."""
    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def pending_replacement(home: str) -> Replacement:
    return Replacement(own_files.prepare(home, PENDING), "pending")


def file_pending(home: str, after: int = 0) -> int:
    """Give the pending record the next number, and drop the oldest records past the bound."""
    numbers = record_ids(home)
    number = max([after, *numbers]) + 1
    rename(os.path.join(home, PENDING), _path(home, number))
    size = 0
    for age, older in enumerate([number, *numbers]):
        size += os.path.getsize(_path(home, older))
        if age and (age >= MAX_CHANGES or size > MAX_BYTES):
            drop_record(home, older)
    return number


def drop_record(home: str, number: int) -> None:
    os.unlink(_path(home, number))


def record_ids(home: str) -> list[int]:
    """Newest first."""
    stems = (name.removesuffix(".zip") for name in own_files.names_in(home, places.HISTORY))
    return sorted((int(stem) for stem in stems if stem.isdecimal() and stem == f"{int(stem):06}"), reverse=True)


def read_record(home: str, number: int, *, with_files: bool | tuple[str, ...] = False) -> Record | None:
    """None for a record that is missing or damaged. Number 0 is the pending one. `with_files` may name some."""
    try:
        with zipfile.ZipFile(_path(home, number) if number else os.path.join(home, PENDING)) as archive:
            summary = json.loads(archive.read("change.json"))
            names = archive.namelist() if with_files else []
            if isinstance(with_files, tuple):
                names = [name for name in names if name.partition("/")[2] in with_files]
            files = {name: archive.read(name) for name in names}
        steps = [_read_step(fields, files) for fields in summary["steps"]]
        facts = [summary[name] for name in ("undoes", "is_kept", "time", "token")]
        record = Record(summary["command"], summary["notes"], steps, *facts)
        record.origin = str(summary.get("origin", ""))
        paths = [path for step in steps for path in (step.path, step.moved_from) if path]
        is_sound = record.token.isalnum() and all(map(places.is_writable_place, paths))
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        return None
    record.id = number
    return record if is_sound else None


def read_records(home: str) -> list[Record]:
    """Newest first, without the files' content."""
    return [record for number in record_ids(home) if (record := read_record(home, number))]


def undone_ids(records: list[Record]) -> set[int]:
    undone: set[int] = set()
    for record in records:
        if record.undoes and record.id not in undone:
            undone.add(record.undoes)
    return undone


def _path(home: str, number: int) -> str:
    return os.path.join(home, places.HISTORY, f"{number:06}.zip")
