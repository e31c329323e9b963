"""An OpenClaw workspace, and where OpenClaw keeps its own state."""

from __future__ import annotations

import os
from typing import ClassVar

from hermes_grid.errors import GridError
from hermes_grid.store.layout import Layout

PLUGIN_FOLDER = "extensions/hermes-grid"  # in its state folder
_DAILY_NOTES = "memory"
_MADE_BY_SETUP = ("IDENTITY.md", "BOOTSTRAP.md", "USER.md", _DAILY_NOTES)


class OpenClawLayout(Layout):
    note_folders = (_DAILY_NOTES,)
    private_places = ("MEMORY.md", "USER.md", _DAILY_NOTES)
    fixed_limits: ClassVar[dict[str, int]] = {"MEMORY.md": 20_000, "USER.md": 4_000}

    def require_entry_files(self) -> None:
        raise GridError(
            "this is an OpenClaw workspace, whose MEMORY.md we leave alone. Use `{command[remember]}` instead."
        ).at(self.home)


def is_workspace(home: str) -> bool:
    def has(name: str) -> bool:
        return os.path.lexists(os.path.join(home, name))

    def has_text(name: str) -> bool:
        return os.path.isfile(path := os.path.join(home, name)) and os.path.getsize(path) > 0

    if not has("memories"):
        return has("MEMORY.md") or (has("AGENTS.md") and any(map(has, _MADE_BY_SETUP)))
    # The first release took a fresh workspace for a Hermes home, and gave it these two files, empty.
    is_unused = not (has("config.yaml") or has_text("memories/MEMORY.md") or has_text("memories/USER.md"))
    return is_unused and has("AGENTS.md") and has("IDENTITY.md")


def state_folder() -> str:
    profile = os.environ.get("OPENCLAW_PROFILE", "default")
    name = ".openclaw" if profile in ("", "default") else f".openclaw-{profile}"
    usual = os.path.join(os.environ.get("OPENCLAW_HOME") or "~", name)
    return os.path.expanduser(os.environ.get("OPENCLAW_STATE_DIR") or usual)
