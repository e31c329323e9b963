"""Our jobs in Hermes' scheduler. Its commands exit 0 even when they fail, so jobs.json is the judge."""

from __future__ import annotations

import os
import subprocess
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hosts.hermes.home import hermes_root
from hermes_grid.hosts.hermes.scanner import find_hermes
from hermes_grid.hosts.hermes.speakers import JOBS_FILE, listed_jobs
from hermes_grid.hosts.setup import Job, Setup
from hermes_grid.store import own_files
from hermes_grid.store.jobs import JOB_DAYS

_SCRIPT = '''"""Written by `hermes-grid install cron`."""
import os, subprocess, sys
environment = {{k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "PYTHONHOME")}}
done = subprocess.run({command!a}, env=environment, stdout=subprocess.PIPE)
sys.stdout.buffer.write(done.stdout or {when_silent!r})
sys.exit(done.returncode)
'''
_NO_MODEL_CALL = b'{"wakeAgent": false}'


def set_jobs(setup: Setup, jobs: list[Job], deliver: str | None) -> None:
    """Make these the only jobs of ours."""
    tree = setup.tree
    for name in JOB_DAYS:
        script, job = f"hermes-grid-{name}.py", next((job for job in jobs if job.name == name), None)
        path, existing = tree.absolute(f"scripts/{script}"), _jobs_running(tree.home, script)
        target = deliver or next((str(old.get("deliver")) for old in existing), "local")
        if job:
            text = _SCRIPT.format(command=job.command, when_silent=_NO_MODEL_CALL if job.uses_model else b"")
            setup.write(path, text.encode())
        if [_essence(old) for old in existing] == ([(job.schedule, target, _prompt(job))] if job else []):
            continue
        if not tree.dry_run:
            _replace(setup, script, existing, job, target)
            if not job:
                own_files.remove(path)
        setup.changed.append(tree.absolute(JOBS_FILE))
        if job:
            setup.note("Hermes now runs {job}, and reports to {target}.", job=job.describe(tree), target=target)
        else:
            setup.note("Took the {name} job out of Hermes' scheduler.", name=name)


def _replace(setup: Setup, script: str, existing: list[dict[str, Any]], job: Job | None, target: str) -> None:
    home, output = setup.tree.home, ""
    if job:
        mode = [_prompt(job)] if job.uses_model else ["--no-agent"]
        options = ["--name", script.removesuffix(".py"), "--script", script, f"--deliver={target}"]
        output = _hermes(home, "create", job.schedule, *mode, *options)
    if len(_jobs_running(home, script)) > len(existing) or not job:
        for old in existing:
            output = _hermes(home, "remove", str(old.get("id")))
    if [_essence(new) for new in _jobs_running(home, script)] != (
        [(job.schedule, target, _prompt(job))] if job else []
    ):
        cause = output.strip().rpartition("\n")[2]
        raise GridError("Hermes did not make the change ({cause}). See `hermes cron list`.", cause=cause)


def _hermes(home: str, *words: str) -> str:
    program = find_hermes(home)
    if program is None:
        return "the `hermes` command was not found"
    # Without this, Hermes would follow its sticky active profile away from the default home.
    is_root_with_profiles = hermes_root(home) == home and os.path.exists(os.path.join(home, "active_profile"))
    command = [program, *(["--profile", "default"] if is_root_with_profiles else []), "cron", *words]
    environment = os.environ | {"HERMES_HOME": home}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
    return (done.stdout + done.stderr).decode("utf-8", "replace")


def _jobs_running(home: str, script: str) -> list[dict[str, Any]]:
    return [job for job in listed_jobs(home) if job.get("script") == script]


def _essence(job: dict[str, Any]) -> tuple[object, ...]:
    return (job.get("schedule") or {}).get("expr"), job.get("deliver"), job.get("prompt") or ""


def _prompt(job: Job) -> str:
    if not job.uses_model:
        return ""
    ending = "reply with one line on what you saved, or [SILENT] if nothing" if job.brief else "reply [SILENT]"
    return f"Do what the script output above describes, then {ending}."
