"""Writes for the model that wait until the user approves them."""

from __future__ import annotations

import hashlib
import json
import time
from typing import Any, NamedTuple

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.store import own_files
from hermes_grid.store.caller import Speaker, speaker_from
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree

CHANGE_OF_RULE = "change_of_rule"  # by a plan; it waits whatever the settings say


class Proposal(NamedTuple):
    id: str  # made from the content, so it can never come to mean another write
    time: float
    action: str
    arguments: dict[str, Any]
    speaker: Speaker  # who asked, since approval gives a guest's note no more standing

    @property
    def values(self) -> list[str]:
        return _texts_in(self.arguments)


def propose(tree: Tree, action: str, arguments: dict[str, Any]) -> str:
    """Gives what to tell the model."""
    asked = {"action": action, "arguments": arguments, "audience": tree.speaker}
    name = hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:6]
    if not save_state(tree.home, _path(name), asked | {"time": time.time()}):
        raise GridError(
            "the write could not be kept for approval. See that the disk has room and may be written to."
        ).at(tree.absolute(places.PROPOSALS))
    return tree.say(
        "Not saved yet: memory.write_approval is on. Do not save it another way. Tell the user that "
        "`{command[approve]} {name}` saves it, and that `{command[pending]}` lists what waits.",
        name=name,
    )


def waiting(home: str) -> list[Proposal]:
    """The oldest first."""
    found = []
    for name in (name.removesuffix(".json") for name in own_files.names_in(home, places.PROPOSALS)):
        form: dict[str, type] = {"time": float, "action": str, "arguments": dict, "audience": list}
        if state := load_state(home, _path(name), **form):
            speaker = speaker_from(state["audience"])
            speaker = speaker._replace(host_owners=tuple(state.get("host_owners", speaker.host_owners)))
            found.append(Proposal(name, state["time"], state["action"], state["arguments"], speaker))
    return sorted(found, key=lambda proposal: proposal.time)


def discard(tree: Tree, proposal: Proposal) -> None:
    if not tree.dry_run:
        own_files.remove(tree.absolute(_path(proposal.id)))


def _path(name: str) -> str:
    return f"{places.PROPOSALS}/{name}.json"


def _texts_in(value: object) -> list[str]:
    if isinstance(value, dict | list):
        return [
            text for each in (value.values() if isinstance(value, dict) else value) for text in _texts_in(each)
        ]
    return [value] if value and isinstance(value, str) else []
