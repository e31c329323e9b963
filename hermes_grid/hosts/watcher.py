"""Follow edits to the tree: keep the blocks in step, demote, and report new findings."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from dataclasses import replace

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from hermes_grid.checks.finding import ADVICE
from hermes_grid.checks.run import Report, check
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.index.listing import fingerprint, note_folders

_FOLLOW_FROM_AN_EDIT = ("stale-block", "private-in-hot", "memory-full", "over-limit")  # so they are fixed
_QUIET_SECONDS = 0.4  # one save is up to ten events
_MOST_WAITS = 10
_LOOK_ANYWAY_SECONDS = 10  # network shares and linked files send no events


class _Bell(FileSystemEventHandler):
    def __init__(self) -> None:
        self.rung = threading.Event()

    def on_any_event(self, event: FileSystemEvent) -> None:
        if event.event_type in ("created", "modified", "moved", "deleted"):  # our own reading raises others
            self.rung.set()

    def wait(self) -> None:
        self.rung.wait(_LOOK_ANYWAY_SECONDS)
        for _ in range(_MOST_WAITS):
            self.rung.clear()
            if not self.rung.wait(_QUIET_SECONDS):
                break


def watch(grid: Grid) -> Iterator[Report | GridError]:
    """What was fixed and what is newly wrong: once at the start, then after each change to the files."""
    bell, observer, folders = _Bell(), Observer(), grid.run_without_index(note_folders)
    observer.schedule(bell, grid.home)
    observer.start()
    watched: set[str] = set()
    reported: set[tuple[str, str, str]] = set()
    handled = None
    try:
        while True:
            for folder in set(filter(os.path.isdir, folders)) - watched:
                observer.schedule(bell, os.path.realpath(folder), recursive=True)
                watched.add(folder)
            state = grid.run_without_index(fingerprint)
            if state != handled:
                handled = state
                try:
                    report = grid.run(check, _FOLLOW_FROM_AN_EDIT, is_unattended=True)
                except GridError as error:
                    yield error
                    continue
                found = {(f.rule, f.path, f.message): f for f in report.findings if f.severity != ADVICE}
                yield replace(
                    report, findings=[finding for key, finding in found.items() if key not in reported]
                )
                reported = set(found)
            bell.wait()
    finally:
        observer.stop()
        observer.join()
