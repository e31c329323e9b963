"""What the OpenClaw plugin asks for. An installed plugin may be older than we are: events only gain fields."""

from __future__ import annotations

import os
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hosted import Conversation, HostedGrid
from hermes_grid.store.audience import UNATTENDED, Audience
from hermes_grid.text.envelope import without_blocks
from hermes_grid.text.limit import MAX_MESSAGE

Json = dict[str, Any]

_CAP = 15_000  # OpenClaw sets none, but the hot files need one to share out


def respond(host: str, home: str, event: Json, patience: float) -> Json | None:
    audience = _audience(event)
    audience.gets_hot_files = False
    grid = HostedGrid(home, audience=audience, is_for_agent=True, patience=patience)
    if event["event"] == "tool":
        return {"result": _tool(grid, event)}
    return _turn(grid, event) if event["event"] == "turn" else {}


def _audience(event: Json) -> Audience:
    # A session key reads agent:AGENT:main, or agent:AGENT:CHANNEL:group:ID, or the like.
    parts = set(event.get("key", "").split(":")[2:])
    channel, sender, trigger = event.get("channel", ""), event.get("sender", ""), event.get("trigger", "")
    if trigger in ("cron", "heartbeat") or "cron" in parts:
        return Audience("cron")
    if trigger != "user" or event.get("is_relayed") or parts & {"subagent", "hook", "acp", "openai"}:
        return Audience("subagent")
    # Direct chats share one session by default, and groups can be made to, so the key alone proves nothing.
    is_group = bool(event.get("is_group")) or bool(parts & {"group", "channel"})
    is_direct = not is_group and (channel == "webchat" or event.get("is_group") is False)
    audience = Audience(channel, sender, "dm" if is_direct else "group")
    audience.host_owners = [str(owner) for owner in event.get("owners", []) if owner != "*"]
    return audience


def _turn(grid: HostedGrid, event: Json) -> Json:
    """Nothing that we add stays in OpenClaw's history, so every turn gets all that it needs."""
    message, previous = (without_blocks(event.get(name, "")[:MAX_MESSAGE]) for name in ("message", "previous"))
    tree = grid.tree()
    is_own_workspace = os.path.realpath(event.get("workspace") or grid.home) == os.path.realpath(grid.home)
    conversation = Conversation(
        previous=previous,
        needs_rules=True,
        needs_open_work=tree.audience.platform not in UNATTENDED,
        needs_hot_files=not is_own_workspace and tree.shows_private,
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
