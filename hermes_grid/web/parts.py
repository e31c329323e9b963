"""Each part of the page by its name. Nothing reaches the page except through `masked_json`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from hermes_grid import places
from hermes_grid.checks.finding import Finding
from hermes_grid.checks.run import RULES, check
from hermes_grid.checks.status import counts_of, gauges
from hermes_grid.edits.undo import LoggedChange, log
from hermes_grid.formats.masking import masked, masked_text
from hermes_grid.hosts.approval import described
from hermes_grid.index import kinds
from hermes_grid.index.cache import despite_broken_settings, run_job
from hermes_grid.index.listing import fingerprint
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Subject
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.context import Context
from hermes_grid.recall.destination import private_home
from hermes_grid.recall.lately import notes_of_the_week
from hermes_grid.recall.note_list import Note
from hermes_grid.recall.query import Query
from hermes_grid.recall.questions import open_questions
from hermes_grid.recall.reasons import Naming, reasons
from hermes_grid.recall.route import Route
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.sent import Sent
from hermes_grid.store import history, proposals
from hermes_grid.store.caller import STRANGER, Caller
from hermes_grid.store.history import MAX_CHANGES
from hermes_grid.store.tree import Tree
from hermes_grid.text.chinese import tagged_words
from hermes_grid.text.fold import is_han
from hermes_grid.text.terms import is_distinctive
from hermes_grid.web.cards import NoteCards
from hermes_grid.web.graph import Json, for_others, graph, listed_files, title_of

_ADDRESSES = ("path", "id", "bridges", "key")  # never a note's words, and of no use once masked

_OTHER_PLACE = re.compile(r"((?:knowledge/|memories/|MEMORY|USER)[^:\n]*?\.md):(\d+)")
_UNDONE = ("lost-domain", "soul-changed")
_MAY_NEED_A_CHOICE = ("merge-markers", "conflict-copy")

_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+")
_MOST_WORDS = 30
_MOST_RECENT = 5
_SENTENCE = re.compile(r"(?:`[^`\n]*`|[^.。\n]|\.(?! |$))+[.。]? ?", re.MULTILINE)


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
        "guest": lambda: run_job(Tree(view.tree.layout, Caller(STRANGER)), _for_a_guest),
        "questions": lambda: _questions(view, cards),
        "changes": lambda: {"changes": [_logged(view, change) for change in log(view, MAX_CHANGES)]},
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
        "saved": {"day": view.tree.today(), "with_private": with_private},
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
    hot_paths = (places.SOUL, tree.layout.memory_file, tree.layout.user_file)
    return {
        "files": files,
        "hot": [vars(gauge) | {"path": path} for gauge, path in zip(gauges(view), hot_paths, strict=True)],
        "nearly_full": tree.settings.demote_at,
        "counts": dict(zip(("domains", "entries"), counts_of(view), strict=True)),
        "is_unplugged": tree.layout.has_plugin and tree.layout.plugin_state() != "on",
        "checkpoints": [
            {
                "name": title_of(view, placed.domain) if placed.domain else placed.name,
                "label": placed.label,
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
    faults = [finding for finding in check(view).findings if finding.is_worth_telling]
    shown = (
        finding
        for finding in faults
        if not cards.withholds(path_on_page(view.tree.home, finding.path), finding.line)
    )
    return {"findings": [_described(view, cards, finding) for finding in shown]}


def path_on_page(home: str, path: str) -> str:
    return places.as_shown(home, path).replace(os.sep, "/")


def _described(view: View, cards: NoteCards, finding: Finding) -> Json:
    path = path_on_page(view.tree.home, finding.path)
    spots = [
        (path, finding.line),
        *((other, int(line)) for other, line in _OTHER_PLACE.findall(finding.message)),
    ]
    has_fix = RULES[finding.rule].fix is not None or finding.rule == "no-separators"
    has_fix &= finding.rule not in _MAY_NEED_A_CHOICE or "check --fix" in finding.message
    notes = list(filter(None, (cards.at(*spot) for spot in spots)))
    undo = re.search(r"hermes-grid undo (\d+)", finding.message) if finding.rule in _UNDONE else None
    has_button = has_fix or notes or undo or finding.rule == "empty-domain"
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": path,
        "line": finding.line,
        "title": title_of(view, path),
        "message": without_commands(finding.message) if has_button else finding.message,
        "notes": notes,
        "has_fix": has_fix,
        "undo": undo and int(undo[1]),
    }


def without_commands(message: str) -> str:
    """The page has a button for it. A message of one sentence stays whole."""
    sentences = _SENTENCE.findall(message) if "hermes-grid " in message else []
    for sentence in sentences[1:]:
        if "hermes-grid " in sentence:
            message = message.replace(sentence, "")
    return message.rstrip()


def _logged(view: View, change: LoggedChange) -> Json:
    paths = [path_on_page(view.tree.home, path) for path in change.changed]
    return vars(change) | {"changed": paths, "notes": list(map(without_commands, change.notes))}


def _questions(view: View, cards: NoteCards) -> Json:
    tree, week = view.tree, notes_of_the_week(view)
    plans = {f"change {proposal.id}": proposal for proposal in proposals.waiting(tree.home)}
    asked = [
        {
            "key": question.key,
            "text": without_commands(tree.say(question.text)),
            "details": described(tree, plans[question.key]) if question.key in plans else [],
            "answers": [tree.say(answer.label) for answer in question.answers],
        }
        for question in open_questions(view)[: 2 * _MOST_RECENT]
    ]
    recent = filter(None, (cards.at(path, entry.line) for path, entry in week[:_MOST_RECENT]))
    return {"questions": asked, "recent": list(recent), "total": len(week)}


def _for_a_guest(view: View) -> Json:
    cards, paths = NoteCards(view, is_saved=True), [file.path for file in view.files(kinds.DOMAIN)]
    return {"notes": [note for path in paths for note in cards.of_file(path)["notes"]]}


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
