"""What our plugins for Hermes and OpenClaw share."""

from __future__ import annotations

import os

from hermes_grid import places, store
from hermes_grid.index.cache import part_of_a_turn
from hermes_grid.index.view import View
from hermes_grid.store import own_files

# Raise it when an installed copy must be replaced: its events, its answers or its tools have changed.
VERSION = 3


def is_outdated(folder: str, record: str) -> bool:
    """Whether a plugin is installed there, and its JSON record lacks our version."""
    is_installed = os.path.isdir(os.path.join(folder, os.path.dirname(record)))
    return is_installed and own_files.load_state(folder, record, version=int).get("version", 0) < VERSION


@part_of_a_turn
def guidance(view: View) -> str:
    """For a system prompt: how to reach our tools, and the rest of the guidance if SOUL.md lacks it."""
    is_in_soul = "hermes-grid:begin" in own_files.load_text(view.tree.home, places.SOUL)
    return store.files.template(
        view.tree.settings.language, "tools.md" if is_in_soul else "guidance.md"
    ).strip()
