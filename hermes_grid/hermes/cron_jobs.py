"""Read the list of jobs that Hermes' scheduler keeps."""

from typing import Any

from hermes_grid.store.state import load_state

JOBS_FILE = "cron/jobs.json"


def listed_jobs(home: str) -> list[dict[str, Any]]:
    return [job for job in load_state(home, JOBS_FILE, jobs=list).get("jobs", []) if isinstance(job, dict)]
