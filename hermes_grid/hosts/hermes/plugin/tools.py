"""Our own tools, and the hooks around Hermes' tools."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import guest_tools, internals
from .program import HELD_BACK, Json, ask
from .sessions import session_of, speaker_in

_OFF = "Memory is switched off for this run."
_WRITING_TOOLS = ("write_file", "patch")
_unsettled: set[str] = set()
_pages: dict[str, list[str]] = {}  # by call: the domain files that it writes
_awaited: dict[str, list[str]] = {}  # by call: what to add to its result


def handler(name: str) -> Callable[..., str]:
    def handle(args: Json, **call: Any) -> str:
        if internals.is_memory_off():
            return json.dumps({"error": _OFF})
        answer = ask("tool", name=name, args=args, **speaker_in(call))
        result = answer.get("result") or {"error": f"hermes-grid is not working: {answer.get('fault')}"}
        for hit in result.get("hits", []):
            texts = {name: hit[name] for name in ("text", "current") if name in hit and not hit.get("released")}
            hit.update({name: HELD_BACK for name, text in texts.items() if internals.is_injection(text, "all")})
        return json.dumps(result, ensure_ascii=False)

    return handle


def before_tool(**hook: Any) -> Json | None:
    name, args = hook.get("tool_name"), hook.get("args") or {}
    refusal, written = "", guest_tools.targets(args) if name in _WRITING_TOOLS else []
    if any(_is_soul(path, hook.get("task_id")) for path in written):
        refusal = "SOUL.md belongs to the user and cannot be written by tools. Propose the change to the user."
    elif name != "memory":
        refusal = guest_tools.refusal(hook)
        if not refusal and (names := _pages_among(written, hook.get("task_id"))):
            ask("page", **speaker_in(hook))
            _pages[_call_id(hook)] = names
    elif internals.is_memory_off():
        refusal = _OFF
    else:
        call = _call_id(hook)
        answer = ask("memory", args=args, call=call, **speaker_in(hook))
        refusal = answer.get("instead", "")
        if not refusal and session_of(hook).is_guest:
            refusal = "hermes-grid is not working, and nothing else can keep a guest's note apart."
        elif "fault" in answer and _has_private(args):
            refusal = "hermes-grid is not working, and nothing else can keep a note private. Tell the user."
        if answer.get("needs_settling"):
            _unsettled.add(call)
    return {"action": "block", "message": refusal} if refusal else None


def after_tool(**hook: Any) -> None:
    _settle(hook)


def around_tool(args: Json, next_call: Callable[[Json], Any], **hook: Any) -> Any:
    """Hermes' result does not say what an edit overwrote, so the whole old note is added to it."""
    if hook.get("tool_name") not in ("memory", *_WRITING_TOOLS):
        return next_call(args)
    call = _call_id(hook)
    notes = _awaited[call] = []
    try:
        result = next_call(args)
        _settle(hook)  # Hermes calls `after_tool` sometimes before this, and sometimes after
    finally:
        del _awaited[call]
    notes = [note for note in notes if not internals.is_injection(note, "strict")]
    with suppress(ValueError, TypeError):
        return json.dumps(json.loads(result) | {"hermes-grid": notes}, ensure_ascii=False) if notes else result
    return result


def _settle(hook: Json) -> None:
    if (call := _call_id(hook)) in _unsettled:
        _unsettled.discard(call)
        answer = ask("memory-done", call=call, **speaker_in(hook))
        _awaited.get(call, []).extend(answer.get("notes", []))
    elif names := _pages.pop(call, None):
        _awaited.get(call, []).extend(ask("page-done", names=names, **speaker_in(hook)).get("notes", []))


def _pages_among(paths: list[str], task: str | None) -> list[str]:
    folder = os.path.realpath(internals.home() / "knowledge" / "domains")
    guesses = (os.path.split(guess) for path in paths for guess in internals.full_paths(path, task))
    return [name for above, name in guesses if os.path.realpath(above) == folder]


def _has_private(args: Json) -> bool:
    listed = args.get("operations")
    if isinstance(listed, str):  # newer releases of Hermes repair this
        return "private" in listed
    calls = [args, *(listed if isinstance(listed, list) else [listed])]
    return any(isinstance(call, dict) and call.get("private") not in (None, False, "false") for call in calls)


def _is_soul(path: str, task: str | None) -> bool:
    soul = os.path.realpath(internals.home() / "SOUL.md")
    return any(
        os.path.realpath(guess) == soul
        or (os.path.exists(guess) and os.path.exists(soul) and os.path.samefile(guess, soul))
        for guess in internals.full_paths(path, task)
    )


def _call_id(hook: Json) -> str:
    return f"{hook.get('session_id')} {hook.get('tool_call_id')}"
