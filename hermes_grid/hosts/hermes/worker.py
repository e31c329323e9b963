"""Answer the plugin's events one after another, so that a turn does not pay for starting Python.

Each line in is the home as a JSON string, a tab, and an event. Out come an empty line, which says that the
event was taken up, and then the answer. Only imported code and open caches outlive an event.
"""

from __future__ import annotations

import gc
import json
import os
import queue
import sys
import threading
import time
from contextlib import suppress

from hermes_grid.hosts.hook import LARGEST_EVENT, answer
from hermes_grid.index.cache import between_jobs, keep_caches_open

IDLE_SECONDS = 600.0
_LAST_EVENT_SECONDS = 30
_LARGE_JOB_SECONDS = 1.0  # of CPU; it leaves a large heap behind


def work() -> None:
    gc.set_threshold(10_000)
    keep_caches_open()
    installed = _install_stamp()
    lines = queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[lines], daemon=True).start()
    while (line := _next_line(lines)) and _install_stamp() == installed:
        _send("")
        started = time.process_time()
        home, _, event = line.partition(b"\t")
        _send(answer("hermes", json.loads(home), event))
        # The Chinese dictionary alone is three times our size, and is seldom needed.
        if "rjieba" in sys.modules or time.process_time() - started > _LARGE_JOB_SECONDS:
            return


def _next_line(lines: queue.SimpleQueue[bytes]) -> bytes:
    """Empty when it is time to end."""
    deadline = time.monotonic() + IDLE_SECONDS
    while time.monotonic() < deadline:
        with suppress(queue.Empty):
            return lines.get(timeout=1)
        between_jobs()
    return b""


def _listen(lines: queue.SimpleQueue[bytes]) -> None:
    """The input ends when the parent does."""
    with open(sys.stdin.fileno(), "rb", closefd=False) as pipe:
        while (line := pipe.readline(LARGEST_EVENT)).endswith(b"\n"):  # `hook` reports a longer one
            lines.put(line)
    lines.put(b"")
    time.sleep(_LAST_EVENT_SECONDS)
    os._exit(1)


def _send(line: str) -> None:
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()


def _install_stamp() -> object:
    """After an upgrade, a late import would mix two releases."""
    with suppress(OSError):
        status = os.stat(__file__)
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns
    return None
