"""The `/grid` command, and who typed it."""

from __future__ import annotations

import contextvars
from typing import Any

from .program import Json, ask
from .sessions import is_only_local, speaker_of_source
from .upkeep import upkeep

_typist: contextvars.ContextVar[Json | None] = contextvars.ContextVar("typist", default=None)


def note_typist(**hook: Any) -> None:
    """Hermes 0.19 does not tell a command who typed it, but its gateway calls this first, in the same task."""
    _typist.set(speaker_of_source(getattr(hook.get("event"), "source", None)))


def run_command(
    words: str = "", *_: Any, session_id: str = "", platform: str = "", source: Any = None, **__: Any
) -> str:
    """With no word of who typed it, it is trusted only where nobody else can type."""
    noted = _typist.get()
    _typist.set(None)
    unknown = {"platform": platform or ("cli" if is_only_local() else "")}
    typist = speaker_of_source(source) if source else noted or unknown
    answer = ask("command", session=session_id or "", words=words, **typist)
    if words.split()[:1] == ["tidy"]:
        upkeep.start()
    return str(answer.get("text") or f"hermes-grid is not working: {answer.get('fault')}")
