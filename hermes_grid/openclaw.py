"""All that the library knows of OpenClaw."""

from __future__ import annotations

import os
from typing import ClassVar

from hermes_grid.errors import GridError
from hermes_grid.store.layout import Layout

_DAILY_NOTES = "memory"


class OpenClawLayout(Layout):
    note_folders = (_DAILY_NOTES,)
    fixed_limits: ClassVar[dict[str, int]] = {"MEMORY.md": 20_000, "USER.md": 4_000}

    def require_entry_files(self) -> None:
        raise GridError(
            "this is an OpenClaw workspace, whose MEMORY.md we leave alone. "
            "Use `hermes-grid remember` instead.",
            "这是 OpenClaw 的工作区，它的 MEMORY.md 我们不改动。请改用 `hermes-grid remember`。",
        ).at(self.home)


def is_workspace(home: str) -> bool:
    def has(name: str) -> bool:
        return os.path.lexists(os.path.join(home, name))

    return not has("memories") and (has("MEMORY.md") or (has("AGENTS.md") and has(_DAILY_NOTES)))
