"""Each part of the page by its name. Nothing reaches the page except through `masked_json`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hermes_grid.actions.undo import log
from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.overview.page.files import Json, for_others, listed_files, title_of
from hermes_grid.overview.page.findings import findings
from hermes_grid.overview.page.graph import graph
from hermes_grid.overview.page.notes import NoteCards
from hermes_grid.overview.page.trial import trial
from hermes_grid.overview.status import gauges
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.destination import private_home
from hermes_grid.store import places
from hermes_grid.store.history import MAX_CHANGES
from hermes_grid.text.signs.credentials import masked

_ADDRESSES = ("path", "id", "bridges")  # never a note's words, and of no use once masked


def served_part(view: View, name: str, asked: dict[str, str]) -> Json:
    view.refresh_pages()
    cards = NoteCards(view, is_saved=False)
    page, line = (
        int(value) if value.isdecimal() else 0 for value in (asked.get(n, "")[:9] for n in ("page", "line"))
    )
    parts: dict[str, Callable[[], Json]] = {
        "summary": lambda: _summary(view),
        "file": lambda: cards.of_file(asked.get("path", ""), page, line),
        "search": lambda: cards.found(asked.get("q", "")),
        "demoted": lambda: cards.demoted(page),
        "try": lambda: trial(view, asked.get("message", "")),
        "changes": lambda: {"changes": [vars(change) for change in log(view.tree, MAX_CHANGES)]},
        "health": lambda: findings(view, cards),
        "graph": lambda: graph(view),
    }
    return dict(masked_json(parts[name]()))


def saved_parts(view: View, with_private: bool) -> Json:
    view.refresh_pages()
    view = view if with_private else for_others(view)
    cards, summary = NoteCards(view, is_saved=True), _summary(view)
    parts = {
        "summary": summary,
        "files": {file["path"]: cards.of_file(file["path"]) for file in summary["files"]},
        "demoted": cards.demoted(),
        "graph": graph(view),
        "health": findings(view, cards),
    }
    return dict(masked_json(parts))


def masked_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: item if name in _ADDRESSES else masked_json(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(masked_json, value))
    return masked(value) if isinstance(value, str) else value


def _summary(view: View) -> Json:
    files, tree = listed_files(view), view.tree
    domains = [file for file in files if file["kind"] == kinds.DOMAIN]
    hot_paths = (places.SOUL, tree.layout.memory_file, tree.layout.user_file)
    return {
        "files": files,
        "hot": [vars(gauge) | {"path": path} for gauge, path in zip(gauges(view), hot_paths, strict=True)],
        "nearly_full": tree.settings.demote_at,
        "counts": {
            "domains": len(domains),
            "keywords": sum(len(domain["keywords"]) for domain in domains),
            "entries": sum(file["size"] for file in files if file["kind"] not in (kinds.HOT, kinds.SKILL)),
            "projects": sum(file["kind"] == "project" for file in files),
        },
        "checkpoints": [
            {
                "name": title_of(view, placed.domain) if placed.domain else placed.name,
                "label": placed.name,
                "path": placed.domain,
                "stale": placed.is_stale,
                "date": placed.checkpoint.date,
                "done": placed.checkpoint.done,
                "next": placed.checkpoint.next_step,
            }
            for placed in open_checkpoints(view)
            if view.caller.is_alone or not private_home(view, Entry(placed.describe(tree)))
        ],
    }
