"""Our jobs in the user's crontab."""

from __future__ import annotations

import re
import shlex
import shutil
import zlib
from typing import Any

from crontab import CronItem, CronTab

from hermes_grid.errors import GridError
from hermes_grid.hosts.job import Job
from hermes_grid.hosts.setup_steps import Setup

_BUSYBOX_HAS_NO_TABLE = re.compile(r"can't open '[^']*': No such file")


class _VerbatimTab(CronTab):  # type: ignore[misc]
    """The library rewrites every line, and disables those it cannot parse. Others' jobs must stay as typed."""

    def __init__(self, program: str) -> None:
        self.typed: list[str] = []
        super().__init__(tab="")
        self.cron_command, self.intab, self._user = program, None, True
        try:
            self.read()
        except OSError as error:
            if not _BUSYBOX_HAS_NO_TABLE.search(str(error)):
                raise

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__("typed" if name == "lines" else name, value)

    def lines_marked(self, mark: str) -> list[str]:
        return [line for line in self.typed if line.endswith(f"# {mark}")]

    def render(self, *args: Any, **options: Any) -> str:
        return "".join(f"{line}\n" for line in self.typed)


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
        tab = _VerbatimTab(program)
    except (OSError, UnicodeError) as error:
        if jobs:
            raise _refusal(error) from None
        return  # a crontab that may not be read holds nothing of ours
    ours = tab.lines_marked(mark)
    if ours == wanted:
        return
    others = [line for line in tab.typed if line not in ours]
    tab.typed = (others[:-1] if others[-1:] == [""] else others) + wanted
    if not setup.tree.dry_run:
        try:
            tab.write()
        except OSError as error:
            raise _refusal(error) from None
        if _VerbatimTab(program).lines_marked(mark) != wanted:
            raise _refusal("the change did not stay")
    setup.changed.append("crontab")
    for job in jobs:
        setup.note("Your crontab now runs {job}.", job=job.describe(setup.tree))
    if not jobs:
        setup.note("Took our jobs out of your crontab.")


def _refusal(error: object) -> GridError:
    cause = " ".join(str(error).split())
    return GridError("the crontab could not be changed ({cause}). Try --via hermes.", cause=cause)


def _line(job: Job, mark: str) -> str:
    item = CronItem(comment=mark)
    item.set_command(shlex.join(job.command))
    item.setall(job.schedule)
    return str(item.render())
