"""The task for tidying: notes that wait, the domains that there are, and a prompt that asks for a plan."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from hermes_grid import places
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.lasting import grade_of
from hermes_grid.guess.urgency import SAFETY
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.model import Entry
from hermes_grid.recall.destination import private_home
from hermes_grid.recall.similar import older_entries
from hermes_grid.store.files import template
from hermes_grid.store.history import Record
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import shortened
from hermes_grid.text.decode import Decoded

LONG_PAGE = 60  # notes; about three screens
_MOST_TOPICS, _MOST_LOOKED_AT = 20, 300
_MOST_ENTRIES = 40
_MOST_DOMAINS = 100
_MOST_KEYWORDS_SHOWN = 12
_LONGEST_NOTE, _LONGEST_OLDER = 800, 300

_MOST_KEPT = 2000


@dataclass(frozen=True)
class TaskDomain:
    slug: str
    title: str
    keywords: list[str]
    sections: dict[str, int]  # its topics, with the number of notes under each


@dataclass(frozen=True)
class OlderEntry:
    id: str
    text: str
    date: str


@dataclass(frozen=True)
class TaskEntry:
    id: str
    text: str
    date: str
    domain: str
    similar: list[OlderEntry]


@dataclass(frozen=True)
class TidyTask:
    prompt: str  # empty when nothing waits
    remaining: int  # notes that wait beyond these
    domains: list[TaskDomain]
    entries: list[TaskEntry]


def tidy_task(view: View, left_alone: Collection[str] = ()) -> TidyTask:
    waiting = view.untidied()
    offered = _offered(view, waiting, left_alone)
    files = [f for f in view.largest_domains(_MOST_DOMAINS) if f.path not in (places.INBOX, places.STARTER)]
    domains = [
        TaskDomain(d.slug, d.title, d.all("keywords"), _topics(view, d.path) if offered else {})
        for d in view.subjects(files).values()
    ]
    entries = [
        TaskEntry(
            entry.id, entry.shown().text, entry.date, places.slug_of(posting.file.path), _older(view, entry)
        )
        for posting, entry in offered.items()
    ]
    prompt = _prompt(view.tree, domains, list(zip(entries, offered.values(), strict=True))) if entries else ""
    remaining = len(waiting) - len(entries) if len(entries) == _MOST_ENTRIES else 0
    return TidyTask(prompt, remaining, domains, entries)


def _topics(view: View, path: str) -> dict[str, int]:
    topics = Counter(entry.marks.filed_under for entry in view.first_entries(path, _MOST_LOOKED_AT))
    return {name: number for name, number in topics.most_common(_MOST_TOPICS) if name}


def _offered(view: View, waiting: list[Posting], left_alone: Collection[str]) -> dict[Posting, Entry]:
    """The inbox first, since only its notes can still be filed. Copies share an id, and one answer."""
    offered: dict[str, tuple[Posting, Entry]] = {}
    for posting in sorted(waiting, key=lambda posting: (posting.file.path != places.INBOX, posting.file.path)):
        for entry in view.entries_at([posting]).values():
            if entry.id not in left_alone and _may_be_sent(view, entry):
                offered.setdefault(entry.id, (posting, entry))
        if len(offered) == _MOST_ENTRIES:
            break
    return dict(offered.values())


def _may_be_sent(view: View, entry: Entry) -> bool:
    """A note with the keyword of a private domain is private, wherever it lies."""
    return view.caller.is_alone or not private_home(view, entry)


def _older(view: View, entry: Entry) -> list[OlderEntry]:
    similar = older_entries(view, entry.in_full, latest=entry.date, among=(kinds.DOMAIN,), is_wide=True)
    return [
        OlderEntry(old.id, old.shown().text, old.date)
        for _, old in similar
        if old.id != entry.id and _may_be_sent(view, old)
    ]


def _prompt(tree: Tree, domains: list[TaskDomain], entries: list[tuple[TaskEntry, Entry]]) -> str:
    """Each note is a line of JSON, so nothing in it can pass for our own words."""
    offered = {task.id for task, _ in entries}
    older = {old.id: old for task, _ in entries for old in task.similar if old.id not in offered}
    parts: dict[str, list[dict[str, object]]] = {
        tree.say("Existing domains:"): [
            {
                "slug": d.slug,
                "title": d.title,
                "keywords": d.keywords[:_MOST_KEYWORDS_SHOWN],
                "sections": list(d.sections),
                "too_long": sum(d.sections.values()) > LONG_PAGE and len(d.sections) > 1,
            }
            for d in domains
        ],
        tree.say("Older notes, only for comparison:"): [
            {"id": old.id, "date": old.date, "text": shortened(old.text, _LONGEST_OLDER)}
            for old in older.values()
        ],
        tree.say("The {number} notes to answer:", number=len(entries)): [
            {
                "id": task.id,
                "date": task.date,
                "in": task.domain,
                "section": entry.marks.filed_under,
                "from": entry.marks.source,
                "text": shortened(entry.shown().in_full, _LONGEST_NOTE),
                "safety": "?" if grade_of(entry) == SAFETY else "",
                "older": [old.id for old in task.similar],
            }
            for task, entry in entries
        ],
    }
    today = tree.today()
    lines = [template(tree.settings.language, "tidy.md"), tree.say("Today is {today}.", today=today)]
    for title, items in parts.items():
        if items:
            lines += [
                "",
                title,
                *(json.dumps({k: v for k, v in item.items() if v}, ensure_ascii=False) for item in items),
            ]
    return "\n".join(lines)


def decline(home: str, undone: Record) -> None:
    """The notes that it answered or joined to another, or the domains that it split or joined."""
    before = _unanswered(step.before for step in undone.steps)
    after = _unanswered(step.after for step in undone.steps)
    paths = [step.path for step in undone.steps if step.path.startswith(places.DOMAINS)]
    add_declined(home, sorted({name for name, _ in before - after}) if undone.command == "tidy" else paths)


def add_declined(home: str, ids: list[str]) -> None:
    save_state(home, places.DECLINED, {"ids": [*declined_ids(home), *ids][-_MOST_KEPT:]})


def declined_ids(home: str) -> list[str]:
    return list(map(str, load_state(home, places.DECLINED, ids=list).get("ids", [])))


def _unanswered(files: Iterable[bytes | None]) -> set[tuple[str, str]]:
    """Each id, with a mark that it lacks."""
    entries = (entry for data in files if data for entry in Notes(Decoded(data).text).entries)
    return {
        (entry.id, mark) for entry in entries for mark in ("tidied", "placed") if mark not in entry.marks.flags
    }
