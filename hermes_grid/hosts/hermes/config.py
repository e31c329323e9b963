"""What Hermes' config.yaml says about the limits, the time zone, approval, senders and our plugin."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.hosts.hermes.home import PLUGIN, plugin_code
from hermes_grid.store.files import read_text
from hermes_grid.store.own_files import load_state
from hermes_grid.store.settings_files import read_size
from hermes_grid.text.yaml_read import load_mapping

PLUGIN_LINK = "grid.json"  # the command; the plugin can do without
_LIMITS = {"memory_limit": "memory_char_limit", "user_limit": "user_char_limit"}
_SWITCHED_ON = ("on", "true", "yes", "1", "approve", "enabled")
_UNSET = (None, "", "null", "~")


def settings_in(config: str) -> Iterator[tuple[str, str]]:
    """Approval comes first, so that a faulty limit cannot switch it off."""
    fields = load_mapping(config, is_hosts=True)
    memory, timezone = fields.get("memory"), fields.get("timezone")
    if isinstance(memory, dict) and str(memory.get("write_approval")).strip().lower() in _SWITCHED_ON:
        yield "needs_approval", "true"
    yield "admins", "\n".join(_senders(fields, "allow_admin_from"))
    yield "admitted", "\n".join(_senders(fields, "allow_from"))
    if isinstance(timezone, str):
        yield "timezone", timezone.strip()
    for ours, theirs in _LIMITS.items():
        if isinstance(memory, dict) and memory.get(theirs) not in _UNSET:
            yield ours, read_size(f"memory.{theirs}", memory[theirs])


def _senders(fields: dict[str, Any], name: str) -> Iterator[str]:
    """A platform's section stands at the top, or under `platforms`, and may keep its lists under `extra`."""
    nested = (_section(_section(fields, "gateway"), "platforms"), _section(fields, "platforms"))
    for sections in (fields, *nested):
        for platform in sections:
            own = _section(sections, platform)
            value = own.get(name) or _section(own, "extra").get(name) or ""
            for sender in value if isinstance(value, list) else str(value).split(","):
                if str(sender).strip() not in _UNSET:
                    yield f"{platform}:{str(sender).strip()}"


def _section(fields: dict[str, Any], name: str) -> dict[str, Any]:
    return fields[name] if isinstance(fields.get(name), dict) else {}


def plugin_lists(config: str) -> dict[str, list[Any]]:
    plugins = load_mapping(config, is_hosts=True).get("plugins")
    lists = plugins if isinstance(plugins, dict) else {}
    return {name: lists[name] if isinstance(lists.get(name), list) else [] for name in ("enabled", "disabled")}


def plugin_state(home: str) -> str:
    try:
        lists = plugin_lists(read_text(home, places.CONFIG) or "")
    except GridError:
        return "off"
    if PLUGIN not in lists["enabled"] or PLUGIN in lists["disabled"]:
        return "off"
    folder = plugin_code(home)
    command = load_state(home, f"{folder}/{PLUGIN_LINK}", command=list).get("command")
    names = ["__init__.py", "plugin.yaml", *([] if command else ["program.py"])]
    if not all(os.path.isfile(os.path.join(home, folder, name)) for name in names):
        return "absent"
    return "on" if not command or os.access(str(command[0]), os.X_OK) else "stranded"
