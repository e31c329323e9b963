"""Find entries anywhere in the tree."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.hits import Ranking
from hermes_grid.recall.versions import Versions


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


def search(view: View, text: str, limit: int = 10, *, everything: bool = False) -> list[Hit]:
    query = Query(text)
    if limit < 1:
        raise GridError("the limit must be at least 1.", "条数至少是 1。")
    view.refresh_pages()
    if everything:
        view.refresh_copies()
    ranking = Ranking(view, query, with_retired=everything)
    versions = Versions(view)
    found = [hit for hit in ranking.best(limit) if not (hit[1].is_suspect and view.tree.is_for_agent)]
    return [
        Hit(
            text=entry.shown().text,
            path=view.tree.absolute(posting.file.path),
            line=entry.line,
            score=score,
            date=entry.date,
            words=query.words(ranking.overlap.shared.get(posting, set()))
            + ([entry.date] if ranking.is_of_those_days(entry) else []),
            superseded=entry.is_superseded if posting.file.kind == kinds.COPY else posting.is_retired,
            past=entry.is_past(view.tree.today),
            id=entry.name,
            retired=entry.marks.retired_on,
            current="\n".join(now.shown().in_full for _, now in versions.current(entry) if not now.is_suspect),
        )
        for posting, entry, score in found[:limit]
    ]
