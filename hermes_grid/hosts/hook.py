"""Answer one hook event. Whatever goes wrong, the host's turn goes on."""

from __future__ import annotations

import json
import os

from hermes_grid.errors import GridError
from hermes_grid.hermes.home import find_home
from hermes_grid.hosts.switch import SWITCHED_OFF, is_switched_off
from hermes_grid.store.faults import log_fault

_PATIENCE_SECONDS = 8.0


def answer(host: str, given_home: str | None, payload: bytes) -> str:
    home = find_home(given_home)
    try:
        event = json.loads(payload.decode("utf-8-sig", "replace"))
        if is_switched_off() and event.get("event") != "command":  # which a person types
            nothing = {"context": "", "result": {"error": SWITCHED_OFF}}
            return json.dumps(nothing) if host in ("hermes", "openclaw") else ""
        if host == "hermes":
            from hermes_grid.hosts.hermes.events import respond
        elif host == "openclaw":
            from hermes_grid.hosts.openclaw.events import respond
        else:
            from hermes_grid.hosts.coding_agents.events import respond
        response = respond(host, home, event, _PATIENCE_SECONDS)
    except Exception as error:
        fault = (
            str(error)
            if isinstance(error, GridError)
            else f"The {host} hook failed: {type(error).__name__}: {error}."
        )
        if os.path.isdir(home):
            log_fault(home, fault)
        response = {"fault": fault} if host in ("hermes", "openclaw") else None
    return "" if response is None else json.dumps(response)
