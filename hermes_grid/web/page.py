"""The page, as one file that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from hermes_grid.grid import Grid
from hermes_grid.messages import Voice
from hermes_grid.web.parts import saved_parts

_HERE = Path(__file__).parent / "static"
_SCRIPTS = (
    "dom",
    "source",
    "markdown",
    "layout",
    "graph",
    "notes",
    "editor",
    "subjects",
    "trial",
    "overview",
    "views",
    "page",
)
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"


def served_page(grid: Grid, *, is_editable: bool) -> str:
    """It holds no note, and asks the server for each part."""
    return _render(grid, {"editable": is_editable}, f"{_POLICY}; connect-src 'self'")


def saved_page(grid: Grid, *, with_private: bool) -> str:
    return _render(grid, {"saved": grid.run(saved_parts, with_private)}, _POLICY)


def _render(grid: Grid, data: dict[str, Any], policy: str) -> str:
    words = _words(grid.voice)
    script = "\n".join((_HERE / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    values = words | {
        "policy": f"{policy}; script-src 'sha256-{digest}'",
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "data": json.dumps(data | {"words": words}, ensure_ascii=False).replace("<", "\\u003c"),
    }
    # One pass, so that nothing in a note is ever taken for a placeholder.
    return re.sub(r"\{\{(\w+)\}\}", lambda name: str(values[name[1]]), (_HERE / "page.html").read_text("utf-8"))


def _words(voice: Voice) -> dict[str, Any]:
    english = json.loads((_HERE / "words.json").read_text("utf-8"))
    changes = english.pop("commands")
    commands = {name: voice.translated(text, context="change") for name, text in changes.items()}
    words = {name: voice.translated(text, context="page") for name, text in english.items()}
    return words | {"lang": voice.language, "commands": commands}
