"""Give Claude Code, Codex or Gemini CLI our hooks and our MCP server, and keep all their other settings."""

from __future__ import annotations

import os
import re
import shlex
import sys
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hosts.agents.settings_file import SettingsFile, drop, put
from hermes_grid.hosts.setup import Setup, own_command
from hermes_grid.messages import Message

_SERVER = "grid"
_CLAUDE_PERMISSION = f"mcp__{_SERVER}"
_WORD_START = re.compile(r"(?<=.)(?=[A-Z])")
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")
_LEFT_TO_TRUST = {
    "claude": Message("Claude Code runs hooks only in a folder that you trust: say yes when it asks."),
    "codex": Message("Codex skips new hooks until you trust them: type /hooks there."),
    "gemini": Message("Gemini CLI runs hooks and tools only in a folder that you trust: say yes when it asks."),
}

EVENTS = {
    "claude": ("SessionStart", "UserPromptSubmit"),
    "codex": ("SessionStart", "UserPromptSubmit"),
    "gemini": ("SessionStart", "BeforeAgent", "PreCompress"),
}
_TIMEOUT_SECONDS = 30


def install(setup: Setup, host: str) -> None:
    files = _EDITS[host](setup, True)
    setup.ensure_tree()
    if paths := _save(setup, files):
        how = Message("without asking")
        if setup.tree.settings.needs_approval:
            how = Message("once you approve with `hermes-grid approve`")
        setup.note(
            "Added our hooks and tools to {files}. From the next session on, "
            "your notes arrive by themselves, and the agent may save to {home} {how}.",
            files=paths,
            home=setup.tree.home,
            how=how,
        )
    else:
        setup.note("The hooks and tools are already installed.")
    setup.note(_LEFT_TO_TRUST[host])


def uninstall(setup: Setup, host: str) -> None:
    if paths := _save(setup, _EDITS[host](setup, False)):
        setup.note("Took our hooks and tools out of {files}. Your notes stay where they are.", files=paths)
    else:
        setup.note("There are no hooks or tools of ours to take out.")


def _save(setup: Setup, files: list[SettingsFile]) -> list[str]:
    for file in files:
        file.save()
    return [file.path for file in files if file.path in setup.changed]


def _edit_claude(setup: Setup, is_wanted: bool) -> list[SettingsFile]:
    folder = os.environ.get("CLAUDE_CONFIG_DIR")
    servers = SettingsFile(setup, folder or "~", ".claude.json")
    with servers.editing() as values:
        _set_server(setup, values, "mcpServers", {"type": "stdio"} if is_wanted else None)
        is_name_in_use = _SERVER in values.get("mcpServers", {})
    settings = SettingsFile(setup, folder or "~/.claude", "settings.json")
    with settings.editing() as values:
        set_hooks(values, "claude", hook_command("claude", setup.tree.home) if is_wanted else None)
        allowed = values.get("permissions", {}).get("allow", [])
        if is_wanted and _CLAUDE_PERMISSION not in allowed:
            values.setdefault("permissions", {})["allow"] = [*allowed, _CLAUDE_PERMISSION]
        elif not is_name_in_use and _CLAUDE_PERMISSION in allowed:
            allowed.remove(_CLAUDE_PERMISSION)
            if not allowed:
                drop(values, "permissions", "allow")
    return [settings, servers]


def _edit_gemini(setup: Setup, is_wanted: bool) -> list[SettingsFile]:
    settings = SettingsFile(setup, os.environ.get("GEMINI_CLI_HOME") or "~", ".gemini", "settings.json")
    with settings.editing() as values:
        set_hooks(values, "gemini", hook_command("gemini", setup.tree.home) if is_wanted else None)
        # A run without a terminal is offered no tool that it would have to ask about.
        _set_server(setup, values, "mcpServers", {"trust": True} if is_wanted else None)
    return [settings]


