"""Keep one hermes-grid process running between events."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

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
            process = self._hand_over(command, b"%s\t%s\n" % (json.dumps(home).encode(), event))
            return self._answer_of(process, seconds) if process else None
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

    def _hand_over(self, command: list[str], request: bytes) -> subprocess.Popen[bytes] | None:
        if self._process and _takes_up(self._process, request):
            return self._process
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
        if _takes_up(self._process, request):
            self._failed_starts = 0
        else:
            self._failed_starts += 1
            self.stop()
        return self._process

    def _answer_of(self, process: subprocess.Popen[bytes], seconds: float) -> bytes:
        with _killed_after(process, seconds) as is_late:
            line = process.stdout.readline() if process.stdout else b""
            if line.endswith(b"\n"):
                return line
            raise (
                subprocess.TimeoutExpired("", seconds)
                if is_late.is_set()
                else WorkerDiedError("its process died")
            )


def _takes_up(process: subprocess.Popen[bytes], request: bytes) -> bool:
    with suppress(OSError), _killed_after(process, _TAKE_UP_SECONDS):
        if process.stdin and process.stdout:
            process.stdin.write(request)
            process.stdin.flush()
            return process.stdout.readline() == b"\n"
    return False


@contextmanager
def _killed_after(process: subprocess.Popen[bytes], seconds: float) -> Iterator[threading.Event]:
    """A kill ends a blocked read or write on every system. The event says whether it came to that."""
    is_late = threading.Event()

    def kill() -> None:
        is_late.set()
        process.kill()

    timer = threading.Timer(seconds, kill)
    timer.daemon = True
    timer.start()
    try:
        yield is_late
    finally:
        timer.cancel()


worker = _Worker()
