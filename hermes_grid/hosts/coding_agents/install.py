"""Merge our hooks into the settings of Claude Code, Codex or Gemini CLI, and keep everything else."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
from typing import Any

from hermes_grid.errors import GridError, about
from hermes_grid.hosts.setup_steps import Setup, own_command
from hermes_grid.text.decode import Decoded

EVENTS = {
    "claude": ("SessionStart", "UserPromptSubmit"),
    "codex": ("SessionStart", "UserPromptSubmit"),
    "gemini": ("SessionStart", "BeforeAgent", "PreCompress"),
}
_TIMEOUT_SECONDS = 30


def install(setup: Setup, host: str) -> None:
    path = _settings_path(host)
    data = _merged(setup, path, host, _command(host, setup.tree.home))
    setup.ensure_tree()
    if not setup.write(path, data):
        setup.note(f"The hooks are already in {path}.", f"{path} 里已经有这些钩子了。")
        return
    events = ", ".join(EVENTS[host])
    setup.note(
        f"Added hooks for {events} to {path}. They start with the next session.",
        f"已在 {path} 里加入 {events} 钩子，下次启动时生效。",
    )
    if host == "codex":
        setup.note(
            "Codex skips new hooks until you trust them: type /hooks there.",
            "Codex 要你确认后才会运行新钩子：请在 Codex 里输入 /hooks。",
        )


def uninstall(setup: Setup, host: str) -> None:
    path = _settings_path(host)
    if os.path.exists(path) and setup.write(path, _merged(setup, path, host, None)):
        setup.note(f"Took our hooks out of {path}.", f"已从 {path} 里去掉我们的钩子。")
    else:
        setup.note(f"There are no hooks of ours in {path}.", f"{path} 里没有我们的钩子。")


def _settings_path(host: str) -> str:
    variables = os.environ
    parts = {
        "claude": (variables.get("CLAUDE_CONFIG_DIR") or "~/.claude", "settings.json"),
        "codex": (variables.get("CODEX_HOME") or "~/.codex", "hooks.json"),
        "gemini": (variables.get("GEMINI_CLI_HOME") or "~", ".gemini", "settings.json"),
    }
    return os.path.abspath(os.path.expanduser(os.path.join(*parts[host])))


def _command(host: str, home: str) -> str:
    """It ends in success even if our program is gone: other statuses can throw the user's prompt away."""
    words = [*own_command(), "hook", host, "--home", home]
    if sys.platform == "win32" and host == "gemini":  # PowerShell
        quoted = " ".join("'" + word.replace("'", "''") + "'" for word in words)
        return f"try {{ & {quoted} }} catch {{ }}; exit 0"
    if sys.platform == "win32" and host == "codex":  # cmd.exe
        return f"{subprocess.list2cmdline(words)} 2>nul || exit /b 0"
    return f"{shlex.join(words)} 2>/dev/null || true"


def _merged(setup: Setup, path: str, host: str, command: str | None) -> bytes:
    data = setup.read(path) or b""
    with about(path):
        decoded = Decoded(data)
        try:
            settings = json.loads(decoded.text.strip() or "{}")
            before = json.dumps(settings)
            _set_hooks(settings, host, command)
        except (ValueError, TypeError, AttributeError) as error:
            raise GridError(
                "this is not plain JSON with the usual `hooks` section, so it was left alone. "
                "Mend it or take out its comments, then try again.",
                "它不是带有常规 `hooks` 的纯 JSON，因此没有改动。请修正或去掉注释后重试。",
                getattr(error, "lineno", 0),
            ) from None
    if json.dumps(settings) == before:
        return data
    indent = re.search(r"^[ \t]+", decoded.text, re.MULTILINE)
    return decoded.encode(json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n")


def _set_hooks(settings: dict[str, Any], host: str, command: str | None) -> None:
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
