"""Measure whole processes. Linux only."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float  # of CPU, user and system
    output: str


def measure(
    command: list[str | Path], stdin: str = "", cwd: Path | None = None, env: dict[str, str] | None = None
) -> Cost:
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin.encode())
        given.seek(0)
        process = subprocess.Popen(
            command, stdin=given, stdout=printed, stderr=printed, cwd=cwd, env=os.environ | (env or {})
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        printed.seek(0)
        return Cost(usage.ru_utime + usage.ru_stime, printed.read().decode("utf-8", "replace"))


def peak_megabytes(python: Path, words: list[str | Path]) -> float:
    """The process reports its own peak: the kernel's figure for a child can include its parent's."""
    code = "from hermes_grid.__main__ import main; main(); print(open('/proc/self/status').read())"
    output = measure([python, "-P", "-c", code, *words]).output
    return int(output.rpartition("VmHWM:")[2].split()[0]) / 1024
