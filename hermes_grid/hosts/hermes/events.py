"""What the Hermes plugin asks for."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from hermes_grid import checks, edits, hosts, places
from hermes_grid.edits.arrivals import arrive, caller_of
from hermes_grid.grid import Grid
from hermes_grid.hosts import hermes, plugins
from hermes_grid.hosts.hermes import turns
from hermes_grid.hosts.hermes.own_words import own_words
from hermes_grid.hosts.hermes.speakers import speaker_of
from hermes_grid.recall.turn import Conversation, outdated_plugin_line
from hermes_grid.store.caller import UNATTENDED, Caller
from hermes_grid.store.notices import note_terminal
from hermes_grid.text.plain import MAX_MESSAGE

Json = dict[str, Any]

# Someone in a chat has no shell, so advice names the chat's own command wherever there is one.
_CHAT_COMMANDS = {
    **{name: f"/grid {name}" for name in ("search", "log", "undo", "forget", "remember", "check", "mark")},
    **{name: f"/grid {name}" for name in ("pending", "approve", "reject", "release", "owner", "private")},
    **{f"memory {name}": f"/grid {name}" for name in ("pin", "unpin", "restore")},
    **dict.fromkeys(("demote", "sync", "memory split"), "/grid check --fix"),
    **dict.fromkeys(("domain list", "domain show"), "/grid subjects"),
    "status": "/grid",
    "memory remove": "/grid forget",
    "checkpoint --close --domain": "/grid close",
    "tidy --task": "/grid tidy",
    "install cron": "/grid check",
}
_CAP = 9900  # at 10,000 characters Hermes swaps the text for a file path
_INSTRUCTIONS = (".hermes.md", "AGENTS.md", "CLAUDE.md")
_UNHURRIED = ("upkeep", "upkeep-done")  # no turn waits for these


def respond(home: str, event: Json, patience: float) -> Json:
    name = event["event"]
    caller = Caller(
        Grid(home).run_without_index(speaker_of, event),
        is_agent=name != "command",
        patience=None if name in _UNHURRIED else patience,
        commands=_CHAT_COMMANDS,
    )
    return _HANDLERS.get(name, _unknown)(Grid(home, caller), event)


def _unknown(grid: Grid, event: Json) -> Json:
    return {"fault": grid.voice.say(outdated_plugin_line("hermes"))} if _is_plugin_outdated(grid) else {}


def _turn(grid: Grid, event: Json) -> Json:
    speaker = grid.caller.speaker
    is_unattended = bool(event.get("parent")) or speaker.is_job or speaker.platform in UNATTENDED
    message, previous = (
        own_words(event.get(name, "")[:MAX_MESSAGE], is_shared_chat=speaker.chat_type == "group")
        for name in ("message", "previous")
    )
    is_first = bool(event.get("is_first"))
    is_start = is_first or bool(event.get("is_compacted"))
    conversation = Conversation(
        session=event.get("session", ""),
        seen=event.get("seen", ""),
        previous=previous,
        needs_rules=True,  # a chat in a gateway may last for months, so it gets a rule whenever it lacks one
        needs_open_work=is_start and (not is_unattended or bool(speaker.job)),
        # Hermes gives these none.
        needs_hot_files=is_start and (bool(event.get("parent")) or speaker.platform == "cron"),
        instructions=_instructions_in(speaker.worktree),
        had_guest=bool(event.get("had_guest")),
        is_unattended=is_unattended,
        outdated_plugin="hermes" if _is_plugin_outdated(grid) else "",
        cap=_CAP,
    )
    grid.run_without_index(turns.catch_up_with_hermes)
    turn = grid.run(turns.take_hermes_turn, message, conversation, str(event.get("called") or ""), is_first)
    # What came from a hot file faces the scan that it would have faced there.
    pieces = [(passage.text, "strict" if passage.was_hot else "all") for passage in turn.passages]
    company = {"is_guest": turn.context.tree.caller.is_guest, "has_guest": turn.has_guest}
    return {"context": turn.text, "pieces": pieces if turn.text else []} | company


def _instructions_in(worktree: str) -> tuple[str, ...]:
    """Hermes loads only the first of these that it finds."""
    found = (name for name in _INSTRUCTIONS if worktree and os.path.exists(os.path.join(worktree, name)))
    return tuple(found)[:1]


def _is_plugin_outdated(grid: Grid) -> bool:
    return grid.run_without_index(lambda tree: tree.layout.is_plugin_outdated())


def _turn_end(grid: Grid, event: Json) -> Json:
    said = event.get("message", ""), event.get("reply", ""), event.get("tools", [])
    grid.run_without_index(hermes.background.after_turn, *said, bool(event.get("has_failed")))
    return {}


def _upkeep(grid: Grid, event: Json) -> Json:
    errand = grid.run_without_index(hermes.background.upkeep)
    return errand._asdict() if errand else {}


def _upkeep_done(grid: Grid, event: Json) -> Json:
    answer, error, tokens = event.get("answer", ""), event.get("error", ""), int(event.get("tokens") or 0)
    went_well = grid.run(hermes.background.finish_errand, event.get("distills_to", 0), answer, error, tokens)
    return _upkeep(grid, event) if went_well else {}


def _merge(grid: Grid, event: Json) -> Json:
    """Hermes sends the hot files to the model as they are, so their merge markers cannot wait for a check."""
    grid.run(checks.run.check, ["merge-markers", "overruled-note"], is_unattended=True)
    return {}


def _page(grid: Grid, event: Json) -> Json:
    """What someone else did to a page before is not the agent's doing."""
    grid.run(edits.outside_edits.notice_edits)
    return {}


