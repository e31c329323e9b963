"""Small JSON records under .grid. A sync tool may have mangled one, so each is checked against its form."""

from __future__ import annotations

import json
from typing import Any

from hermes_grid.store import own_files


def load_state(home: str, path: str, **form: type) -> dict[str, Any]:
    """The record, or an empty one unless it has every field of `form` with the right type."""
    try:
        state = json.loads(own_files.load_text(home, path) or "{}")
    except (ValueError, RecursionError):
        return {}
    is_sound = isinstance(state, dict) and all(isinstance(state.get(name), kind) for name, kind in form.items())
    return state if is_sound else {}


def save_state(home: str, path: str, state: dict[str, Any]) -> bool:
    return own_files.save(home, path, json.dumps(state))
