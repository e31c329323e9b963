"""Health and the graph take seconds in a large tree. In a process of their own, they hold up nothing else."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.messages import verbatim
from hermes_grid.web import parts

SLOW_PARTS = ("health", "graph")


class SlowPart:
    """It is worked out once for each state of the files."""

    def __init__(self, grid: Grid, name: str) -> None:
        self._grid, self._name = grid, name
        self._lock = threading.Lock()
        self._version = ""
        self._part: dict[str, Any] = {}

    def get(self) -> dict[str, Any]:
        with self._lock:
            version = self._grid.run_without_index(parts.version)
            if version != self._version:
                self._part, self._version = self._work_out(), version
            return self._part

    def forget(self) -> None:
        """A fix may change what no version shows, such as a folder's mode."""
        self._version = ""

    def _work_out(self) -> dict[str, Any]:
        command = [sys.executable, "-m", __name__, self._name, self._grid.home]
        done = subprocess.run(
            command, cwd=Path(__file__).parents[2], capture_output=True, stdin=subprocess.DEVNULL
        )
        if done.returncode:
            raise GridError(verbatim(done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]))
        return dict(json.loads(done.stdout))


def _main(name: str, home: str) -> None:
    if sys.platform != "win32":
        os.nice(10)
    grid = Grid(home, dry_run=True)  # so it works on a copy of the cache, and locks nobody out
    try:
        print(json.dumps(grid.run(parts.served_part, name, {})))
    except GridError as error:
        sys.stderr.buffer.write(grid.voice.say(error.reason).encode("utf-8", "replace"))
        sys.exit(1)


if __name__ == "__main__":
    _main(*sys.argv[1:])
