"""What a tree holds already, or has retired, of the notes that an import brings."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from hermes_grid.formats.statements import Statement, outdated_statements, statements_made, topic_key
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry
from hermes_grid.text.amended import saved_texts
from hermes_grid.text.fold import fold
from hermes_grid.text.sameness import wording

_FEWEST_TO_TELL = 3  # two people may share a fact or two


class Known:
    """What one repository has is not known in another, nor everywhere."""

    def __init__(self, view: View, *, only_in: str, also_in: str) -> None:
        view.refresh_pages()
        wanted = kinds.DOMAIN, kinds.HOT, kinds.PAGE, kinds.ARCHIVED, kinds.SOUL
        self._view, self._domains = view, view.domains()
        general = (file.path for file in view.files(*wanted) if not file.repositories or file.path == also_in)
        paths = [only_in] if only_in else general
        self._entries = [entry for path in paths for entry in view.entries_of(path, with_retired=True)]
        self._by_wording: dict[str, list[Entry]] = {}
        for entry in self._entries:
            for text in dict.fromkeys([entry.text, *saved_texts(entry.text)]):
                self._by_wording.setdefault(wording(text), []).append(entry)
        self._retired = {made for entry in self._entries for made in outdated_statements(entry)}
        self._brought: set[tuple[str, str, str, bool]] = set()

    def has(self, entry: Entry, *, exactly: bool = False) -> bool:
        """Equal text under another heading is another fact. Under none it adds nothing, unless `exactly`."""
        topics = set(map(topic_key, self._worded_like(entry)))
        if topic_key(entry) in topics or (topics and not entry.headings and not exactly):
            return True
        # Assistants group their list anew each time.
        return bool(entry.headings) and statements_made([entry._replace(headings=())]) <= self._retired

    def has_only_on_other_days(self, entry: Entry) -> bool:
        twins = [twin for twin in self._worded_like(entry) if topic_key(twin) == topic_key(entry)]
        return bool(twins) and all(t.date not in ("", entry.date) and not t.is_superseded for t in twins)

    def has_retired(self, entry: Entry) -> bool:
        """What the source still believes."""
        is_retired = not entry.is_superseded and not self._retired.isdisjoint(statements_made([entry]))
        return is_retired and self.has(entry, exactly=True)

    def former_title(self, entries: list[Entry]) -> str | None:
        """That under which most of a file's entries came before. It is empty if they came under none."""
        titles = Counter[str]()
        for entry in entries:
            twins, topic = self._worded_like(entry), topic_key(entry)
            titles.update({"" for twin in twins if topic_key(twin) == topic})
            titles.update({t.headings[0] for t in twins if t.headings and topic_key(_untitled(t)) == topic})
        for title, known in titles.most_common(1):
            if known * 2 > len(entries) and known >= _FEWEST_TO_TELL:
                return title
        return None

    def renamed_domain(self, keywords: Sequence[str], entries: list[Entry]) -> str | None:
        """The path of a domain with all of these keywords and one of these entries."""
        words, texts = set(map(fold, keywords)), {wording(entry.text) for entry in entries}
        for domain in self._domains:
            if words and words.issubset(map(fold, domain.all("keywords"))):
                held = self._view.entries_of(domain.path, with_retired=True)
                if any(wording(entry.text) in texts for entry in held):
                    return domain.path
        return None

    def still_believes(self, entry: Entry) -> bool:
        made = statements_made([entry])
        return made <= self._all_statements and made.isdisjoint(self._retired)

    def is_repeat(self, entry: Entry) -> bool:
        """Within the source, where the same thing may happen on two days."""
        before = len(self._brought)
        self._brought.add((wording(entry.text), topic_key(entry), entry.date, entry.is_superseded))
        return len(self._brought) == before

    def _worded_like(self, entry: Entry) -> list[Entry]:
        return self._by_wording.get(wording(entry.text), [])

    @cached_property
    def _all_statements(self) -> set[Statement]:
        return statements_made(self._entries)


def _untitled(entry: Entry) -> Entry:
    return entry._replace(headings=entry.headings[1:])
