"""Hook events of Claude Code, Codex and Gemini CLI."""

from __future__ import annotations

import os
import re
import time
import zlib
from typing import Any

from hermes_grid import places
from hermes_grid.grid import Grid
from hermes_grid.recall.turn import Conversation, take_turn
from hermes_grid.store import own_files
from hermes_grid.store.caller import Caller, Speaker
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import require_home
from hermes_grid.text.plain import MAX_MESSAGE

Json = dict[str, Any]

CAP_BYTES = 9900  # Claude Code allows 10,000 characters, and Codex 10,000 bytes
_SESSIONS = f"{places.CACHE}/sessions"
_FORGOTTEN_SECONDS = 30 * 86400
_MOST_REMEMBERED = 300_000
_MOST_OF_A_PROMPT = 500
_GEMINI_REMINDER_PROMPTS = 20
# These hosts lead a prompt with their own notices, as in <task-notification>. HTML has no such names.
_NOTICE = re.compile(r"\s*<([a-z]+[-_][a-z_-]+)>.*?</\1>", re.DOTALL)
_INSTRUCTIONS = {
    "claude": ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"),
    "codex": ("AGENTS.md",),
    "gemini": ("GEMINI.md",),
}


class _Session:
    """What this conversation has been sent. These hosts show a hook no history to read it from."""

    def __init__(self, home: str, host: str, name: str) -> None:
        self._home = home
        self._path = (
            f"{_SESSIONS}/{host}-{zlib.crc32(name.encode('utf-8', 'replace')):08x}.json" if name else ""
        )
        state = load_state(home, self._path, seen=str, prompts=int, is_due=bool) if name else {}
        self.seen: str = state.get("seen", "")
        self.prompts: int = state.get("prompts", 0)
        self.is_due: bool = state.get("is_due", False)  # for the hot layer
        self.previous = str(state.get("previous", ""))
        self.is_tracked = bool(name)

    def restart(self) -> None:
        self.seen, self.prompts, self.is_due = "", 0, False

    def save(self) -> None:
        if self._path:
            state = {
                "seen": self.seen[-_MOST_REMEMBERED:],
                "prompts": self.prompts,
                "is_due": self.is_due,
                "previous": self.previous,
            }
            save_state(self._home, self._path, state)


def respond(host: str, home: str, event: Json, patience: float) -> Json | None:
    name = event.get("hook_event_name") or ("BeforeAgent" if host == "gemini" else "UserPromptSubmit")
    speaker = Speaker().working_in(str(event.get("cwd") or ""))
    grid = Grid(home, Caller(speaker, is_agent=True, patience=patience))
    grid.run_without_index(require_home)
    # A sub-agent has its parent's session, and a conversation of its own.
    ids = (str(event[field]) for field in ("session_id", "agent_id") if event.get(field))
    session = _Session(home, host, " ".join(ids))
    text = ""
    if name == "SessionStart":
        _forget_old_sessions(home)
        # A resumed conversation still holds all that it was sent.
        session.is_due |= not (event.get("source") == "resume" and session.seen)
        # Gemini drops this event's context after /clear, and with it the first prompt on a resume.
        if session.is_due and not (host == "gemini" and session.is_tracked):
            text = _turn(grid, host, "", session)
    elif name in ("UserPromptSubmit", "BeforeAgent"):
        text = _turn(grid, host, _own_words(str(event.get("prompt") or "")[:MAX_MESSAGE]), session)
        session.prompts += 1
    elif name == "PreCompress":
        # Gemini has no event after compression, and sends this one whenever it merely considers it.
        session.is_due |= event.get("trigger") != "auto" or session.prompts >= _GEMINI_REMINDER_PROMPTS
    session.save()
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None


def _own_words(prompt: str) -> str:
    while notice := _NOTICE.match(prompt):
        prompt = prompt[notice.end() :]
    return prompt


def _turn(grid: Grid, host: str, prompt: str, session: _Session) -> str:
    is_start = session.is_due
    if is_start:
        session.restart()
    conversation = Conversation(
        seen=session.seen,
        previous=session.previous,
        needs_rules=is_start or session.is_tracked,
        needs_open_work=is_start,
        needs_hot_files=is_start,
        lacks_memory=True,
        instructions=_INSTRUCTIONS[host],
        cap=CAP_BYTES,
        counts_bytes=True,
    )
    text = grid.run(take_turn, prompt, conversation).text
    if text and session.is_tracked:
        session.seen += f"\n{text}"
    session.previous = prompt[:_MOST_OF_A_PROMPT] or session.previous
    return text


def _forget_old_sessions(home: str) -> None:
    for name in own_files.names_in(home, _SESSIONS):
        path = os.path.join(home, _SESSIONS, name)
        if os.path.isfile(path) and time.time() - os.path.getmtime(path) > _FORGOTTEN_SECONDS:
            own_files.remove(path)
