"""When each scheduled job and each background call to the model last ran, and when the next is due."""

from __future__ import annotations

import time
from typing import Any

from hermes_grid import places
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree

JOB_DAYS = {"check": 7, "distill": 1}

DAILY_LIMIT = 24
_DAY = 86400
_LONGEST_CALL = 900  # seconds; after that, whoever made it is taken to have died
_FIRST_RETRY = 300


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


def record_job_run(tree: Tree, job: str, findings: int = 0) -> None:
    if not tree.dry_run:
        earlier = job_record(tree.home, job) or {"installed": 0.0}
        save_state(tree.home, job_file(job), earlier | {"ran": time.time(), "findings": findings})


def job_file(job: str) -> str:
    return f"{places.JOBS}/{job}.json"


_FILE = job_file("tidy")


class ModelCalls:
    """Read and change it under the tree's lock."""

    def __init__(self, home: str) -> None:
        self._home, self._now = home, time.time()
        state = load_state(home, _FILE, calls=list, resume=float, failures=int, ran=float, error=str)
        calls = (call for call in state.get("calls", []) if isinstance(call, float))
        self.recent = [call for call in calls if abs(self._now - call) < _DAY]
        self.ran: float = state.get("ran", 0.0)
        self.error: str = state.get("error", "")
        totals = load_state(home, _FILE, total=int, tokens=int)
        self.total: int = totals.get("total", len(self.recent))  # calls ever made
        self.tokens: int = totals.get("tokens", 0)  # as the provider counted them
        self._failures: int = state.get("failures", 0)
        self._resume: float = state.get("resume", 0.0)

    @property
    def may_call(self) -> bool:
        is_waiting = self._now < self._resume <= self._now + _DAY  # later than that is a clock that was wrong
        return len(self.recent) < DAILY_LIMIT and not is_waiting

    def begin(self) -> bool:
        """False if the call could not be counted, and so must not be made."""
        self.recent.append(self._now)
        self.total += 1
        self._resume = self._now + _LONGEST_CALL
        return self._save()

    def end(self, error: str = "", tokens: int = 0) -> None:
        """Each failure in a row doubles the wait."""
        self._failures = min(self._failures + 1, 10) if error else 0
        wait = min(_FIRST_RETRY * 2 ** (self._failures - 1), _DAY) if error else 0
        self.tokens += tokens
        self.ran, self.error, self._resume = self._now, error, self._now + wait
        self._save()

    def _save(self) -> bool:
        state = {"calls": self.recent, "resume": self._resume, "failures": self._failures}
        used = {"ran": self.ran, "error": self.error, "total": self.total, "tokens": self.tokens}
        return save_state(self._home, _FILE, state | used)