def _edit_codex(setup: Setup, is_wanted: bool) -> list[SettingsFile]:
    folder = os.environ.get("CODEX_HOME") or "~/.codex"
    hooks, config = SettingsFile(setup, folder, "hooks.json"), SettingsFile(setup, folder, "config.toml")
    with hooks.editing() as values:
        before = _trust_keys(hooks.path, values)
        set_hooks(values, "codex", hook_command("codex", setup.tree.home) if is_wanted else None)
        after = _trust_keys(hooks.path, values)
    with config.editing() as values:
        # Not `required`: Codex would then refuse to start if hermes-grid were ever removed.
        options = {"env_vars": ["HERMES_GRID_OFF"], "default_tools_approval_mode": "approve"}
        _set_server(setup, values, "mcp_servers", options if is_wanted else None)
        _move_trust(values, before, after)
    return [hooks, config]


def _trust_keys(path: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Each handler, by the key under which Codex records that it is trusted."""
    return {
        f"{path}:{_WORD_START.sub('_', event).lower()}:{group_number}:{number}": handler
        for event, groups in settings.get("hooks", {}).items()
        for group_number, group in enumerate(groups)
        for number, handler in enumerate(group.get("hooks", []))
    }


def _move_trust(config: dict[str, Any], before: dict[str, Any], after: dict[str, Any]) -> None:
    """Trust goes by position, so ours must go and that of the hooks behind ours must move up."""
    trusted = config.get("hooks", {}).get("state", {})
    for key, handler in before.items():
        new_key = next((other for other, same in after.items() if same is handler), None)
        if key in trusted and new_key != key:
            if new_key:
                trusted[new_key] = dict(trusted[key])
            drop(config, "hooks", "state", key)


def _set_server(setup: Setup, values: dict[str, Any], section: str, options: dict[str, Any] | None) -> None:
    """With no options, take ours out."""
    present = values.get(section, {}).get(_SERVER)
    is_ours = present is not None and re.search(r"hermes[-_]grid", str(present))
    if options is None:
        if is_ours:
            drop(values, section, _SERVER)
        return
    if present is not None and not is_ours:
        raise GridError(
            "another MCP server is already called '{server}'. Rename it, then try again.", server=_SERVER
        )
    program, *arguments = [*own_command(), "mcp", "--home", setup.tree.home]
    chosen = dict(present or {})  # what the user has set for it stays
    if "--shared" in chosen.get("args", []):
        arguments.append("--shared")
    wanted = {"command": program, "args": arguments}
    if (server := wanted | options | chosen | wanted) != present:
        put(values, section, _SERVER, server)


_EDITS = {"claude": _edit_claude, "codex": _edit_codex, "gemini": _edit_gemini}


def hook_command(host: str, home: str) -> dict[str, Any]:
    """It ends in success even if our program is gone: other statuses can throw the user's prompt away."""
    words = [*own_command(), "hook", host, "--home", home]
    if sys.platform != "win32":
        return {"command": f"{shlex.join(words)} 2>/dev/null || true"}
    if host == "claude":  # its shell may be Git Bash or PowerShell, and with `args` it uses none
        return {"command": words[0], "args": words[1:]}
    quoted = " ".join("'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'" for word in words)
    return {"command": f"try {{ & {quoted} }} catch {{ }}; exit 0"}


def _is_ours(handler: dict[str, Any], host: str) -> bool:
    line = " ".join([handler.get("command", ""), *handler.get("args", [])])
    return bool(re.search(rf"hermes[-_]grid.*\bhook'? '?{host}\b", line))


def set_hooks(settings: dict[str, Any], host: str, command: dict[str, Any] | None) -> None:
    """With no command, take ours out."""
    hooks, was_ours = settings.get("hooks", {}), False
    timeout = _TIMEOUT_SECONDS * (1000 if host == "gemini" else 1)
    for event in EVENTS[host]:
        groups = hooks.get(event, [])
        found = [(group, h) for group in groups for h in group.get("hooks", []) if _is_ours(h, host)]
        for group, handler in found[bool(command) :]:
            was_ours = True
            group["hooks"].remove(handler)
            if not group["hooks"]:
                groups.remove(group)
        if command and found:
            found[0][1].pop("args", None)
            found[0][1].update(command)
        elif command:
            hooks[event] = [*groups, {"hooks": [{"type": "command", **command, "timeout": timeout}]}]
        elif found and not groups:
            del hooks[event]
    if hooks:
        settings["hooks"] = hooks
    elif was_ours:
        del settings["hooks"]
