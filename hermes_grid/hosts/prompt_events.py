"""Hook events of Claude Code, Codex and Gemini CLI."""

from __future__ import annotations

import os
import time
import zlib

from hermes_grid.hosts.hook import PATIENCE_SECONDS
from hermes_grid.index.cache import with_index
from hermes_grid.index.queries import Index
from hermes_grid.recall.route import Routing
from hermes_grid.store import layout, own_files
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.limit import MAX_MESSAGE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

CAP_BYTES = 9900  # Claude Code allows 10,000 characters, and Codex 10,000 bytes
_SESSIONS = f"{layout.CACHE}/sessions"
_FORGOTTEN_SECONDS = 30 * 86400
_MOST_REMEMBERED = 300_000
_GEMINI_REMINDER_PROMPTS = 20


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

    def restart(self) -> None:
        self.seen, self.prompts, self.is_due = "", 0, False

    def save(self) -> None:
        if self._path:
            state = {"seen": self.seen[-_MOST_REMEMBERED:], "prompts": self.prompts, "is_due": self.is_due}
            save_state(self._home, self._path, state)


def respond(host: str, home: str, event: Json) -> Json | None:
    name = event.get("hook_event_name") or ("BeforeAgent" if host == "gemini" else "UserPromptSubmit")
    tree, session = (
        Tree(home, patience=PATIENCE_SECONDS),
        _Session(home, host, str(event.get("session_id") or "")),
    )
    tree.require_home()
    text = ""
    if name == "SessionStart":
        session.restart()
        _forget_old_sessions(home)
        text = with_index(tree, lambda index: _hot_layer(index, CAP_BYTES))
    elif name in ("UserPromptSubmit", "BeforeAgent"):
        prompt = str(event.get("prompt") or "")[:MAX_MESSAGE]
        text = with_index(tree, lambda index: _prompt_context(index, prompt, session))
        # Gemini documents added context as lasting one turn, so there nothing counts as already sent.
        session.seen += "" if host == "gemini" or not text else f"\n{text}"
    elif name == "PreCompress":
        # Gemini has no event after compression, and sends this one whenever it merely considers it.
        session.is_due |= event.get("trigger") != "auto" or session.prompts >= _GEMINI_REMINDER_PROMPTS
    elif name == "PreCompact":
        session.restart()
    session.save()
    return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}} if text else None


def _prompt_context(index: Index, prompt: str, session: _Session) -> str:
    hot = _hot_layer(index, CAP_BYTES * 2 // 3) if session.is_due else ""
    room = CAP_BYTES - len(hot.encode()) - 1
    routing, budget = Routing(index, prompt), min(index.tree.settings.budget, room)
    while (size := len((text := routing.result(budget, session.seen).context).encode())) > room:
        budget = min(budget, len(text)) * room // size - 1
    routing.record_use()
    if session.is_due:
        session.restart()
    session.prompts += 1
    return "\n".join(filter(None, [hot, text]))


def _hot_layer(index: Index, room: int) -> str:
    from hermes_grid.recall.hot_layer import hot_layer  # only the start of a conversation pays for it

    return hot_layer(index, room)


def _forget_old_sessions(home: str) -> None:
    for name in own_files.names_in(home, _SESSIONS):
        path = os.path.join(home, _SESSIONS, name)
        if os.path.isfile(path) and time.time() - os.path.getmtime(path) > _FORGOTTEN_SECONDS:
            own_files.remove(path)
