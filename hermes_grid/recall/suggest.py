"""Propose keywords from a domain's own text, and notice subjects that gather in the inbox."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid import model, places
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.subjects import as_subject, recurring_words
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.model import Subject
from hermes_grid.text.amended import writers_words
from hermes_grid.text.phrases import Said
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


def suggest(view: View, only: Subject | None) -> Suggestions:
    chooser = _Chooser(view)
    keywords, broken = {}, view.problems()
    for domain in [only] if only else view.domains():
        if (
            domain.path != places.INBOX
            and domain.path not in broken
            and (only or domain.path != places.STARTER)
        ):
            keywords[domain.slug] = [word for word, _ in chooser.choose(domain.path, domain.all("keywords"))]
    gathering = []
    if only is None or only.path == places.INBOX:
        chosen = chooser.choose(places.INBOX, [])
        gathering = [Gathering(word, count) for word, count in chosen if count >= _GATHERING][:5]
    return Suggestions(keywords, gathering)


class _Chooser:
    def __init__(self, view: View) -> None:
        self.view = view
        self._holders: dict[str, set[Posting]] = {}
        self._messages: dict[Posting, Said] = {}

    def choose(self, path: str, present: list[str]) -> list[tuple[str, int]]:
        """Greedily take the word that reaches the most entries not reached yet. Counts are of those entries."""
        entries = (entry for entry in self.view.entries_of(path) if entry.section != model.LINKS)
        texts = [writers_words(entry.text) for entry in entries if not holds_credential(entry.text)]
        self._messages.clear()
        words = recurring_words(texts)
        if path == places.INBOX:
            words = list(filter(None, (as_subject(word, texts) for word in words)))
        reach = {word: pair for word in words if _is_precise(*(pair := self._reach(word, path)))}
        reached = {posting for word in present for posting in self._reach(word, path)[0]}
        chosen: list[tuple[str, int]] = []
        while reach and len(chosen) < min(max(_FEWEST, len(texts) // _ENTRIES_PER_KEYWORD), _MOST):
            word = max(reach, key=lambda word: _merit(word, *reach[word], reached))
            own = reach.pop(word)[0]
            if own - reached:
                chosen.append((word, len(own - reached)))
                reached |= own
        return chosen

    def _reach(self, word: str, path: str) -> tuple[set[Posting], int]:
        """The domain's entries that say the word, and how many others do, until those are too many."""
        holders = set.intersection(*map(self._holding, all_terms(word) or [word]))
        is_verified = len(holders) <= _MOST_VERIFIED  # the index knows neither word order nor exact forms
        inside = (posting for posting in holders if posting.file.path == path and posting.position)
        own = {posting for posting in inside if not is_verified or self._says(posting, word)}
        others = 0
        for posting in holders:
            if not _is_precise(own, others):
                break
            if posting.file.path not in (path, places.INBOX):
                others += not is_verified or self._says(posting, word)
        return own, others

    def _says(self, posting: Posting, word: str) -> bool:
        if posting not in self._messages:
            entry = self.view.entries_at([posting]).get(posting)
            self._messages[posting] = Said(entry.text if entry else self.view.title_of(posting.file))
        return self._messages[posting].says(word, [])

    def _holding(self, term: str) -> set[Posting]:
        if term not in self._holders:
            self._holders[term] = {p for p in self.view.note_postings(term) if p.file.kind == kinds.DOMAIN}
        return self._holders[term]


def _is_precise(own: set[Posting], others: int) -> bool:
    return len(own) >= _PRECISION * (len(own) + others)


def _merit(word: str, own: set[Posting], others: int, reached: set[Posting]) -> tuple[float, bool, int, str]:
    purity = len(own) / (len(own) + others + 1)
    return len(own - reached) * purity**2, word != word.lower(), -word.count(" "), word
