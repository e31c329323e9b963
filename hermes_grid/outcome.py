"""What every change reports."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Outcome:
    notes: list[str]  # what was done and why, in the tree's language
    changed: list[str]  # absolute paths
    id: int | None  # for `undo`; None if nothing was recorded
    dry_run: bool
