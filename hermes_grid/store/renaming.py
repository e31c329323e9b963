"""Rename a file. Windows refuses while anything has it open, if only a virus scanner for a moment."""

from __future__ import annotations

import os
import time

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)


def rename(origin: str, target: str) -> None:
    """It replaces the target, if there is one."""
    for pause in _PAUSES:
        try:
            return os.replace(origin, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(origin, target)
