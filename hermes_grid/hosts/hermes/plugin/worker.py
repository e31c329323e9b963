"""Keep one hermes-grid process running between events."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from contextlib import suppress

_WAIT_SECONDS = 0.2  # for another thread's event
_TAKE_UP_SECONDS = 5
_MOST_FAILED_STARTS = 3  # an older program has no worker
_DECIDING_VARIABLES = ("HERMES_TIMEZONE", "TZ", "LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE", "PATH")


class WorkerDiedError(Exception):
    """It had taken the event up, so a write may have been made."""


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}


class _Worker:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._started_for: object = None
        self._failed_starts = 0

    def ask(self, command: list[str], home: str, event: bytes, seconds: float) -> bytes | None:
        """None if it did not take the event up, which may then be sent another way."""
        if not self._lock.acquire(timeout=_WAIT_SECONDS):
            return None
        try:
            purpose = command, os.getpid(), [os.environ.get(name) for name in _DECIDING_VARIABLES]
            if purpose != self._started_for:
                self.stop()
                self._started_for, self._failed_starts = purpose, 0
            return self._ask(command, b"%s\t%s\n" % (json.dumps(home).encode(), event), seconds)
        except BaseException:  # after an interrupt, its answer would be taken for that to the next event
            self.stop()
            raise
        finally:
            self._lock.release()

    def stop(self) -> None:
        """Every change is journalled, so a kill loses nothing."""
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()

    def _ask(self, command: list[str], request: bytes, seconds: float) -> bytes | None:
        if self._process and (answer := _Exchange(self._process, seconds).answer_to(request)):
            return answer
        self.stop()  # it was idle, is out of date, or has crashed or hung
        if self._failed_starts >= _MOST_FAILED_STARTS:
            return None
        self._process = subprocess.Popen(
            [*command, "hook", "hermes-worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=os.path.abspath(os.sep),
            env=environment(),
            start_new_session=True,  # Ctrl-C is meant for Hermes
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        exchange = _Exchange(self._process, seconds)
        answer = exchange.answer_to(request)
        self._failed_starts = 0 if answer or exchange.is_late else self._failed_starts + 1
        if not answer:
            self.stop()
        return answer


class _Exchange:
    """One event and its answer. A worker that is late is killed, which ends a blocked read on any system."""

    def __init__(self, process: subprocess.Popen[bytes], seconds: float) -> None:
        self._process, self._seconds = process, seconds
        self._is_taken_up = self.is_late = False
        self._over = threading.Event()

    def answer_to(self, request: bytes) -> bytes | None:
        pipe_in, pipe_out = self._process.stdin, self._process.stdout
        assert pipe_in and pipe_out
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            with suppress(OSError):
                pipe_in.write(request)
                pipe_in.flush()
                self._is_taken_up = pipe_out.readline() == b"\n"
            if not self._is_taken_up:
                return None
            if (line := pipe_out.readline()).endswith(b"\n"):
                return line
        finally:
            self._over.set()
        raise (
            subprocess.TimeoutExpired("", self._seconds)
            if self.is_late
            else WorkerDiedError("its process died")
        )

    def _watch(self) -> None:
        if self._over.wait(_TAKE_UP_SECONDS):
            return
        if not (self._is_taken_up and self._over.wait(self._seconds - _TAKE_UP_SECONDS)):
            self.is_late = True
            self._process.kill()


worker = _Worker()
