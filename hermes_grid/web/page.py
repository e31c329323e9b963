"""The page, as one file that needs no network."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from pathlib import Path
from typing import Any

from hermes_grid.documents import records
from hermes_grid.grid import HostedGrid
from hermes_grid.health.check import check
from hermes_grid.health.finding import ADVICE, Finding
from hermes_grid.health.status import status
from hermes_grid.index.queries import Index
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.store import layout
from hermes_grid.store.audience import Audience
from hermes_grid.store.templates import template
from hermes_grid.text.credentials import without_credential
from hermes_grid.text.plain import clip
from hermes_grid.web.graph import Graph

_HERE = Path(__file__).parent
_SCRIPTS = ("dom.js", "layout.js", "graph.js", "page.js")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
_MOST_DEMOTIONS = 8
_MOST_FINDINGS = 200


def render(grid: HostedGrid, *, is_served: bool, with_private: bool) -> str:
    facts = grid.run(lambda index: _facts(index, with_private), forgives_settings=True) | {"served": is_served}
    words = json.loads(template(str(facts["language"]), "page.json"))
    script = "".join((_HERE / name).read_text("utf-8") for name in _SCRIPTS)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    values = words | {
        "policy": f"{_POLICY}; script-src 'sha256-{digest}'" + "; connect-src 'self'" * is_served,
        "style": (_HERE / "page.css").read_text("utf-8"),
        "script": script,
        "data": json.dumps(facts | {"words": words}, ensure_ascii=False).replace("<", "\\u003c"),
    }
    # One pass, so that nothing in a note is ever taken for a placeholder.
    return re.sub(r"\{\{(\w+)\}\}", lambda name: str(values[name[1]]), (_HERE / "page.html").read_text("utf-8"))


def _facts(index: Index, with_private: bool) -> dict[str, Any]:
    tree = index.tree
    findings = [finding for finding in check(index).findings if finding.severity != ADVICE]
    if not with_private:
        findings = _without_private(index, findings)
        tree.audience = Audience("file")
    overview, graph = status(index), Graph(index).as_json()
    demoted = [pair for pair in index.revivable_entries() if pair[1].section == records.DEMOTED]
    demoted.sort(key=lambda pair: (pair[1].date, pair[1].start), reverse=True)
    domains = [node for node in graph["nodes"] if node["kind"] == "domain"]
    return graph | {
        "language": overview.language,
        "hot": [{"name": gauge.name, "used": gauge.used, "limit": gauge.limit} for gauge in overview.hot],
        "counts": {
            "domains": overview.domains,
            "keywords": sum(len(node["keywords"]) for node in domains),
            "links": len(graph["edges"]),
            "entries": overview.entries,
            "demoted": overview.demoted,
            "projects": sum(node["kind"] == "project" for node in graph["nodes"]),
        },
        "checkpoints": [
            {"name": placed.name, "stale": placed.is_stale, **vars(placed.checkpoint)}
            for placed in open_checkpoints(index)
        ],
        "demotions": [
            {"path": path, "date": e.date, "text": without_credential(clip(e.text, 200))}
            for path, e in demoted[:_MOST_DEMOTIONS]
        ],
        "findings": [
            {"place": f"{Path(f.path).name}:{f.line}", "severity": f.severity, "message": f.message}
            for f in findings[:_MOST_FINDINGS]
        ],
    }


def _without_private(index: Index, findings: list[Finding]) -> list[Finding]:
    """A finding can name a private domain by its place or in its message."""
    paths = index.private_paths()
    names = [layout.slug_of(path) for path in paths] + [
        d.title for d in index.domains().values() if d.is_private
    ]
    places = set(map(index.tree.absolute, paths))
    return [f for f in findings if f.path not in places and not any(name in f.message for name in names)]
