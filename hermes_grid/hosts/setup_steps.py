"""What installing into any host needs: our own command line, and a record of what was changed."""

from __future__ import annotations

import os
import sys
import sysconfig

from hermes_grid.errors import about
from hermes_grid.hosted import HostedGrid
from hermes_grid.messages import Message
from hermes_grid.outcome import Outcome
from hermes_grid.store import places
from hermes_grid.store.atomic import replace_file
from hermes_grid.store.files import read_bytes


def own_command() -> list[str]:
    """Absolute, because hooks and cron run with a PATH of their own."""
    name = "hermes-grid.exe" if sys.platform == "win32" else "hermes-grid"
    script = os.path.join(sysconfig.get_path("scripts"), name)
    return [script] if os.access(script, os.X_OK) else [sys.executable, "-P", "-m", "hermes_grid"]


class Setup:
    """Hosts' files can hold credentials, so they are replaced atomically but kept out of the undo history."""

    def __init__(self, grid: HostedGrid) -> None:
        self.grid = grid
        self.tree = grid.tree()
        self.messages: list[Message] = []
        self.changed: list[str] = []

    def ensure_tree(self) -> None:
        if not (self.tree.exists(places.SETTINGS) and self.tree.exists(places.INDEX)):
            self.add(self.grid.init())
            self.tree = self.grid.tree()
        elif (synced := self.grid.sync()).changed:  # an upgrade may have reworded the guidance in SOUL.md
            self.add(synced)
        self.tree.require_settings()

    def add(self, outcome: Outcome) -> None:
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

    def outcome(self) -> Outcome:
        return Outcome(self.messages, self.tree.voice, self.changed, dry_run=self.tree.dry_run)
