"""Who spoke last in each session. Only the hook that begins a turn is told."""

from __future__ import annotations

import sys
import threading
from dataclasses import dataclass, field
from typing import Any

from . import internals

Json = dict[str, Any]

_LOCAL = ("cli", "tui", "desktop", "acp", "local", "gui", "oneshot", "webchat")
_IN_A_FOLDER = ("cli", "tui", "acp", "oneshot")  # which the user chose
_MOST = 2000


@dataclass
class Session:
    """Until the program has answered, anyone who is not at this machine is taken for a guest."""

    speaker: Json
    is_guest: bool = True
    has_guest: bool = True  # now or earlier, so the owner's memory is taken out of its requests
    is_off: bool = False
    block: str = ""  # that of this turn
    owners_results: list[str] = field(default_factory=list)  # of tools, still to be taken out of its requests


_sessions: dict[str, Session] = {}  # by session, and by task, which outlasts a compaction's new id
_parents: dict[str, Json] = {}  # by a sub-agent's session, for whom it works
_joined: dict[str, bool] = {}  # the conversations in which a guest has spoken, which a compaction hides
_channels: dict[str, str] = {}  # by thread


def begin_turn(hook: Json) -> Session:
    name = hook.get("session_id") or ""
    speaker = _parents.get(name) or _speaker_of(hook)
    session = _sessions.get(name)
    if session is None or session.speaker != speaker:
        is_stranger = speaker["platform"] not in _LOCAL or bool(speaker["sender"])
        session = Session(speaker, is_guest=is_stranger, has_guest=is_stranger)
    if hook.get("is_first_turn"):
        _joined.pop(_conversation_of(session), None)
    for key in filter(None, (name, hook.get("task_id"))):
        _keep(_sessions, key, session)
    return session


def _conversation_of(session: Session) -> str:
    return "" if session.speaker.get("parent") else str(session.speaker.get("key") or "")


def was_joined(session: Session) -> bool:
    return _conversation_of(session) in _joined


def note_joined(session: Session) -> None:
    if conversation := _conversation_of(session):
        _keep(_joined, conversation, True)


def session_of(hook: Json) -> Session:
    name = hook.get("session_id") or ""
    if session := _sessions.get(name) or _sessions.get(hook.get("task_id") or ""):
        if name:
            _sessions.setdefault(name, session)
        return session
    is_owner = is_only_local() and (hook.get("platform") or "cli") in _LOCAL
    return Session({"platform": "cli"}, is_guest=False, has_guest=False) if is_owner else Session({})


def speaker_in(hook: Json) -> Json:
    """Hermes' review reads the whole conversation, so it may be saving a guest's words."""
    session = session_of(hook)
    nameless = {"sender": ""} if is_review() and session.has_guest else {}
    return {"session": hook.get("session_id") or ""} | session.speaker | nameless


def note_subagent(**hook: Any) -> None:
    parent = hook.get("parent_session_id") or ""
    if parent in _sessions and hook.get("child_session_id"):
        _keep(_parents, hook["child_session_id"], {"parent": parent} | _sessions[parent].speaker)


def speaker_of_source(source: Any) -> Json:
    """For a message that the gateway has yet to give a session. A thread belongs to its channel."""
    given = getattr(source, "platform", None)
    platform = str(getattr(given, "value", given) or "")  # an isolated plugin gets an enum as its value
    sender, called, chat, channel = (
        str(getattr(source, name, "") or "") for name in ("user_id", "user_name", "chat_id", "parent_chat_id")
    )
    if channel:
        _keep(_channels, chat, channel)
    key = f"agent::{platform}:{getattr(source, 'chat_type', '')}"
    return {"platform": platform, "sender": sender, "called": called, "key": key, "chat": channel or chat}


def is_anothers_chat(speaker: Json) -> bool:
    """Whether a turn for an owner who is not this speaker may be running there."""
    return any(
        all(session.speaker.get(name) == speaker[name] for name in ("platform", "chat"))
        for session in list(_sessions.values())
        if not session.is_guest and session.speaker.get("sender") != speaker["sender"]
    )


def is_only_local() -> bool:
    """Whether nobody else can reach this process. The terminal's interface imports the gateway too."""
    is_gateway = "gateway.run" in sys.modules and "tui_gateway.server" not in sys.modules
    return not is_gateway and not any(session.speaker.get("sender") for session in list(_sessions.values()))


def is_review() -> bool:
    return threading.current_thread().name.startswith("bg-review")


def _speaker_of(hook: Json) -> Json:
    chat = internals.session_value("SESSION_CHAT_ID")
    target = [internals.session_value(f"CRON_AUTO_DELIVER_{name}") for name in ("PLATFORM", "CHAT_ID")]
    return {
        "platform": hook.get("platform") or "",
        "sender": str(hook.get("sender_id") or ""),
        "called": internals.session_value("SESSION_USER_NAME"),
        "key": internals.session_value("SESSION_KEY"),
        "chat": _channels.get(chat, chat),
        "cwd": internals.working_folder() if hook.get("platform") in _IN_A_FOLDER else "",
        "delivers_to": ":".join(target) if all(target) else "",
    }


def _keep(recent: dict[str, Any], key: str, value: object) -> None:
    recent.pop(key, None)
    recent[key] = value
    if len(recent) > _MOST:
        recent.pop(next(iter(recent)), None)
