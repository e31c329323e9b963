"""Everything that the page shows."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from hermes_grid.documents import records
from hermes_grid.health.check import check
from hermes_grid.health.finding import ADVICE, Finding
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.overview.graph import Graph
from hermes_grid.overview.status import status
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.store import places
from hermes_grid.text.plain import clip
from hermes_grid.text.signs.credentials import without_credential

_MOST_DEMOTIONS = 8
_MOST_FINDINGS = 200


def page_facts(view: View, with_private: bool) -> dict[str, Any]:
    findings = [finding for finding in check(view).findings if finding.severity != ADVICE]
    if not with_private:
        findings = _without_private(view, findings)
        view = view.without_private()
    overview, graph = status(view), Graph(view).as_json()
    demoted = [pair for pair in view.set_aside_entries() if pair[1].section == records.DEMOTED]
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
            _masked({"name": placed.name, "stale": placed.is_stale, **placed.checkpoint._asdict()})
            for placed in open_checkpoints(view)
        ],
        "demotions": [
            {"path": path, "date": e.date, "text": clip(without_credential(e.in_full), 200)}
            for path, e in demoted[:_MOST_DEMOTIONS]
        ],
        "findings": [
            {"place": f"{Path(f.path).name}:{f.line}", "severity": f.severity, "message": f.message}
            for f in findings[:_MOST_FINDINGS]
        ],
    }


def _masked(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        name: without_credential(value) if isinstance(value, str) else value for name, value in fields.items()
    }


def _without_private(view: View, findings: list[Finding]) -> list[Finding]:
    """A finding can name a private domain by its place or in its message."""
    paths = [file.path for file in view.files(*kinds.NOTES, kinds.ARCHIVED) if file.is_private]
    names = [places.slug_of(path) for path in paths] + [d.title for d in view.domains() if d.is_private]
    absolute = set(map(view.tree.absolute, paths))
    return [f for f in findings if f.path not in absolute and not any(name in f.message for name in names)]
