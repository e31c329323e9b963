"""The hermes-grid plugin. `hermes-grid install hermes` copies it; edits here are overwritten.

It runs inside Hermes, so it uses only the standard library, and leaves every decision to the
hermes-grid command. Hermes' internals are used only where doing without them is safe.
"""

from __future__ import annotations

import atexit
import contextvars
import json
import logging
import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

Json = dict[str, Any]

_HERE = Path(__file__).parent
_TIMEOUT_SECONDS = 20  # newer releases of Hermes suspend a hook that takes 30
_UPKEEP_SECONDS = 300  # for one step of it, or one answer from the model
_EXIT_SECONDS = 15
_MOST_SESSIONS = 1000
_SUMMARY = "[CONTEXT COMPACTION"  # opens what Hermes puts in place of the turns that it drops
_PATCHED_FILE = re.compile(
    r"^\*\*\*\s*(?:Update|Add|Delete|Move)\s+File:\s*(.+?)(?:\s*->\s*(.+?))?\s*$", re.MULTILINE
)
_log = logging.getLogger("hermes-grid")
_speakers: dict[str, Json] = {}  # tool hooks are told only the session, so remember who spoke in it
_unsettled: set[str] = set()
_typist: contextvars.ContextVar[Json | None] = contextvars.ContextVar("typist", default=None)


class _Upkeep:
    """The weekly check and calls to the model, in a thread that no turn waits for."""

    def __init__(self) -> None:
        self.ctx: Any = None
        self._thread: threading.Thread | None = None
        self._is_wanted = False
        self._guard = threading.Lock()

    def start(self) -> None:
        with self._guard:
            self._is_wanted = True
            if self._thread is None:
                run = contextvars.copy_context().run  # the profile's home may be in it
                self._thread = threading.Thread(target=run, args=[self._work], name="hermes-grid", daemon=True)
                self._thread.start()

    def finish(self) -> None:
        """A run of Hermes for one question would otherwise end before any of it was done."""
        if thread := self._thread:
            thread.join(_EXIT_SECONDS)

    def _work(self) -> None:
        while self._take_wish():
            errand = _ask("upkeep", "", _UPKEEP_SECONDS, platform="cli")
            while prompt := errand.pop("prompt", ""):
                errand = _ask(
                    "upkeep-done", "", _UPKEEP_SECONDS, platform="cli", **errand, **self._call(prompt)
                )

    def _take_wish(self) -> bool:
        with self._guard:
            was_wanted, self._is_wanted = self._is_wanted, False
            if not was_wanted:
                self._thread = None
            return was_wanted

    def _call(self, prompt: str) -> Json:
        try:
            messages = [{"role": "user", "content": prompt}]
            return {"answer": self.ctx.llm.complete(messages, timeout=_UPKEEP_SECONDS, purpose="tidy").text}
        except Exception as error:
            return {"error": f"{type(error).__name__}: {error}"}


_upkeep = _Upkeep()


def register(ctx: Any) -> None:
    ctx.register_hook("pre_tool_call", before_tool)
    ctx.register_hook("post_tool_call", after_tool)
    ctx.register_hook("pre_llm_call", before_turn)
    ctx.register_hook("post_llm_call", after_turn)
    ctx.register_hook("pre_gateway_dispatch", note_typist)
    _upkeep.ctx = ctx
    atexit.register(_upkeep.finish)
    try:
        for schema in _link()["tools"]:
            ctx.register_tool(name=schema["name"], toolset="grid", schema=schema, handler=_tool(schema["name"]))
        ctx.register_command(
            "grid", run_command, description="Your memory: status, search, undo and more (/grid help)"
        )
    except Exception as error:
        _report(f"The plugin's tools could not be registered: {error!r}.")


