"""Propose keywords from a domain's own text, and notice subjects that gather in the inbox."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.documents import records
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.index.term_tables import make_searchable
from hermes_grid.store import layout
from hermes_grid.text.candidates import recurring_words
from hermes_grid.text.credentials import holds_credential
from hermes_grid.text.phrases import Message
from hermes_grid.text.terms import all_terms

_PRECISION = 0.6  # of the entries that say a keyword, the share that must be this domain's
_FEWEST, _MOST = 8, 20
_ENTRIES_PER_KEYWORD = 8
_GATHERING = 3  # inbox entries on one subject
_MOST_VERIFIED = 300


@dataclass(frozen=True)
class Gathering:
    keyword: str
    entries: int


@dataclass(frozen=True)
class Suggestions:
    keywords: dict[str, list[str]]  # by slug
    inbox: list[Gathering]
    applied: bool = False


def suggest(index: Index, only: int | None) -> Suggestions:
    make_searchable(index, schema.DOMAIN)
    chooser = _Chooser(index)
    keywords, broken = {}, index.problems()
    for file, domain in index.subjects([only] if only else index.file_ids(schema.DOMAIN)).items():
        if (
            domain.path != layout.INBOX
            and (only or domain.path != layout.STARTER)
            and domain.path not in broken
        ):
            keywords[domain.slug] = [word for word, _ in chooser.choose(file, domain.all("keywords"))]
    gathering = []
    if chooser.inbox and only in (None, chooser.inbox):
        chosen = chooser.choose(chooser.inbox, [])
        gathering = [Gathering(word, count) for word, count in chosen if count >= _GATHERING][:5]
    return Suggestions(keywords, gathering)


class _Chooser:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.inbox = index.file_at(layout.INBOX)
        self.domains = set(index.file_ids(schema.DOMAIN))
        self._holders: dict[str, set[int]] = {}
        self._messages: dict[int, Message] = {}

    def choose(self, file: int, present: list[str]) -> list[tuple[str, int]]:
        """Greedily take the word that reaches the most entries not reached yet. Counts are of those entries."""
        entries = (entry for entry in self.index.entries_of(file) if entry.section != records.LINKS)
        texts = [entry.text for entry in entries if not holds_credential(entry.text)]
        self._messages.clear()
        reach = {word: self._reach(word, file) for word in recurring_words(texts)}
        reach = {
            word: pair for word, pair in reach.items() if len(pair[0]) >= _PRECISION * (len(pair[0]) + pair[1])
        }
        reached = {number for word in present for number in self._reach(word, file)[0]}
        chosen: list[tuple[str, int]] = []
        while reach and len(chosen) < min(max(_FEWEST, len(texts) // _ENTRIES_PER_KEYWORD), _MOST):
            word = max(reach, key=lambda word: _merit(word, *reach[word], reached))
            own = reach.pop(word)[0]
            if own - reached:
                chosen.append((word, len(own - reached)))
                reached |= own
        return chosen

    def _reach(self, word: str, file: int) -> tuple[set[int], int]:
        """The domain's entries that say the word, and how many entries of other domains do."""
        holders = set.intersection(*map(self._holding, all_terms(word) or [word]))
        if len(holders) <= _MOST_VERIFIED:  # the index knows neither word order nor exact forms
            unread = self.index.entries(holders - self._messages.keys())
            self._messages.update((number, Message(entry.text)) for number, entry in unread.items())
            holders = {
                number
                for number in holders
                if number in self._messages and self._messages[number].says(word, [])
            }
        own = {number for number in holders if number >> schema.FILE_SHIFT == file and number & schema.POSITION}
        return own, sum(number >> schema.FILE_SHIFT not in (file, self.inbox) for number in holders)

    def _holding(self, term: str) -> set[int]:
        if term not in self._holders:
            live = (number for number in self.index.holders("searchable", term) if not number & schema.RETIRED)
            self._holders[term] = {number for number in live if number >> schema.FILE_SHIFT in self.domains}
        return self._holders[term]


def _merit(word: str, own: set[int], others: int, reached: set[int]) -> tuple[float, bool, int, str]:
    purity = len(own) / (len(own) + others + 1)
    return len(own - reached) * purity**2, word != word.lower(), -word.count(" "), word
