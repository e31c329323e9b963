"""What git knows about a file that it could not merge."""

from __future__ import annotations

import os
import subprocess

from hermes_grid.errors import GridError
from hermes_grid.text.decode import Decoded

ANCESTOR, OURS, THEIRS = 1, 2, 3
_PATIENCE_SECONDS = 5


def unmerged_version(path: str, stage: int) -> str | None:
    """None without git, or once the conflict has been staged."""
    folder, name = os.path.split(path)
    command = ["git", "cat-file", "blob", f":{stage}:./{name}"]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            check=True,
        )
        return Decoded(done.stdout).text
    except (OSError, subprocess.SubprocessError, GridError):
        return None
