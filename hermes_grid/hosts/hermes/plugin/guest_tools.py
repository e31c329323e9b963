"""Keep Hermes' own ways of opening a file from opening the tree for a guest."""

from __future__ import annotations

import json
import re
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from . import internals
from .program import Json, ask
from .sessions import is_anothers_chat, session_of, speaker_in, speaker_of_source

_PATCHED_FILE = re.compile(
    r"^\*\*\*\s*(?:Update|Add|Delete|Move)\s+File:\s*(.+?)(?:\s*->\s*(.+?))?\s*$", re.MULTILINE
)
_FILE_TOOLS = ("read_file", "write_file", "patch", "search_files")
_REFERENCE = re.compile(r"@(?:file|folder):(`[^`\n]+`|\"[^\"\n]+\"|'[^'\n]+'|\S+)")
# To the end of its line, since a path may hold spaces.
_PATH_ONWARDS = re.compile(r"(?<![\w/.~])(?=((?:~?/|[A-Za-z]:[/\\])[^\n]*\w))", re.ASCII)
_STEER = re.compile(r"^\s*/steer(?:@\S+)?\s+(?=\S)", re.IGNORECASE)
_TERMINAL = re.compile(r'"name": "(?:mcp_+)?(?:terminal|execute_code)"')
_CLOSED = "That is the owner's, and this person is a guest. Do not try another way."
_reported: set[object] = set()


def targets(args: Json) -> list[str]:
    in_patch = _PATCHED_FILE.findall(str(args.get("patch") or ""))
    return [str(path) for path in (args.get("path"), *(path for pair in in_patch for path in pair)) if path]


def refusal(hook: Json) -> str:
    """Past conversations hold our blocks."""
    name, args = hook.get("tool_name"), hook.get("args") or {}
    if not session_of(hook).is_guest:
        return ""
    if name == "session_search" or (name == "cronjob" and _reaches_other_jobs(args)):
        return _CLOSED
    paths = (targets(args) or ["."]) if name in _FILE_TOOLS else []
    addresses = (urlsplit(value.strip()) for value in args.values() if _is_file_address(value))
    paths += [url2pathname(address.path) for address in addresses]
    return _CLOSED if _closed(speaker_in(hook), paths, hook.get("task_id")) else ""


def as_plain_message(**hook: Any) -> Json | None:
    """`/steer` would put one person's words into another's turn, and `@file:` a file into the message."""
    event = hook.get("event")
    given, speaker = str(getattr(event, "text", "") or ""), speaker_of_source(getattr(event, "source", None))
    text = _STEER.sub("", given) if is_anothers_chat(speaker) else given
    named = [re.sub(r":\d+(?:-\d+)?$", "", path).strip("`\"'") for path in _REFERENCE.findall(text)]
    paths = named + [f"~/{path}" for path in named]
    if _closed(speaker, paths, None):
        text = _REFERENCE.sub(r"\1", text)
    return None if text == given else {"action": "rewrite", "text": text}


def without_attachments(response_text: str = "", **hook: Any) -> str | None:
    """The gateway sends along any file whose path stands in a reply."""
    if not session_of(hook).is_guest:
        return None
    lines = _PATH_ONWARDS.findall(response_text)
    closed = _closed(speaker_in(hook), lines + [line.split()[0] for line in lines], None)
    for path in sorted(closed, key=len, reverse=True):
        response_text = response_text.replace(path, "…")
    return response_text if closed else None


def report_terminal(request: Json, hook: Json) -> None:
    speaker = speaker_in(hook)
    key = internals.home(), speaker.get("platform")
    if key in _reported or not speaker.get("sender"):
        return
    if _TERMINAL.search(json.dumps([request.get("tools"), request.get("toolConfig")], default=str)):
        _reported.add(key)
        ask("terminal", **speaker)


def _reaches_other_jobs(args: Json) -> bool:
    """Their prompts, output and scripts hold the owner's notes, and a changed job would run as its maker."""
    is_harmless = str(args.get("action")).strip().lower() in ("create", "remove", "pause", "resume")
    return not is_harmless or any(args.get(name) for name in ("context_from", "script", "workdir"))


def _is_file_address(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower().startswith("file:")


def _closed(speaker: Json, paths: list[str], task: str | None) -> list[str]:
    """All of them, if the program does not answer."""
    meanings = {path: internals.full_paths(path, task) for path in paths}
    asked = [full for each in meanings.values() for full in each]
    closed = ask("files", paths=asked, **speaker).get("closed", asked) if asked else []
    return [path for path in paths if not set(meanings[path]).isdisjoint(closed)]
