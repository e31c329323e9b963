"""Our entries in the `hooks` section, which these hosts share the form of."""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
from typing import Any

from hermes_grid.hosts.setup_steps import own_command

EVENTS = {
    "claude": ("SessionStart", "UserPromptSubmit"),
    "codex": ("SessionStart", "UserPromptSubmit"),
    "gemini": ("SessionStart", "BeforeAgent", "PreCompress"),
}
_TIMEOUT_SECONDS = 30


def hook_command(host: str, home: str) -> str:
    """It ends in success even if our program is gone: other statuses can throw the user's prompt away."""
    words = [*own_command(), "hook", host, "--home", home]
    if sys.platform == "win32" and host == "gemini":  # PowerShell
        quoted = " ".join("'" + word.replace("'", "''") + "'" for word in words)
        return f"try {{ & {quoted} }} catch {{ }}; exit 0"
    if sys.platform == "win32" and host == "codex":  # cmd.exe
        return f"{subprocess.list2cmdline(words)} 2>nul || exit /b 0"
    return f"{shlex.join(words)} 2>/dev/null || true"


def set_hooks(settings: dict[str, Any], host: str, command: str | None) -> None:
    """With no command, take ours out."""
    ours = re.compile(rf"hermes[-_]grid.*\bhook'? '?{host}\b")
    hooks, was_ours = settings.get("hooks", {}), False
    timeout = _TIMEOUT_SECONDS * (1000 if host == "gemini" else 1)
    for event in EVENTS[host]:
        groups = hooks.get(event, [])
        found = [
            (group, h) for group in groups for h in group.get("hooks", []) if ours.search(h.get("command", ""))
        ]
        for group, handler in found[bool(command) :]:
            was_ours = True
            group["hooks"].remove(handler)
            if not group["hooks"]:
                groups.remove(group)
        if command and found:
            found[0][1]["command"] = command
        elif command:
            hooks[event] = [*groups, {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}]
        elif found and not groups:
            del hooks[event]
    if hooks:
        settings["hooks"] = hooks
    elif was_ours:
        del settings["hooks"]
