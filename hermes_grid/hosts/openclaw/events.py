"""What the OpenClaw plugin asks for. An installed plugin may be older than we are: events only gain fields."""

from __future__ import annotations

import os
import re
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hosted import Conversation, HostedGrid
from hermes_grid.store.caller import GUEST, IN_COMPANY
from hermes_grid.store.guests import untraced_helper
from hermes_grid.store.speaker import UNATTENDED, Speaker
from hermes_grid.text.envelope import without_blocks
from hermes_grid.text.limit import MAX_MESSAGE

Json = dict[str, Any]

_CAP = 15_000  # OpenClaw sets none, but the hot files need one to share out


def respond(host: str, home: str, event: Json, patience: float) -> Json | None:
    grid = HostedGrid(home, speaker=_speaker(home, event), is_for_agent=True, patience=patience)
    if event["event"] == "tool":
        return {"result": _tool(grid, event)}
    return _turn(grid, event) if event["event"] == "turn" else {}


def _speaker(home: str, event: Json) -> Speaker:
    # A session key reads agent:AGENT:main, or agent:AGENT:CHANNEL:group:ID, or the like.
    parts = event.get("key", "").split(":")[2:]
    channel, sender, trigger = event.get("channel", ""), event.get("sender", ""), event.get("trigger", "")
    if trigger in ("cron", "heartbeat") or "cron" in parts:  # we are not told where it answers
        return Speaker("cron", role=IN_COMPANY, is_job=True)
    if {"hook", "openai"} & set(parts):
        return Speaker("subagent", role=GUEST)
    if trigger != "user" or event.get("is_relayed") or {"subagent", "acp"} & set(parts):
        return untraced_helper(home, "subagent")
    # Direct chats share one session by default, and groups can be made to, so the key alone proves nothing.
    at = next((number for number, part in enumerate(parts) if part in ("group", "channel")), None)
    is_group = bool(event.get("is_group")) or at is not None
    is_direct = not is_group and (channel == "webchat" or event.get("is_group") is False)
    chat = "" if at is None else re.split(":(?:thread|topic):", ":".join(parts[at + 1 :]))[0]
    owners = tuple(str(owner) for owner in event.get("owners", []) if owner != "*")
    return Speaker(channel, sender, "dm" if is_direct else "group", chat, owners)


def _turn(grid: HostedGrid, event: Json) -> Json:
    """Nothing that we add stays in OpenClaw's history, so every turn gets all that it needs."""
    message, previous = (without_blocks(event.get(name, "")[:MAX_MESSAGE]) for name in ("message", "previous"))
    grid.note_arrival()
    tree = grid.tree()
    is_unattended = tree.speaker.platform in UNATTENDED
    is_own_workspace = os.path.realpath(event.get("workspace") or grid.home) == os.path.realpath(grid.home)
    conversation = Conversation(
        previous=previous,
        needs_rules=True,
        needs_open_work=not is_unattended,
        is_unattended=is_unattended,
        needs_hot_files=not is_own_workspace and tree.caller.is_alone,
        cap=_CAP,
    )
    turn = grid.turn(message, conversation)
    return {
        "opening": "\n\n".join(filter(None, [grid.guidance(), turn.opening])),
        "context": turn.context.text,
    }


def _tool(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.hosts.tools import call_tool

    try:
        return call_tool(grid, event["name"].removeprefix("grid_"), event.get("args") or {})
    except GridError as error:
        return {"error": str(error)}
