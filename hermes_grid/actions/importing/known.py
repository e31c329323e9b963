"""What a tree holds already, or held until the user retired it."""

from __future__ import annotations

from functools import cached_property

from hermes_grid.documents.records import Entry
from hermes_grid.documents.statements import Statement, are_among, statements_made, topic_key
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.text.words.sameness import wording


class Known:
    def __init__(self, view: View) -> None:
        view.refresh_pages()
        wanted = kinds.DOMAIN, kinds.HOT, kinds.PAGE, kinds.ARCHIVED, kinds.SOUL
        self._entries = [entry for _, entry in view.all_entries(*wanted, with_retired=True)]
        self._topics: dict[str, set[str]] = {}  # by wording
        for entry in self._entries:
            self._topics.setdefault(wording(entry.text), set()).add(topic_key(entry))
        self._retired = statements_made([entry for entry in self._entries if entry.is_superseded])
        self._brought: set[tuple[str, str, str, bool]] = set()

    def has(self, entry: Entry, *, exactly: bool = False) -> bool:
        """Equal text under another heading is another fact. Under none it adds nothing, unless `exactly`."""
        topics = self._topics.get(wording(entry.text), set())
        if topic_key(entry) in topics or (topics and not entry.headings and not exactly):
            return True
        # Assistants group their list anew each time.
        if entry.headings and statements_made([entry._replace(headings=())]) & self._retired:
            entry = entry._replace(headings=())
        # A correction leaves an entry in two pieces, and the outdated one must not come back.
        pieces = statements_made([entry]) if self._retired else set()
        return not pieces.isdisjoint(self._retired) and are_among(pieces, self._all_statements)

    def still_believes(self, entry: Entry) -> bool:
        made = statements_made([entry])
        return made <= self._all_statements and made.isdisjoint(self._retired)

    def is_repeat(self, entry: Entry) -> bool:
        """Within the source, where the same thing may happen on two days."""
        before = len(self._brought)
        self._brought.add((wording(entry.text), topic_key(entry), entry.date, entry.is_superseded))
        return len(self._brought) == before

    @cached_property
    def _all_statements(self) -> set[Statement]:
        return statements_made(self._entries)