def before_turn(**hook: Any) -> Json | None:
    if threading.current_thread().name.startswith("bg-review"):
        return None
    session, message = hook.get("session_id") or "", hook.get("user_message")
    history = [item for item in hook.get("conversation_history") or [] if isinstance(item, dict)]
    speaker = {
        "platform": hook.get("platform") or "",
        "sender": str(hook.get("sender_id") or ""),
        "key": _session_key(),
    }
    _speakers.pop(session, None)
    _speakers[session] = speaker
    if len(_speakers) > _MOST_SESSIONS:
        _speakers.pop(next(iter(_speakers)), None)
    earlier = [item for item in history[:-1] if item.get("role") == "user"]
    sent = (_text(item.get("api_content") or item.get("content")) for item in earlier)
    answer = _ask(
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
    tools: list[str] = []
    has_failed = False
    for item in reversed(hook.get("conversation_history") or []):
        if item.get("role") == "user":
            break
        tools += [call.get("function", {}).get("name", "") for call in item.get("tool_calls") or []]
        has_failed |= item.get("role") == "tool" and '"error":' in _text(item.get("content"))
    message, reply = _text(hook.get("user_message")), _text(hook.get("assistant_response"))
    if tools or "[hermes-grid distill" in message:
        session = hook.get("session_id") or ""
        _ask("turn-end", session, message=message, reply=reply, tools=tools, has_failed=has_failed)
    _upkeep.start()


def before_tool(**hook: Any) -> Json | None:
    name, args = hook.get("tool_name"), hook.get("args") or {}
    refusal = ""
    if name in ("write_file", "patch") and any(_is_soul(path, hook.get("task_id")) for path in _targets(args)):
        refusal = "SOUL.md belongs to the user and cannot be written by tools. Propose the change to the user."
    elif name == "memory":
        call = _call_id(hook)
        answer = _ask("memory", hook.get("session_id") or "", args=args, call=call)
        refusal = answer.get("instead", "")
        if answer.get("needs_settling"):
            _unsettled.add(call)
    return {"action": "block", "message": refusal} if refusal else None


def after_tool(**hook: Any) -> None:
    if hook.get("tool_name") == "memory" and (call := _call_id(hook)) in _unsettled:
        _unsettled.discard(call)
        _ask("memory-done", hook.get("session_id") or "", call=call)


def note_typist(**hook: Any) -> None:
    """A command is not told who typed it, but the gateway calls this first, in the same task."""
    source = getattr(hook.get("event"), "source", None)
    platform = getattr(getattr(source, "platform", None), "value", "")
    key = f"agent::{platform}:{getattr(source, 'chat_type', '')}"
    _typist.set({"platform": platform, "sender": str(getattr(source, "user_id", "") or ""), "key": key})


def run_command(words: str = "", *_: Any, **__: Any) -> str:
    """With no word of who typed it, it is trusted only where nobody else can type."""
    is_local = "gateway.run" not in sys.modules and not any(
        speaker["sender"] for speaker in list(_speakers.values())
    )
    typist = _typist.get() or {"platform": "cli" if is_local else ""}
    _typist.set(None)
    answer = _ask("command", "", words=words, **typist)
    if words.split()[:1] == ["tidy"]:
        _upkeep.start()
    return str(answer.get("text") or f"hermes-grid is not working: {answer.get('fault')}")


def _tool(name: str) -> Callable[..., str]:
    def handle(args: Json, **call: Any) -> str:
        answer = _ask("tool", call.get("session_id") or "", name=name, args=args)
        result = answer.get("result") or {"error": f"hermes-grid is not working: {answer.get('fault')}"}
        if "hits" in result:
            result["hits"] = [hit for hit in result["hits"] if not _is_injection(hit["text"], "all")]
        return json.dumps(result, ensure_ascii=False)

    return handle


def _ask(event: str, session: str, seconds: int = _TIMEOUT_SECONDS, **fields: Any) -> Json:
    """Never raises: no fault of ours may fail the turn."""
    try:
        request = {"event": event, "session": session, **_speakers.get(session, {}), **fields}
        done = subprocess.run(
            [*_link()["command"], "hook", "hermes", "--home", str(_home())],
            input=json.dumps(request, default=str).encode(),
            capture_output=True,
            timeout=seconds,
            env={name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if done.returncode or not done.stdout:
            raise RuntimeError(
                done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2] or "no answer"
            )
        answer: Json = json.loads(done.stdout)
        if "fault" in answer:
            _log.warning("%s", answer["fault"])
        return answer
    except Exception as error:
        cause = f"no answer in {seconds} seconds" if isinstance(error, subprocess.TimeoutExpired) else error
        return {"fault": _report(f"The plugin could not run hermes-grid: {cause}.")}


def _report(fault: str) -> str:
    """Log where `hermes-grid status` will see it, since the command itself may be what is missing."""
    _log.warning("%s", fault)
    try:
        path = _home() / ".grid" / "faults.log"
        path.parent.mkdir(mode=0o700, exist_ok=True)
        with path.open(
            "w" if path.exists() and path.stat().st_size > 100_000 else "a", encoding="utf-8"
        ) as file:
            file.write(f"{time.time():.3f}\t{' '.join(fault.split())}\n")
    except OSError:
        pass
    return fault


def _link() -> Any:
    return json.loads((_HERE / "grid.json").read_text("utf-8"))


def _internal(module: str, function: str, *args: Any) -> Any:
    """Call into Hermes, or give None if that has moved."""
    try:
        return getattr(import_module(module), function)(*args)
    except Exception:
        return None


def _home() -> Path:
    return Path(
        _internal("hermes_constants", "get_hermes_home") or os.environ.get("HERMES_HOME") or _HERE.parent.parent
    )


def _session_key() -> str:
    module = "gateway.session_context"
    return str((module in sys.modules and _internal(module, "get_session_env", "HERMES_SESSION_KEY")) or "")


def _is_injection(text: str, scope: str) -> bool:
    found = _internal("tools.threat_patterns", "scan_for_threats", text, scope) or []
    return any(name != "invisible_unicode_U+200D" or scope == "strict" for name in found)  # U+200D joins emoji


def _screened(context: str, pieces: list[list[str]]) -> str:
    """Hermes does not scan what plugins add, so an entry that it blocked could return this way."""
    for text, scope in pieces:
        if _is_injection(text, scope):
            context = context.replace(
                f"\n{text}\n", "\n- (An entry is withheld: Hermes' scanner rejects it.)\n"
            )
    return context


def _targets(args: Json) -> list[str]:
    in_patch = _PATCHED_FILE.findall(str(args.get("patch") or ""))
    return [str(path) for path in (args.get("path"), *(path for pair in in_patch for path in pair)) if path]


def _is_soul(path: str, task: str | None) -> bool:
    soul = os.path.realpath(_home() / "SOUL.md")
    folders = (os.environ.get("TERMINAL_CWD") or ".", ".")
    guesses = [os.path.join(folder, os.path.expanduser(path.strip())) for folder in folders]
    guesses.append(str(_internal("tools.file_tools", "_resolve_path_for_task", path, task or "default") or ""))
    for guess in (guess for guess in guesses if "\0" not in guess):
        if os.path.realpath(guess) == soul or (
            os.path.exists(guess) and os.path.exists(soul) and os.path.samefile(guess, soul)
        ):
            return True
    return False


def _call_id(hook: Json) -> str:
    return f"{hook.get('session_id')} {hook.get('tool_call_id')}"


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(
            str(part.get("text") or "") if isinstance(part, dict) else str(part) for part in content
        )
    return content if isinstance(content, str) else ""
