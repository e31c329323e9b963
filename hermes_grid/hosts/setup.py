"""What installing into any host or scheduler needs: our command line, and a record of what was changed."""

from __future__ import annotations

import os
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate

from hermes_grid import places
from hermes_grid.edits.scaffold import init
from hermes_grid.edits.sync import sync
from hermes_grid.errors import about
from hermes_grid.index.cache import Rest, run_job
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.outcome import Outcome
from hermes_grid.store.atomic import replace_file
from hermes_grid.store.files import read_bytes
from hermes_grid.store.tree import Tree


def own_command() -> list[str]:
    """Absolute, because hooks and cron run with a PATH of their own."""
    name = "hermes-grid.exe" if sys.platform == "win32" else "hermes-grid"
    script = os.path.join(sysconfig.get_path("scripts"), name)
    return [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "hermes_grid"]


class Setup:
    """Hosts' files can hold credentials, so they are replaced atomically but kept out of the undo history."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.messages: list[Message] = []
        self.changed: list[str] = []

    def ensure_tree(self) -> None:
        if not (self.tree.exists(places.SETTINGS) and self.tree.exists(places.INDEX)):
            self._add(init(self.tree.anew()))
            self.tree = self.tree.anew()
        elif (
            synced := run_job(self.tree, sync)
        ).changed:  # an upgrade may have reworded the guidance in SOUL.md
            self._add(synced)
        self.tree.require_settings()

    def run(
        self, job: Callable[Concatenate[View, Rest], Outcome], *args: Rest.args, **options: Rest.kwargs
    ) -> None:
        self._add(run_job(self.tree, job, *args, **options))

    def _add(self, outcome: Outcome) -> None:
        self.messages += outcome.messages
        self.changed += outcome.changed

    def note(self, message: Message | str, /, **values: object) -> None:
        self.messages.append(message if isinstance(message, Message) else Message(message, **values))

    def read(self, path: str) -> bytes | None:
        with about(path):
            return read_bytes(os.path.dirname(path), os.path.basename(path))

    def write(self, path: str, data: bytes) -> bool:
        """False if the file already held this."""
        if self.read(path) == data:
            return False
        if not self.tree.dry_run:
            replace_file(path, data)
        self.changed.append(path)
        return True

    def remove(self, path: str) -> None:
        if not self.tree.dry_run:
            os.unlink(path)
        self.changed.append(path)


@dataclass(frozen=True)
class Job:
    name: str
    schedule: str
    command: list[str]
    uses_model: bool = False
    brief: bool = False

    def describe(self, tree: Tree) -> str:
        if self.name == "check":
            return tree.say("`check --fix` every Monday at 09:00")
        return tree.say("`distill` every night at 03:30")


def set_up(tree: Tree, steps: Callable[[Setup], None]) -> Outcome:
    steps(setup := Setup(tree))
    return Outcome(setup.messages, setup.tree.voice, setup.changed, dry_run=tree.dry_run)
