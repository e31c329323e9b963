"""Put the plugin into OpenClaw, or take it out. Its settings are JSON5, so its own command edits them."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from hermes_grid.errors import GridError
from hermes_grid.hosts import plugins, tools
from hermes_grid.hosts.openclaw.layout import PLUGIN_FOLDER, state_folder
from hermes_grid.hosts.setup import Setup, own_command

_PLUGIN = "hermes-grid"
_ENTRY = f"plugins.entries.{_PLUGIN}"
_ACCESS = f"{_ENTRY}.hooks.allowConversationAccess"
_SOURCE = Path(__file__).parent / "plugin"
_TIMEOUT_SECONDS = 300


def find_workspace() -> str:
    configured = _setting("agents.defaults.workspace") or os.environ.get("OPENCLAW_WORKSPACE_DIR")
    return os.path.expanduser(str(configured)) if configured else os.path.join(state_folder(), "workspace")


def install(setup: Setup) -> None:
    home, folder = setup.tree.home, Path(state_folder(), PLUGIN_FOLDER)
    _program()
    if not os.path.isdir(home):
        raise GridError(
            "there is no such folder. Run `openclaw setup` first, or name your memory with --home."
        ).at(home)
    setup.ensure_tree()
    files = _plugin_files(home)
    is_current = all(setup.read(str(folder / name)) == data for name, data in files.items())
    entry = _setting(_ENTRY) if is_current else None
    if (
        isinstance(entry, dict)
        and entry.get("enabled")
        and entry.get("hooks", {}).get("allowConversationAccess")
    ):
        setup.note("The plugin is already installed.")
        return
    if not setup.tree.dry_run:
        with tempfile.TemporaryDirectory() as source:
            for name, data in files.items():
                Path(source, name).write_bytes(data)
            _change("plugins", "install", source, "--force", "--accept-capabilities")
        settings = [{"path": path, "value": True} for path in (f"{_ENTRY}.enabled", _ACCESS)]
        _change("config", "set", "--batch-json", json.dumps(settings))
    setup.changed.append(str(folder))
    setup.note(
        "Installed the plugin in OpenClaw, and let it read your messages. It uses the memory in {home}; "
        "give other commands that folder with --home.",
        home=home,
    )
    if not (setup.tree.settings.owners or _names_an_owner()):
        setup.note(
            "The first person to write in a direct chat becomes the owner, and others are guests. "
            "`hermes-grid owner add` names more."
        )
    setup.note("Restart OpenClaw's gateway to finish.")


def uninstall(setup: Setup) -> None:
    folder = Path(state_folder(), PLUGIN_FOLDER)
    if not (folder.exists() or (shutil.which("openclaw") and _setting(_ENTRY))):
        setup.note("The plugin was not installed.")
        return
    if not setup.tree.dry_run:
        if folder.exists():
            _change("plugins", "uninstall", _PLUGIN, "--force")
        if _setting(_ENTRY) is not None:  # OpenClaw leaves it behind, switched off
            _change("config", "unset", _ENTRY)
    setup.changed.append(str(folder))
    setup.note(
        "Took the plugin out of OpenClaw. Your notes stay where they are. Restart its gateway to finish."
    )
    setup.note(
        "SOUL.md still tells the agent of its notes, for any other host that shares them. If none does, "
        "delete the part between the two hermes-grid markers there."
    )


def _names_an_owner() -> bool:
    owners = _setting("commands.ownerAllowFrom")
    return isinstance(owners, list) and any(owner != "*" for owner in owners)


def _plugin_files(home: str) -> dict[str, bytes]:
    schemas = tools.plugin_schemas()
    manifest = {
        "id": _PLUGIN,
        "description": "Loads the notes that bear on each message, from plain markdown.",
        "activation": {"onStartup": True},
        "contracts": {"tools": [schema["name"] for schema in schemas]},
        "configSchema": {"type": "object", "properties": {}},
    }
    link = {"version": plugins.VERSION, "command": own_command(), "home": home, "tools": schemas}
    made = {"openclaw.plugin.json": manifest, "grid.json": link}
    files = {source.name: source.read_bytes() for source in _SOURCE.iterdir()}
    return files | {name: json.dumps(content, indent=1).encode() for name, content in made.items()}


def _setting(path: str) -> object:
    done = _run("config", "get", path, "--json")
    try:
        return None if done.returncode else json.loads(done.stdout)
    except ValueError:
        return None


def _change(*words: str) -> None:
    if (done := _run(*words)).returncode:
        command, cause = (
            f"openclaw {words[0]} {words[1]}",
            " ".join((done.stderr or done.stdout).split())[-400:],
        )
        raise GridError(
            "`{name}` failed ({cause}). Run `openclaw doctor`, then try again.", name=command, cause=cause
        )


def _run(*words: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [_program(), *words],
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(words, 1, "", str(error))


def _program() -> str:
    if program := shutil.which("openclaw"):
        return program
    raise GridError("the `openclaw` command was not found. Put it on PATH and try again.")
