"""Follow edits to the tree: keep the blocks in step, demote, and report new findings."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from hermes_grid.errors import GridError
from hermes_grid.health.finding import ADVICE
from hermes_grid.hosted import HostedGrid
from hermes_grid.store import places

if TYPE_CHECKING:
    from hermes_grid.health.check import Report

_FOLDERS = (places.KNOWLEDGE, places.PROJECTS, places.SKILLS, "memories")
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


def watch(grid: HostedGrid) -> Iterator[Report | GridError]:
    """What was fixed and what is newly wrong: once at the start, then after each change to the files."""
    tree, bell, observer = grid.tree(), _Bell(), Observer()
    tree.require_home()
    observer.schedule(bell, tree.home)
    observer.start()
    watched: set[str] = set()
    reported: set[tuple[str, str, str]] = set()
    handled = None
    try:
        while True:
            folders = map(tree.absolute, (*_FOLDERS, *tree.layout.note_folders))
            for folder in set(filter(os.path.isdir, folders)) - watched:
                observer.schedule(bell, os.path.realpath(folder), recursive=True)
                watched.add(folder)
            state = grid.fingerprint()
            if state != handled:
                handled = state
                try:
                    report = grid.keep_in_step()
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
