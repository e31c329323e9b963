"""Each part of the page by its name. Nothing reaches the page except through `masked_json`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from hermes_grid import places
from hermes_grid.checks.finding import ADVICE, Finding
from hermes_grid.checks.run import RULES, check
from hermes_grid.checks.status import gauges
from hermes_grid.edits.undo import log
from hermes_grid.formats.masking import masked, masked_text
from hermes_grid.index import kinds
from hermes_grid.index.cache import despite_broken_settings
from hermes_grid.index.listing import fingerprint
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Subject
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.context import Context
from hermes_grid.recall.destination import private_home
from hermes_grid.recall.note_list import Note
from hermes_grid.recall.query import Query
from hermes_grid.recall.reasons import Naming, reasons
from hermes_grid.recall.route import Route
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.sent import Sent
from hermes_grid.store import history
from hermes_grid.store.history import MAX_CHANGES
from hermes_grid.store.tree import Tree
from hermes_grid.text.chinese import tagged_words
from hermes_grid.text.fold import is_han
from hermes_grid.text.terms import is_distinctive
from hermes_grid.web.cards import NoteCards
from hermes_grid.web.graph import Json, for_others, graph, listed_files, title_of

_ADDRESSES = ("path", "id", "bridges")  # never a note's words, and of no use once masked

_OTHER_PLACE = re.compile(r"((?:knowledge/|memories/|MEMORY|USER)[^:\n]*?\.md):(\d+)")
_MAY_NEED_A_CHOICE = ("merge-markers", "conflict-copy")

_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+")
_MOST_WORDS = 30


@despite_broken_settings
def served_part(view: View, name: str, asked: dict[str, str]) -> Json:
    drawn = {"version": version(view.tree)} if name == "summary" else {}  # first, so that no edit is missed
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
        "changes": lambda: {"changes": [vars(change) for change in log(view, MAX_CHANGES)]},
        "health": lambda: findings(view, cards),
        "graph": lambda: graph(view),
    }
    return dict(masked_json(parts[name]())) | drawn


@despite_broken_settings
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


def findings(view: View, cards: NoteCards) -> Json:
    faults = [finding for finding in check(view).findings if finding.severity != ADVICE]
    shown = (finding for finding in faults if not cards.withholds(_path_of(view, finding), finding.line))
    return {"findings": [_described(view, cards, finding) for finding in shown]}


def _path_of(view: View, finding: Finding) -> str:
    return places.as_shown(view.tree.home, finding.path).replace(os.sep, "/")


def _described(view: View, cards: NoteCards, finding: Finding) -> Json:
    path = _path_of(view, finding)
    spots = [
        (path, finding.line),
        *((other, int(line)) for other, line in _OTHER_PLACE.findall(finding.message)),
    ]
    has_fix = RULES[finding.rule].fix is not None or finding.rule == "no-separators"
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": path,
        "line": finding.line,
        "title": title_of(view, path),
        "message": finding.message,
        "notes": list(filter(None, (cards.at(*spot) for spot in spots))),
        "has_fix": has_fix and (finding.rule not in _MAY_NEED_A_CHOICE or "check --fix" in finding.message),
    }


class _ByTitle(Naming):
    def __init__(self, view: View) -> None:
        self._view = view

    def domain(self, subject: Subject) -> str:
        return subject.title

    def place(self, note: Note) -> str:
        return title_of(self._view, note.path)

    def text(self, note: Note) -> str:
        return masked_text(note.entry.shown())  # once it is cut short, a key is no longer recognised


def trial(view: View, message: str) -> Json:
    context = Context(Selection(view, message, ""), Sent(""), view.tree.settings.budget)
    return {
        "reasons": [reason._asdict() for reason in reasons(context, _ByTitle(view))],
        "warnings": Route(context).warnings,
        "context": context.text,
        "words": _possible_cues(message),
    }


def _possible_cues(message: str) -> list[str]:
    """Only a telling word can bring a note."""
    runs = _RUN.findall(Query(masked(message)).gist)
    words = (word for run in runs for word in ([w for w, _ in tagged_words(run)] if is_han(run[0]) else [run]))
    telling = (word for word in dict.fromkeys(words) if _tells(word))
    return list(telling)[:_MOST_WORDS]


def _tells(word: str) -> bool:
    is_lone_noun = len(word) == 1 and [tag for _, tag in tagged_words(word)] == ["n"]
    return is_lone_noun or any(len(term) > 1 and is_distinctive(term) for term in Query(word).terms)


def version(tree: Tree) -> str:
    """It changes whenever the page should be drawn again."""
    return f"{fingerprint(tree)} {history.record_ids(tree.home)[:1]} {tree.today()}"
