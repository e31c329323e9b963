"""Answer one hook event. Whatever goes wrong, the host's turn goes on."""

from __future__ import annotations

import os

from hermes_grid.errors import GridError
from hermes_grid.store.home import find_home
from hermes_grid.text import quick_json

PATIENCE_SECONDS = 8.0


def answer(host: str, given_home: str | None, payload: bytes) -> str:
    home = find_home(given_home)
    try:
        event = quick_json.loads(payload.decode("utf-8", "replace").removeprefix("\ufeff"))
        if host == "hermes":
            from hermes_grid.hosts.hermes_events import respond
        else:
            from hermes_grid.hosts.prompt_events import respond
        response = respond(host, home, event)
    except Exception as error:
        fault = (
            str(error)
            if isinstance(error, GridError)
            else f"The {host} hook failed: {type(error).__name__}: {error}."
        )
        if os.path.isdir(home):
            from hermes_grid.store.faults import log_fault

            log_fault(home, fault)
        response = {"fault": fault} if host == "hermes" else None
    return "" if response is None else quick_json.dumps(response)
