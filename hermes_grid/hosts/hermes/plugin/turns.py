"""The hooks around a turn, and our section of the system prompt."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from . import guest_requests, internals
from .program import HELD_BACK, Json, ask
from .request_text import text_of
from .sessions import Session, begin_turn, is_review, note_joined, speaker_in, was_joined
from .upkeep import upkeep

_SUMMARY = "[CONTEXT COMPACTION"  # opens what Hermes puts in place of the turns that it drops
_NO_SUCH_TOOL = re.compile(r"Tool '[^']*' does not exist")


def guidance(session: Mapping[str, Any]) -> str:
    answer: Json = {} if internals.is_memory_off() else ask("guidance")
    if "fault" in answer:
        return f"The user's hermes-grid memory is not working. Tell them once: {answer['fault']}"
    return str(answer.get("text", ""))


def before_turn(**hook: Any) -> Json | None:
    if is_review():
        return None
    session = begin_turn(hook)
    history = [item for item in hook.get("conversation_history") or [] if isinstance(item, dict)]
    answer: Json = {"is_off": True} if internals.is_memory_off() else _ask_for_context(hook, session, history)
    session.is_off = bool(answer.get("is_off"))
    session.is_guest = answer.get("is_guest", session.is_guest)
    session.has_guest = session.is_off or answer.get("has_guest", session.has_guest)
    context = session.block = _screened(str(answer.get("context", "")), answer.get("pieces", []))
    if answer.get("is_guest"):
        note_joined(session)
    if session.has_guest:
        guest_requests.prepare(session, history)
    is_in_parts = isinstance(hook.get("user_message"), list) and not internals.is_isolated()
    if context and is_in_parts and history and isinstance(history[-1].get("content"), list):
        # Hermes drops returned context when the message has an image.
        history[-1]["content"].append({"type": "text", "text": context})
        return None
    return {"context": context} if context else None


def _ask_for_context(hook: Json, session: Session, history: list[Json]) -> Json:
    earlier = [item for item in history[:-1] if item.get("role") == "user"]
    sent = (text_of(item.get("api_content") or item.get("content")) for item in earlier)
    return ask(
        "turn",
        session=hook.get("session_id") or "",
        **session.speaker,
        had_guest=was_joined(session),
        message=text_of(hook.get("user_message")),
        previous=text_of(earlier[-1].get("content")) if earlier else "",
        seen="\n".join(text[text.index("[memory-grid]") :] for text in sent if "[memory-grid]" in text),
        is_first=bool(hook.get("is_first_turn")),
        is_compacted=any(_SUMMARY in text_of(item.get("content"))[:200] for item in history),
    )


def after_turn(**hook: Any) -> None:
    if is_review() or internals.is_memory_off():
        return
    tools, has_failed = _tools_used(hook.get("conversation_history") or [])
    message, reply = text_of(hook.get("user_message")), text_of(hook.get("assistant_response"))
    if tools or "[hermes-grid distill" in message:
        ask("turn-end", message=message, reply=reply, tools=tools, has_failed=has_failed, **speaker_in(hook))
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
            results[item.get("tool_call_id")] = text_of(item.get("content"))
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
