"""What we ask of Hermes' own modules. Any of them may have moved."""

from __future__ import annotations

import functools
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


def call(module: str, function: str, *args: Any) -> Any:
    """None if it has moved."""
    try:
        return getattr(_module(module), function)(*args)
    except Exception:
        return None


@functools.cache  # looking for one that is not there is slow
def _module(name: str) -> object:
    try:
        return import_module(name)
    except ModuleNotFoundError:
        return None


def home() -> Path:
    above_plugins = next((each.parent for each in Path(__file__).parents if each.name == "plugins"), ".")
    return Path(call("hermes_constants", "get_hermes_home") or os.environ.get("HERMES_HOME") or above_plugins)


def session_value(name: str) -> str:
    module = "gateway.session_context"
    return str((module in sys.modules and call(module, "get_session_env", f"HERMES_{name}")) or "")


def full_paths(path: str, task: str | None) -> list[str]:
    """Each file that a tool may take this path for."""
    folders = (os.environ.get("TERMINAL_CWD") or ".", ".")
    guesses = [os.path.join(folder, os.path.expanduser(path.strip())) for folder in folders]
    guesses.append(str(call("tools.file_tools", "_resolve_path_for_task", path, task or "default") or ""))
    return [os.path.abspath(guess) for guess in guesses if guess and "\0" not in guess]


def working_folder() -> str:
    """One process may serve an editor's sessions in several."""
    return str(call("agent.runtime_cwd", "resolve_agent_cwd") or os.environ.get("TERMINAL_CWD") or os.getcwd())


def is_isolated() -> bool:
    """With `plugins.isolation: host` we run outside the agent's process, and are given copies."""
    return "run_agent" not in sys.modules


def is_memory_off() -> bool:
    """The second is set by `hermes chat --ignore-rules`."""
    is_off = os.environ.get("HERMES_GRID_OFF", "").strip().lower() not in ("", "0", "false", "no")
    return is_off or os.environ.get("HERMES_IGNORE_RULES") == "1"


def is_injection(text: str, scope: str) -> bool:
    found = call("tools.threat_patterns", "scan_for_threats", text, scope) or []
    return any(name != "invisible_unicode_U+200D" or scope == "strict" for name in found)  # U+200D joins emoji
