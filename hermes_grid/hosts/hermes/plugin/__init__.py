"""The hermes-grid plugin. An install copies it; edits here are overwritten.

It runs inside Hermes, so it uses only the standard library, and leaves every decision to the
hermes-grid command. Hermes' internals are used only where doing without them is safe.
"""

from __future__ import annotations

import atexit
import functools
import sys
from collections.abc import Callable
from typing import Any

from . import commands, conflicts, fields, program, tools, turns
from .upkeep import upkeep


def before_dispatch(**hook: Any) -> None:
    commands.note_typist(**hook)
    conflicts.merge_hot_files()


def before_request(request: program.Json, **_: Any) -> program.Json | None:
    """In place: all plugins are given one request, and an answer would undo another's.

    A plugin that runs outside the agent's process is given a copy, and so has to answer.
    """
    edits = [_never_raising(edit)(request) for edit in (conflicts.put_in_words, fields.widen_memory_tool)]
    return {"request": request} if any(edits) and "run_agent" not in sys.modules else None


HOOKS: dict[str, Callable[..., Any]] = {
    "pre_tool_call": tools.before_tool,
    "post_tool_call": tools.after_tool,
    "pre_llm_call": turns.before_turn,
    "post_llm_call": turns.after_turn,
    "pre_gateway_dispatch": before_dispatch,
}


def register(ctx: Any) -> None:
    for name, hook in HOOKS.items():
        ctx.register_hook(name, _never_raising(hook))
    _never_raising(upkeep.connect)(ctx)
    atexit.register(upkeep.finish)
    _never_raising(_register_tools)(ctx)
    _never_raising(conflicts.merge_hot_files)()


def _register_tools(ctx: Any) -> None:
    for schema in program.offered()["tools"]:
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
