"""The `/grid` command, and who typed it."""

from __future__ import annotations

import contextvars
import sys
from typing import Any

from .program import Json, ask, speakers
from .upkeep import upkeep

_typist: contextvars.ContextVar[Json | None] = contextvars.ContextVar("typist", default=None)


def note_typist(**hook: Any) -> None:
    """Hermes 0.19 does not tell a command who typed it, but its gateway calls this first, in the same task."""
    _typist.set(_speaker(getattr(hook.get("event"), "source", None)))


def run_command(
    words: str = "", *_: Any, session_id: str = "", platform: str = "", source: Any = None, **__: Any
) -> str:
    """With no word of who typed it, it is trusted only where nobody else can type."""
    noted = _typist.get()
    _typist.set(None)
    is_local = "gateway.run" not in sys.modules and not any(each["sender"] for each in list(speakers.values()))
    typist = _speaker(source) if source else noted or {"platform": platform or ("cli" if is_local else "")}
    answer = ask("command", session_id or "", words=words, **typist)
    if words.split()[:1] == ["tidy"]:
        upkeep.start()
    return str(answer.get("text") or f"hermes-grid is not working: {answer.get('fault')}")


def _speaker(source: Any) -> Json:
    platform = getattr(getattr(source, "platform", None), "value", "")
    key = f"agent::{platform}:{getattr(source, 'chat_type', '')}"
    return {"platform": platform, "sender": str(getattr(source, "user_id", "") or ""), "key": key}
