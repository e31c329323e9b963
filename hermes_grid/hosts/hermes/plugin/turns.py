"""The hooks around a turn, and our section of the system prompt."""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Mapping
from typing import Any

from . import internals
from .program import HELD_BACK, Json, ask, note_speaker
from .upkeep import upkeep

_SUMMARY = "[CONTEXT COMPACTION"  # opens what Hermes puts in place of the turns that it drops
_NO_SUCH_TOOL = re.compile(r"Tool '[^']*' does not exist")


def guidance(session: Mapping[str, Any]) -> str:
    answer = ask("guidance", "")
    if "fault" in answer:
        return f"The user's hermes-grid memory is not working. Tell them once: {answer['fault']}"
    return str(answer.get("text", ""))


def before_turn(**hook: Any) -> Json | None:
    if threading.current_thread().name.startswith("bg-review"):
        return None
    session, message = hook.get("session_id") or "", hook.get("user_message")
    history = [item for item in hook.get("conversation_history") or [] if isinstance(item, dict)]
    speaker = {
        "platform": hook.get("platform") or "",
        "sender": str(hook.get("sender_id") or ""),
        "key": internals.session_key(),
    }
    note_speaker(session, speaker)
    earlier = [item for item in history[:-1] if item.get("role") == "user"]
    sent = (_text(item.get("api_content") or item.get("content")) for item in earlier)
    answer = ask(
        "turn",
        session,
        message=_text(message),
        previous=_text(earlier[-1].get("content")) if earlier else "",
        seen="\n".join(text[text.index("[memory-grid]") :] for text in sent if "[memory-grid]" in text),
        is_first=bool(hook.get("is_first_turn")),
        is_compacted=any(_SUMMARY in _text(item.get("content"))[:200] for item in history),
    )
    context = _screened(answer.get("context", ""), answer.get("pieces", []))
    if context and isinstance(message, list) and history and isinstance(history[-1].get("content"), list):
        # Hermes drops returned context when the message has an image.
        history[-1]["content"].append({"type": "text", "text": context})
        return None
    return {"context": context} if context else None


def after_turn(**hook: Any) -> None:
    if threading.current_thread().name.startswith("bg-review"):
        return
    tools, has_failed = _tools_used(hook.get("conversation_history") or [])
    message, reply = _text(hook.get("user_message")), _text(hook.get("assistant_response"))
    if tools or "[hermes-grid distill" in message:
        session = hook.get("session_id") or ""
        ask("turn-end", session, message=message, reply=reply, tools=tools, has_failed=has_failed)
    upkeep.start()


def _tools_used(history: list[Json]) -> tuple[list[str], bool]:
    """Those that ran in the last turn, and whether any failed or was never reached."""
    results: dict[Any, str] = {}
    ran: list[str] = []
    missed: list[str] = []
    for item in reversed(history):
        if item.get("role") == "user":
            break
        if item.get("role") == "tool":
            results[item.get("tool_call_id")] = _text(item.get("content"))
        for call in item.get("tool_calls") or []:
            was_missed = _NO_SUCH_TOOL.search(results.get(call.get("id"), "")[:200])
            (missed if was_missed else ran).extend(_names(call.get("function") or {}))
    has_error = any('"error":' in text and not _NO_SUCH_TOOL.search(text) for text in results.values())
    return ran, has_error or not set(missed) <= set(ran)


def _names(function: Json) -> list[str]:
    """Behind tool search, a tool is called through `tool_call`."""
    if function.get("name") != "tool_call":
        return [function.get("name", "")]
    try:
        arguments = json.loads(function["arguments"])
        return [str(call["name"]) for call in arguments.get("calls") or [arguments]]
    except (ValueError, KeyError, TypeError, AttributeError):
        return ["tool_call"]


def _screened(context: str, pieces: list[list[str]]) -> str:
    """Hermes does not scan what plugins add, so an entry that it blocked could return this way."""
    for text, scope in pieces:
        if internals.is_injection(text, scope):
            context = context.replace(f"\n{text}\n", f"\n- {HELD_BACK}\n")
    return context


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(
            str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content
        )
    return content if isinstance(content, str) else ""
