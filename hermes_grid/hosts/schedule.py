"""Set up the weekly check and the nightly distill with whichever scheduler there is."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import zlib

from hermes_grid.errors import GridError
from hermes_grid.hosts import system_cron
from hermes_grid.hosts.hermes import cron as hermes_cron
from hermes_grid.hosts.hermes.config import plugin_state
from hermes_grid.hosts.hermes.scanner import find_hermes
from hermes_grid.hosts.setup import Job, Setup, own_command
from hermes_grid.messages import verbatim
from hermes_grid.store import own_files
from hermes_grid.store.jobs import JOB_DAYS, job_file, record_job_installed


def install(setup: Setup, via: str | None, deliver: str | None, distill: str | None, brief: bool) -> None:
    home = setup.tree.home
    via = _choose_scheduler(home, via, needs_hermes=bool(deliver) or distill == "prompt")
    if distill == "prompt" and plugin_state(home) != "on":
        raise GridError("the model saves through the plugin's tools. Run `hermes-grid install hermes` first.")
    setup.ensure_tree()
    jobs = [Job("check", "0 9 * * 1", _command(home, "check", "--fix"))]
    if distill:
        options = ["--prompt"] if distill == "prompt" else []
        if brief:
            options.append("--brief")
        jobs.append(
            Job(
                "distill",
                "30 3 * * *",
                _command(home, "distill", *options),
                uses_model=distill == "prompt",
                brief=brief,
            )
        )
    if via is None:
        setup.note("There is no crontab and no Hermes here. On Windows, run this in a Command Prompt:")
        setup.messages += [verbatim(_task_command(home, job)) for job in jobs]
        return
    _set_jobs(setup, jobs if via == "system" else [], jobs if via == "hermes" else [], deliver)
    if not setup.changed:
        setup.note("The schedule is already set up.")
    if via == "system":
        setup.note("Findings go to cron's mail, and `hermes-grid status` shows the last run.")
    else:
        setup.note("Hermes runs jobs only while its gateway is running.")
    if via == "hermes" and deliver in (None, "local"):
        setup.note("Reports are only saved under cron/output/. To be told, add --deliver telegram or the like.")


def uninstall(setup: Setup) -> None:
    _set_jobs(setup, [], [], None)
    if not setup.changed:
        setup.note("No job of ours was scheduled for this home.")
    if sys.platform == "win32":
        setup.note("If you used Task Scheduler, delete the hermes-grid tasks there.")


def _choose_scheduler(home: str, via: str | None, *, needs_hermes: bool) -> str | None:
    available = {"system": shutil.which("crontab"), "hermes": find_hermes(home)}
    if via == "system" and needs_hermes:
        raise GridError("--deliver and `--distill prompt` need --via hermes.")
    via = via or (
        "hermes" if needs_hermes else next((name for name, found in available.items() if found), None)
    )
    if via and not available[via]:
        program = "crontab" if via == "system" else "hermes"
        raise GridError("the `{program}` command was not found. Put it on PATH and try again.", program=program)
    return via


def _set_jobs(setup: Setup, in_system: list[Job], in_hermes: list[Job], deliver: str | None) -> None:
    """A job lives in one scheduler only. The new one is set first, so a failure leaves the old one running."""
    if in_system:
        system_cron.set_jobs(setup, in_system)
    hermes_cron.set_jobs(setup, in_hermes, deliver)
    if not in_system:
        system_cron.set_jobs(setup, [])
    tree = setup.tree
    if tree.dry_run or not os.path.isdir(tree.home):
        return
    for name in JOB_DAYS:
        if name in (job.name for job in in_system + in_hermes):
            record_job_installed(tree.home, name)
        else:
            own_files.remove(tree.absolute(job_file(name)))


def _command(home: str, *words: str) -> list[str]:
    return [*own_command(), "--home", home, *words, "--scheduled"]


def _task_command(home: str, job: Job) -> str:
    when = "/SC WEEKLY /D MON /ST 09:00" if job.name == "check" else "/SC DAILY /ST 03:30"
    action = subprocess.list2cmdline(job.command).replace('"', '\\"')
    return (
        f'schtasks /Create /F /TN "hermes-grid {job.name} '
        f'{zlib.crc32(home.encode()):08x}" {when} /TR "{action}"'
    )
