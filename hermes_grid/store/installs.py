"""What has been installed for this home: the Hermes plugin and the scheduled jobs."""

from __future__ import annotations

import os
import time
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.store import layout
from hermes_grid.store.files import read_text
from hermes_grid.store.state import load_state, save_state
from hermes_grid.text.yaml_read import load_mapping

PLUGIN = "hermes-grid"
PLUGIN_FOLDER = f"plugins/{PLUGIN}"
PLUGIN_LINK = f"{PLUGIN_FOLDER}/grid.json"  # the command to run, and the tools to offer
JOB_DAYS = {"check": 7, "distill": 1}


def plugin_lists(config: str) -> dict[str, list[Any]]:
    plugins = load_mapping(config, is_hosts=True).get("plugins")
    lists = plugins if isinstance(plugins, dict) else {}
    return {name: lists[name] if isinstance(lists.get(name), list) else [] for name in ("enabled", "disabled")}


def plugin_state(home: str) -> str:
    """'off', 'on', 'absent' (enabled, but its files are missing) or 'stranded' (its command is)."""
    try:
        lists = plugin_lists(read_text(home, layout.HERMES_CONFIG) or "")
    except GridError:
        return "off"
    if PLUGIN not in lists["enabled"] or PLUGIN in lists["disabled"]:
        return "off"
    command = load_state(home, PLUGIN_LINK, command=list).get("command")
    files = (os.path.join(home, PLUGIN_FOLDER, name) for name in ("__init__.py", "plugin.yaml"))
    if not command or not all(map(os.path.isfile, files)):
        return "absent"
    return "on" if os.access(str(command[0]), os.X_OK) else "stranded"


def job_record(home: str, job: str) -> dict[str, Any]:
    """When the job was installed and when it last ran, with 0 for never. Empty if neither happened."""
    return load_state(home, job_file(job), installed=float, ran=float, findings=int)


def record_job_installed(home: str, job: str) -> None:
    earlier = job_record(home, job) or {"ran": 0.0, "findings": 0}
    save_state(home, job_file(job), earlier | {"installed": time.time()})


def record_job_run(home: str, job: str, findings: int = 0) -> None:
    earlier = job_record(home, job) or {"installed": 0.0}
    save_state(home, job_file(job), earlier | {"ran": time.time(), "findings": findings})


def job_file(job: str) -> str:
    return f"{layout.JOBS}/{job}.json"
