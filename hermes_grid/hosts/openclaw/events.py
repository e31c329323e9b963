"""What the OpenClaw plugin asks for."""

from __future__ import annotations

import os
import re
from typing import Any

from hermes_grid import hosts
from hermes_grid.edits.arrivals import arrive
from hermes_grid.grid import Grid
from hermes_grid.hosts import plugins
from hermes_grid.hosts.openclaw.layout import PLUGIN_FOLDER, state_folder
from hermes_grid.recall.sent import without_blocks
from hermes_grid.recall.turn import Conversation, take_turn
from hermes_grid.store.caller import GUEST, IN_COMPANY, UNATTENDED, Caller, Speaker
from hermes_grid.store.notices import untraced_helper
from hermes_grid.text.plain import MAX_MESSAGE

Json = dict[str, Any]

_CAP = 15_000  # OpenClaw sets none, but the hot files need one to share out


def respond(home: str, event: Json, patience: float) -> Json:
    speaker = _speaker(home, event).working_in(str(event.get("workspace") or ""))
    grid = Grid(home, Caller(speaker, is_agent=True, patience=patience))
    if event["event"] == "tool":
        return {"result": hosts.tools.answer_plugin(grid, event["name"], event.get("args") or {})}
    return _turn(grid, event) if event["event"] == "turn" else {}


def _speaker(home: str, event: Json) -> Speaker:
    # A session key reads agent:AGENT:main, or agent:AGENT:CHANNEL:group:ID, or the like.
    parts = event.get("key", "").split(":")[2:]
    channel, sender, trigger = event.get("channel", ""), event.get("sender", ""), event.get("trigger", "")
    if trigger in ("cron", "heartbeat") or "cron" in parts:  # we are not told where it answers
        return Speaker(
            "cron",
            role=IN_COMPANY,
            is_job=True,
            job=parts[parts.index("cron") + 1] if "cron" in parts[:-1] else trigger or "cron",
        )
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


def _turn(grid: Grid, event: Json) -> Json:
    """Nothing that we add stays in OpenClaw's history, so every turn gets all that it needs."""
    message, previous = (without_blocks(event.get(name, "")[:MAX_MESSAGE]) for name in ("message", "previous"))
    caller = grid.run(arrive)
    is_unattended = caller.speaker.platform in UNATTENDED
    is_own_workspace = os.path.realpath(event.get("workspace") or grid.home) == os.path.realpath(grid.home)
    conversation = Conversation(
        previous=previous,
        needs_rules=True,
        needs_open_work=not is_unattended or bool(caller.speaker.job),
        lacks_memory=not is_own_workspace,
        instructions=("AGENTS.md",),
        is_unattended=is_unattended,
        needs_hot_files=not is_own_workspace and caller.is_alone,
        outdated_plugin="openclaw" if plugins.is_outdated(state_folder(), f"{PLUGIN_FOLDER}/grid.json") else "",
        cap=_CAP,
    )
    turn = grid.run(take_turn, message, conversation)
    return {
        "opening": "\n\n".join(filter(None, [grid.run(plugins.guidance), turn.opening])),
        "context": turn.context.text,
    }
