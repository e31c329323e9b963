"""Someone in a chat has no shell, so advice names the chat's own command wherever there is one."""

from __future__ import annotations

import re

_IN_CHAT = {
    r"status": "/grid",
    r"(search|log|undo|forget|remember|check|pending|approve|reject|mark|release|owner|private)": r"/grid \1",
    r"memory (pin|unpin|restore)": r"/grid \1",
    r"memory remove": "/grid forget",
    r"(?:demote(?: --dry-run)?|sync|memory split)": "/grid check --fix",
    r"domain (?:list|show [\w-]+)": "/grid domains",
    r'checkpoint --domain "([^"\n]*)" --close': r"/grid close \1",
    r"tidy --task": "/grid tidy",
    r"install cron(?=[)）])": "/grid check",
}


def for_chat(text: str) -> str:
    for command, in_chat in _IN_CHAT.items():
        text = re.sub(rf"\bhermes-grid {command}(?![\w-])", in_chat, text)
    return text
