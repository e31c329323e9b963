"""Our own tools, and the hooks around Hermes' tools."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from . import internals
from .program import HELD_BACK, Json, ask

_PATCHED_FILE = re.compile(
    r"^\*\*\*\s*(?:Update|Add|Delete|Move)\s+File:\s*(.+?)(?:\s*->\s*(.+?))?\s*$", re.MULTILINE
)
_unsettled: set[str] = set()
_awaited: dict[str, list[str]] = {}  # by call: what to add to its result


def handler(name: str) -> Callable[..., str]:
    def handle(args: Json, **call: Any) -> str:
        answer = ask("tool", call.get("session_id") or "", name=name, args=args)
        result = answer.get("result") or {"error": f"hermes-grid is not working: {answer.get('fault')}"}
        for hit in result.get("hits", []):
            texts = {name: hit[name] for name in ("text", "current") if name in hit and not hit.get("released")}
            hit.update({name: HELD_BACK for name, text in texts.items() if internals.is_injection(text, "all")})
        return json.dumps(result, ensure_ascii=False)

    return handle


def before_tool(**hook: Any) -> Json | None:
    name, args = hook.get("tool_name"), hook.get("args") or {}
    refusal = ""
    if name in ("write_file", "patch") and any(_is_soul(path, hook.get("task_id")) for path in _targets(args)):
        refusal = "SOUL.md belongs to the user and cannot be written by tools. Propose the change to the user."
    elif name == "memory":
        call = _call_id(hook)
        answer = ask("memory", hook.get("session_id") or "", args=args, call=call)
        refusal = answer.get("instead", "")
        if "fault" in answer and _has_private(args):
            refusal = "hermes-grid is not working, and nothing else can keep a note private. Tell the user."
        if answer.get("needs_settling"):
            _unsettled.add(call)
    return {"action": "block", "message": refusal} if refusal else None


def after_tool(**hook: Any) -> None:
    if hook.get("tool_name") == "memory":
        _settle(hook)


def around_tool(args: Json, next_call: Callable[[Json], Any], **hook: Any) -> Any:
    """Hermes' result does not say what an edit overwrote, so the whole old note is added to it."""
    if hook.get("tool_name") != "memory":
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
        answer = ask("memory-done", hook.get("session_id") or "", call=call)
        _awaited.get(call, []).extend(answer.get("notes", []))


def _has_private(args: Json) -> bool:
    listed = args.get("operations")
    calls = [args, *(listed if isinstance(listed, list) else [])]
    return any(isinstance(call, dict) and call.get("private") not in (None, False, "false") for call in calls)


def _targets(args: Json) -> list[str]:
    in_patch = _PATCHED_FILE.findall(str(args.get("patch") or ""))
    return [str(path) for path in (args.get("path"), *(path for pair in in_patch for path in pair)) if path]


def _is_soul(path: str, task: str | None) -> bool:
    soul = os.path.realpath(internals.home() / "SOUL.md")
    folders = (os.environ.get("TERMINAL_CWD") or ".", ".")
    guesses = [os.path.join(folder, os.path.expanduser(path.strip())) for folder in folders]
    guesses.append(
        str(internals.call("tools.file_tools", "_resolve_path_for_task", path, task or "default") or "")
    )
    for guess in (guess for guess in guesses if "\0" not in guess):
        if os.path.realpath(guess) == soul or (
            os.path.exists(guess) and os.path.exists(soul) and os.path.samefile(guess, soul)
        ):
            return True
    return False


def _call_id(hook: Json) -> str:
    return f"{hook.get('session_id')} {hook.get('tool_call_id')}"