def _page_done(grid: Grid, event: Json) -> Json:
    paths = [f"{places.DOMAINS}/{name}" for name in event.get("names", [])]
    return {"notes": grid.run(edits.page_edits.keep_what_the_agent_dropped, paths)}


def _memory(grid: Grid, event: Json) -> Json:
    arguments = event.get("args") or {}
    if instead := hermes.redirect.save_with_place(grid, arguments):
        return {"instead": instead, "needs_settling": False}
    return grid.run(hermes.memory_tool.before_write, arguments, event.get("call", ""))._asdict()


def _memory_done(grid: Grid, event: Json) -> Json:
    revised = grid.run(hermes.displaced.settle, event.get("call", ""))
    return {"notes": [grid.voice.say(each.message) for each in revised]} if revised else {}


def _command(grid: Grid, event: Json) -> Json:
    caller = grid.run(arrive, str(event.get("called") or ""))
    lines = [hermes.chat.answer(Grid(grid.home, caller), event.get("words", ""))]
    if _is_plugin_outdated(grid) and not caller.is_guest:
        lines.append(grid.voice.say(outdated_plugin_line("hermes")))
    return {"text": "\n".join(lines)}


def _guest_has_terminal(grid: Grid, event: Json) -> Json:
    if grid.run(caller_of).is_guest:
        note_terminal(grid.home, grid.caller.speaker.platform)
    return {}


_HANDLERS: dict[str, Callable[[Grid, Json], Json]] = {
    "guidance": lambda grid, event: {"text": grid.run(plugins.guidance)},
    "merge": _merge,
    "page": _page,
    "page-done": _page_done,
    "files": lambda grid, event: {"closed": grid.run(hermes.guests.closed_among, event.get("paths", []))},
    "terminal": _guest_has_terminal,
    "turn": _turn,
    "turn-end": _turn_end,
    "memory": _memory,
    "memory-done": _memory_done,
    "tool": lambda grid, event: {
        "result": hosts.tools.answer_plugin(grid, event["name"], event.get("args") or {})
    },
    "command": _command,
    "upkeep": _upkeep,
    "upkeep-done": _upkeep_done,
}
