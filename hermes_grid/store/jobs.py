"""When each scheduled job was installed, and when it last ran."""

from __future__ import annotations

import time
from typing import Any

from hermes_grid.store import places
from hermes_grid.store.state import load_state, save_state

JOB_DAYS = {"check": 7, "distill": 1}


def job_record(home: str, job: str) -> dict[str, Any]:
    """When the job was installed and when it last ran, with 0 for never. Empty if neither happened."""
    return load_state(home, job_file(job), installed=float, ran=float, findings=int)


def is_due(home: str, job: str) -> bool:
    """A schedule, if there is one, gets a day to run it first."""
    record = job_record(home, job)
    last = max(record.get("installed", 0), record.get("ran", 0))
    return bool(abs(time.time() - last) > (JOB_DAYS[job] + bool(record.get("installed"))) * 86400)


def record_job_installed(home: str, job: str) -> None:
    earlier = job_record(home, job) or {"ran": 0.0, "findings": 0}
    save_state(home, job_file(job), earlier | {"installed": time.time()})


def record_job_run(home: str, job: str, findings: int = 0) -> None:
    earlier = job_record(home, job) or {"installed": 0.0}
    save_state(home, job_file(job), earlier | {"ran": time.time(), "findings": findings})


def job_file(job: str) -> str:
    return f"{places.JOBS}/{job}.json"
