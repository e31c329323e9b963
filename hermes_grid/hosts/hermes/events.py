"""What the Hermes plugin asks for. An installed plugin may be older than we are, so events only gain fields."""

from __future__ import annotations

from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.grid import layout_of
from hermes_grid.hermes.own_words import own_words
from hermes_grid.hermes.speakers import speaker_of
from hermes_grid.hosted import Conversation, HostedGrid
from hermes_grid.messages import Voice
from hermes_grid.store.guests import note_terminal
from hermes_grid.store.speaker import UNATTENDED
from hermes_grid.text.limit import MAX_MESSAGE

Json = dict[str, Any]

# Someone in a chat has no shell, so advice names the chat's own command wherever there is one.
CHAT_COMMANDS = {
    **{name: f"/grid {name}" for name in ("search", "log", "undo", "forget", "remember", "check", "mark")},
    **{name: f"/grid {name}" for name in ("pending", "approve", "reject", "release", "owner", "private")},
    **{f"memory {name}": f"/grid {name}" for name in ("pin", "unpin", "restore")},
    **dict.fromkeys(("demote", "sync", "memory split"), "/grid check --fix"),
    **dict.fromkeys(("domain list", "domain show"), "/grid domains"),
    "status": "/grid",
    "memory remove": "/grid forget",
    "checkpoint --close --domain": "/grid close",
    "tidy --task": "/grid tidy",
    "install cron": "/grid check",
}
_CAP = 9900  # at 10,000 characters Hermes swaps the text for a file path
_UNHURRIED = ("upkeep", "upkeep-done")  # no turn waits for these


def respond(host: str, home: str, event: Json, patience: float) -> Json | None:
    name = event["event"]
    grid = HostedGrid(
        home,
        speaker=speaker_of(layout_of(home), event),
        is_for_agent=name != "command",
        patience=None if name in _UNHURRIED else patience,
        commands=CHAT_COMMANDS,
    )
    handler = _HANDLERS.get(name)
    return handler(grid, event) if handler else {}


def _turn(grid: HostedGrid, event: Json) -> Json:
    speaker = grid.tree().speaker
    is_unattended = bool(event.get("parent")) or speaker.is_job or speaker.platform in UNATTENDED
    grid.note_arrival(str(event.get("called") or ""))
    message, previous = (
        own_words(event.get(name, "")[:MAX_MESSAGE], is_shared_chat=speaker.chat_type == "group")
        for name in ("message", "previous")
    )
    is_start = bool(event.get("is_first") or event.get("is_compacted"))
    conversation = Conversation(
        session=event.get("session", ""),
        seen=event.get("seen", ""),
        previous=previous,
        # A chat in a gateway may last for months, so a rule that it lacks is sent whenever that is noticed.
        needs_rules=is_start or "seen" in event,
        needs_open_work=is_start and not is_unattended,
        # Hermes gives these none.
        needs_hot_files=is_start and (bool(event.get("parent")) or speaker.platform == "cron"),
        had_guest=bool(event.get("had_guest")),
        is_unattended=is_unattended,
        cap=_CAP,
    )
    turn = grid.hermes_turn(message, conversation, is_first=bool(event.get("is_first")))
    # What came from a hot file faces the scan that it would have faced there.
    pieces = [(passage.text, "strict" if passage.was_hot else "all") for passage in turn.passages]
    company = {"is_guest": turn.context.view.caller.is_guest, "has_guest": turn.has_guest}
    return {"context": turn.text, "pieces": pieces if turn.text else []} | company


def _turn_end(grid: HostedGrid, event: Json) -> Json:
    message, reply = event.get("message", ""), event.get("reply", "")
    grid.after_hermes_turn(message, reply, event.get("tools", []), bool(event.get("has_failed")))
    return {}


def _upkeep(grid: HostedGrid, event: Json) -> Json:
    errand = grid.next_errand()
    return errand._asdict() if errand else {}


def _upkeep_done(grid: HostedGrid, event: Json) -> Json:
    answer, error, tokens = event.get("answer", ""), event.get("error", ""), int(event.get("tokens") or 0)
    went_well = grid.finish_errand(event.get("distills_to", 0), answer, error, tokens)
    return _upkeep(grid, event) if went_well else {}


def _merge(grid: HostedGrid, event: Json) -> Json:
    grid.merge_hot_files()
    return {}


def _memory(grid: HostedGrid, event: Json) -> Json:

    if grid.caller().is_guest:
        from hermes_grid.hosts.hermes.guest_memory import save_for_guest

        return {"instead": (save_for_guest(grid, event.get("args") or {})), "needs_settling": False}
    verdict = grid.before_memory_tool(event.get("args") or {}, event.get("call", ""))
    return verdict._asdict()


def _memory_done(grid: HostedGrid, event: Json) -> Json:
    notes = grid.after_memory_tool(event.get("call", ""))
    return {"notes": notes} if notes else {}


def _tool(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.hosts.tools import call_tool

    try:
        result = call_tool(grid, event["name"].removeprefix("grid_"), event.get("args") or {})
    except GridError as error:
        return {"result": {"error": Voice("en", CHAT_COMMANDS).say(error.reason)}}
    return {"result": result}


def _command(grid: HostedGrid, event: Json) -> Json:
    from hermes_grid.hosts.hermes.chat import answer

    grid.note_arrival(str(event.get("called") or ""))
    return {"text": answer(grid, event.get("words", ""))}


def _guest_has_terminal(grid: HostedGrid, event: Json) -> Json:
    if grid.caller().is_guest:
        note_terminal(grid.home, grid.tree().speaker.platform)
    return {}


_HANDLERS = {
    "guidance": lambda grid, event: {"text": grid.guidance()},
    "merge": _merge,
    "files": lambda grid, event: {"closed": grid.closed_files(event.get("paths", []))},
    "terminal": _guest_has_terminal,
    "turn": _turn,
    "turn-end": _turn_end,
    "memory": _memory,
    "memory-done": _memory_done,
    "tool": _tool,
    "status": _command,
    "command": _command,
    "upkeep": _upkeep,
    "upkeep-done": _upkeep_done,
}
