"""The hermes-grid plugin. An install copies it; edits here are overwritten.

It runs inside Hermes, so it uses only the standard library, and leaves every decision to the
hermes-grid command. Hermes' internals are used only where doing without them is safe.
"""

from __future__ import annotations

import atexit
import copy
import functools
import sys
from collections.abc import Callable
from typing import Any

from . import (
    commands,
    conflicts,
    fields,
    guest_requests,
    guest_tools,
    internals,
    program,
    sessions,
    tools,
    turns,
)
from .request_text import edit_system_prompt
from .upkeep import upkeep

_REGISTER_SECONDS = 5  # newer releases of Hermes give up on a plugin that takes ten to load


def before_dispatch(**hook: Any) -> program.Json | None:
    commands.note_typist(**hook)
    conflicts.merge_hot_files()
    return guest_tools.as_plain_message(**hook)


def before_request(request: program.Json, **hook: Any) -> program.Json | None:
    """In place: all plugins are given one request, and an answer would undo another's.

    A plugin that runs outside the agent's process is given a copy, and so has to answer.
    """
    session = sessions.session_of(hook)
    given = copy.deepcopy(request) if internals.is_isolated() else request
    if session.has_guest:
        _never_raising(guest_requests.guard)(session, request)
    _never_raising(edit_system_prompt)(request, conflicts.in_words)
    if not internals.is_memory_off():
        _never_raising(fields.widen_memory_tool)(request)
        if session.is_guest:
            _never_raising(guest_tools.report_terminal)(request, hook)
    return None if request is given or request == given else {"request": request}


HOOKS: dict[str, Callable[..., Any]] = {
    "pre_tool_call": tools.before_tool,
    "post_tool_call": tools.after_tool,
    "pre_llm_call": turns.before_turn,
    "post_llm_call": turns.after_turn,
    "pre_gateway_dispatch": before_dispatch,
    "subagent_start": sessions.note_subagent,
    "transform_llm_output": guest_tools.without_attachments,
}


def register(ctx: Any) -> None:
    for name, hook in HOOKS.items():
        ctx.register_hook(name, _never_raising(hook))
    _never_raising(upkeep.connect)(ctx)
    atexit.register(upkeep.finish)
    _never_raising(_register_tools)(ctx)
    _never_raising(conflicts.merge_hot_files)(_REGISTER_SECONDS)


def _register_tools(ctx: Any) -> None:
    for schema in [] if internals.is_memory_off() else program.offered()["tools"]:
        name = schema["name"]
        ctx.register_tool(name=name, toolset="grid", schema=schema, handler=tools.handler(name))
    summary = "Your memory: status, search, undo and more (/grid help)"
    ctx.register_command("grid", commands.run_command, description=summary)
    if hasattr(ctx, "register_middleware"):
        ctx.register_middleware("llm_request", before_request)
        ctx.register_middleware("tool_execution", tools.around_tool)  # a tool's own error must pass through
    if hasattr(ctx, "register_system_prompt_section"):
        ctx.register_system_prompt_section("hermes-grid", turns.guidance)


def _never_raising(hook: Callable[..., Any]) -> Callable[..., Any]:
    """Newer versions of Hermes block a tool whose hook has raised."""

    @functools.wraps(hook)
    def guarded(*args: Any, **options: Any) -> Any:
        try:
            return hook(*args, **options)
        except Exception as error:
            program.report(f"The plugin failed in {hook.__name__}: {error!r}.")
            return None

    return guarded
