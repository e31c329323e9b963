"""A stand-in checkpoint for a long turn that left none. It stays out of MEMORY.md."""

from __future__ import annotations

import time

from hermes_grid.hermes.own_words import own_words
from hermes_grid.store import places
from hermes_grid.store.state import save_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import holds_credential

_LONG_TURN = 5  # tool calls


def keep_provisional(tree: Tree, message: str, answered: str, tools: list[str]) -> None:
    asked = own_words(message)
    if len(tools) < _LONG_TURN or "grid_checkpoint" in tools or not asked or not tree.caller.is_alone_in_person:
        return
    if tree.settings.needs_approval:  # it would carry the model's words into later conversations unasked
        return
    texts = ["…" if holds_credential(text[:1000]) else preview(text, 140) for text in (asked, answered)]
    save_state(
        tree.home,
        places.PROVISIONAL,
        {"time": time.time(), "asked": texts[0], "answered": texts[1], "audience": tree.speaker},
    )
