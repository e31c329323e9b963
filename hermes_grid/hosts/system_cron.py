"""Our jobs in the user's crontab. All its other lines stay as they were typed."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import zlib

from hermes_grid.errors import GridError
from hermes_grid.hosts.setup import Job, Setup

_HAS_NO_TABLE = re.compile(r"no crontab for|can't open '[^']*': No such file")  # the second is BusyBox


def set_jobs(setup: Setup, jobs: list[Job]) -> None:
    """Make these the only jobs of ours for this home."""
    program, home = shutil.which("crontab"), setup.tree.home
    if program is None:
        return
    if "\n" in home and jobs:
        raise GridError("cron cannot take a path with a line break. Rename the folder.")
    mark = f"hermes-grid {zlib.crc32(home.encode()):08x}"
    wanted = [_line(job, mark) for job in jobs]
    try:
        lines = _read(program)
    except OSError as error:
        if jobs:
            raise _refusal(error) from None
        return  # a crontab that may not be read holds nothing of ours
    if _marked(lines, mark) == wanted:
        return
    if not setup.tree.dry_run:
        try:
            _write(program, [line for line in lines if line not in _marked(lines, mark)] + wanted)
            has_stayed = _marked(_read(program), mark) == wanted
        except OSError as error:
            raise _refusal(error) from None
        if not has_stayed:
            raise _refusal("the change did not stay")
    setup.changed.append("crontab")
    for job in jobs:
        setup.note("Your crontab now runs {job}.", job=job.describe(setup.tree))
    if not jobs:
        setup.note("Took our jobs out of your crontab.")


def _refusal(error: object) -> GridError:
    cause = " ".join(str(error).split())
    return GridError("the crontab could not be changed ({cause}). Try --via hermes.", cause=cause)


def _marked(lines: list[str], mark: str) -> list[str]:
    return [line for line in lines if line.endswith(f"# {mark}")]


def _line(job: Job, mark: str) -> str:
    command = shlex.join(job.command).replace("%", r"\%")  # cron reads a bare one as a line break
    return f"{job.schedule} {command} # {mark}"


def _read(program: str) -> list[str]:
    done = subprocess.run([program, "-l"], stdin=subprocess.DEVNULL, capture_output=True)
    has_failed = done.returncode or (done.stderr and not done.stdout)
    if has_failed and not _HAS_NO_TABLE.search(os.fsdecode(done.stderr)):
        raise OSError(os.fsdecode(done.stderr))
    return os.fsdecode(done.stdout).removesuffix("\n").split("\n") if done.stdout else []


def _write(program: str, lines: list[str]) -> None:
    with tempfile.NamedTemporaryFile() as table:
        table.write(os.fsencode("".join(f"{line}\n" for line in lines)))
        table.flush()
        done = subprocess.run([program, table.name], stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        raise OSError(os.fsdecode(done.stderr))
