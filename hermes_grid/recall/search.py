"""Find entries anywhere in the tree."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry
from hermes_grid.recall.note_list import held_back_line, is_held_back
from hermes_grid.recall.query import Query
from hermes_grid.recall.search_ranking import Ranking
from hermes_grid.recall.versions import Versions
from hermes_grid.store.repository import address_of
from hermes_grid.store.tree import Tree


@dataclass(frozen=True)
class Hit:
    text: str
    path: str
    line: int
    score: float
    date: str
    words: list[str]  # that it shares with the query, and its date if that was named; none beside a match
    superseded: bool
    past: bool  # its `until` day has gone by
    id: str
    retired: str  # the day, if it is known
    current: str  # the text of which it is an earlier version
    source: str  # guest, job or imported, if it is not the owner's own
    held_back: bool  # so the agent gets a notice in place of the text
    released: bool  # the owner has let it load, though it reads like an attack
    repository: str  # if it holds only there


def search(view: View, text: str, limit: int = 10, *, everything: bool = False) -> list[Hit]:
    query = Query(text)
    if limit < 1:
        raise GridError("the limit must be at least 1.")
    view.refresh_pages()
    if everything:
        view.refresh_copies()
    ranking = Ranking(view, query, with_retired=everything)
    versions = Versions(view)
    found = ranking.best(limit)
    if view.tree.is_for_agent:
        found = [hit for hit in found if not hit[1].is_suspect or is_held_back(hit[0].file.path, hit[1])]
    return [
        Hit(
            text=_text(view.tree, entry),
            path=view.tree.absolute(posting.file.path),
            line=entry.line,
            score=score,
            date=entry.date,
            words=query.words(ranking.overlap.shared.get(posting, set()))
            + ranking.other_reasons(posting, entry),
            superseded=entry.is_superseded if posting.file.kind == kinds.COPY else posting.is_retired,
            past=entry.is_past(view.tree.today),
            id=entry.name,
            retired=entry.marks.retired_on,
            current="\n".join(now.shown().in_full for _, now in versions.current(entry) if not now.is_suspect),
            source=entry.marks.source,
            held_back=entry.is_suspect,
            released=entry.marks.is_released,
            repository=next(map(address_of, posting.file.repositories), ""),
        )
        for posting, entry, score in found[:limit]
    ]


def _text(tree: Tree, entry: Entry) -> str:
    if entry.is_suspect and tree.is_for_agent:
        return held_back_line(tree, [entry])
    return entry.shown().text
