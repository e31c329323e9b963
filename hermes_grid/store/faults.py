"""Faults that a hook swallowed so that the turn could go on. The Hermes plugin appends here too."""

from __future__ import annotations

import time

from hermes_grid.store import own_files, places

_KEPT = 50
_SHOWN_SECONDS = 7 * 86400


def log_fault(home: str, text: str) -> None:
    lines = own_files.load_text(home, places.FAULTS).splitlines()[1 - _KEPT :]
    own_files.save(home, places.FAULTS, "\n".join([*lines, f"{time.time():.3f}\t{' '.join(text.split())}\n"]))


def recent_faults(home: str) -> list[tuple[float, str]]:
    """Time and text of last week's faults, oldest first."""
    rows = (line.partition("\t") for line in own_files.load_text(home, places.FAULTS).splitlines())
    faults = [(float(when), text) for when, _, text in rows if when.replace(".", "", 1).isdecimal()]
    return [(when, text) for when, text in faults if abs(time.time() - when) < _SHOWN_SECONDS]
