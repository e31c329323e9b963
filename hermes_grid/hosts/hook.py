"""Answer one hook event. Whatever goes wrong, the host's turn goes on."""

import json
import os

from hermes_grid import hosts
from hermes_grid.errors import GridError
from hermes_grid.hosts.hermes.home import find_home
from hermes_grid.store.notices import log_fault
from hermes_grid.store.repository import is_off_in

_PATIENCE_SECONDS = 8.0
_WITH_PLUGINS = ("hermes", "openclaw")

LARGEST_EVENT = 32 * 1024 * 1024  # bytes
SWITCHED_OFF = "Memory is switched off for this run."


def answer(host: str, given_home: str | None, payload: bytes) -> str:
    home = find_home(given_home)
    try:
        if len(payload) > LARGEST_EVENT:
            raise GridError("an event of more than 32 MB was not read. Send a shorter message.")
        event = json.loads(payload.decode("utf-8-sig", "replace"))
        folder = str(event.get("cwd") or event.get("workspace") or "")
        if is_switched_off(folder) and event.get("event") != "command":  # which a person types
            nothing = {
                "context": "",
                "result": {"error": SWITCHED_OFF},
                "instead": SWITCHED_OFF,
                "is_off": True,
            }
            return json.dumps(nothing) if host in _WITH_PLUGINS else ""
        response: object
        if host == "hermes":
            response = hosts.hermes.events.respond(home, event, _PATIENCE_SECONDS)
        elif host == "openclaw":
            response = hosts.openclaw.events.respond(home, event, _PATIENCE_SECONDS)
        else:
            response = hosts.agents.events.respond(host, home, event, _PATIENCE_SECONDS)
    except Exception as error:
        fault = f"The {host} hook failed: {type(error).__name__}: {error}."
        fault = str(error) if isinstance(error, GridError) else fault
        if os.path.isdir(home):
            log_fault(home, fault)
        response = {"fault": fault} if host in _WITH_PLUGINS else None
    return "" if response is None else json.dumps(response)


def is_switched_off(folder: str) -> bool:
    is_off = os.environ.get("HERMES_GRID_OFF", "").strip().lower() not in ("", "0", "false", "no")
    return is_off or is_off_in(folder)
