"""HERMES_GRID_OFF=1 gives one run of a host no memory."""

import os

SWITCHED_OFF = "Memory is switched off for this run."


def is_switched_off() -> bool:
    return os.environ.get("HERMES_GRID_OFF", "").strip().lower() not in ("", "0", "false", "no")
