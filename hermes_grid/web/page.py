"""The page, as one file that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from pathlib import Path

from hermes_grid.hosted import HostedGrid
from hermes_grid.store.templates import template

_HERE = Path(__file__).parent
_SCRIPTS = ("dom.js", "layout.js", "graph.js", "page.js")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"


def render(grid: HostedGrid, *, is_served: bool, with_private: bool) -> str:
    facts = grid.overview(with_private=with_private) | {"served": is_served}
    words = json.loads(template(str(facts["language"]), "page.json"))
    script = "".join((_HERE / name).read_text("utf-8") for name in _SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"{_POLICY}; script-src 'sha256-{digest}'"
    if is_served:
        policy += "; connect-src 'self'"
    values = words | {
        "policy": policy,
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "data": json.dumps(facts | {"words": words}, ensure_ascii=False).replace("<", "\\u003c"),
    }
    # One pass, so that nothing in a note is ever taken for a placeholder.
    return re.sub(r"\{\{(\w+)\}\}", lambda name: str(values[name[1]]), (_HERE / "page.html").read_text("utf-8"))
