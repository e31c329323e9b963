"""Rank entries for a search: by their own words, their neighbours' words, and their file's."""

from __future__ import annotations

import heapq
import re
from collections import Counter

from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.overlap import Overlap, rarity
from hermes_grid.text.dates import date_mentioned
from hermes_grid.text.words.fold import is_unspaced, squeeze
from hermes_grid.text.words.terms import is_word, terms, word_count

_WINDOW = (-2, -1, 0, 1, 2)
_SATURATION = 1.2  # BM25's k1
_RERANKED = 400
_MOST_TERMS = 200
# The three BM25 scores each count up to 1. These are on the same scale.
_DATE_BONUS = 2.0
_ANSWER_BONUS = 0.5
_LABEL_FACTOR = 1.5
_WHEN_FACTOR = 1.5
_LABEL = re.compile(r"([^:：\n]{1,24})[:：]")
_ASKS_WHEN = re.compile(r"^\W*(?:when|how long)\b|什么时候|何时|哪[一]?[天年]|多久", re.IGNORECASE)
_TELLS_WHEN = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|last|next|since|recently|week(?:end)?s?|months?|years?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d)\b|[昨今明前后]天|[上下这]个?[周月]|\d[年月日号]",
    re.IGNORECASE,
)


class Ranking:
    def __init__(self, view: View, query: Query, *, with_retired: bool) -> None:
        self.view = view
        self.terms = _query_terms(query)
        self.date = date_mentioned(query.gist[:1000])
        self.asks_when = bool(_ASKS_WHEN.search(query.gist[:1000]))
        self.file_count, self.entry_count = view.totals(*kinds.ALL)
        holders = {
            term: [posting for posting in view.all_postings(term) if with_retired or not posting.is_retired]
            for term in sorted(self.terms)
        }
        self.overlap = Overlap(holders, self.entry_count)
        self._own: dict[Posting, float] = {}
        self._window: dict[Posting, float] = {}
        self._whole_file: dict[File, float] = {}
        for postings in holders.values():
            self._score(postings)
        self._best_own = max(self._own.values(), default=1)

    def best(self, limit: int) -> list[tuple[Posting, Entry, float]]:
        """With their scores, best first. There may be more than `limit`."""
        scores = self._first_pass(max(_RERANKED, 2 * limit))
        entries = self.view.entries_at({posting.beside(step) for posting in scores for step in (-1, 0)})
        found = [
            (posting, entries[posting], round(self._adjusted(posting, scores[posting], entries), 4))
            for posting in scores
            if posting in entries
        ]
        return sorted(found, key=lambda hit: (-hit[2], hit[0].order()))

    def _first_pass(self, count: int) -> dict[Posting, float]:
        best_window, best_file = (
            max(self._window.values(), default=1),
            max(self._whole_file.values(), default=1),
        )
        scores = {
            posting: self._own.get(posting, 0) / self._best_own
            + self._window[posting] / best_window
            + self._whole_file[posting.file] / best_file
            for posting in self._candidates()
            if posting.position > 0
        }
        best = heapq.nsmallest(count, scores, key=lambda posting: (-scores[posting], posting.order()))
        return {posting: scores[posting] for posting in best}

    def _candidates(self) -> set[Posting]:
        """With a full match, or a query of one word, weaker evidence would only add noise."""
        needed, shared = frozenset(filter(is_word, self.terms)), self.overlap.shared
        has_full_match = any(terms == self.terms for posting, terms in shared.items() if posting.position)
        if has_full_match or word_count(needed) < 2:
            return {posting for posting, terms in shared.items() if terms & needed} or set(shared)
        return set(self._window)

    def _adjusted(self, posting: Posting, score: float, entries: dict[Posting, Entry]) -> float:
        entry, previous = entries[posting], entries.get(posting.beside(-1))
        if previous and ("?" in previous.text or "？" in previous.text):
            score += _ANSWER_BONUS * self._own.get(posting.beside(-1), 0) / self._best_own
        if self.date and entry.date:
            score += _DATE_BONUS * _date_agreement(self.date, entry.date)
        label = _LABEL.match(entry.text)
        if label and set() < terms(label[1]) <= self.terms:
            score *= _LABEL_FACTOR
        if self.asks_when and _TELLS_WHEN.search(entry.text):
            score *= _WHEN_FACTOR
        return score

    def _score(self, holders: list[Posting]) -> None:
        weight = _rarity(len(holders), self.entry_count)
        for posting in holders:
            self._own[posting] = self._own.get(posting, 0) + weight
        windows = Counter(posting.beside(step) for posting in holders for step in _WINDOW)
        weight = _rarity(len(windows), self.entry_count)
        for posting, count in windows.items():
            self._window[posting] = self._window.get(posting, 0) + weight * _saturated(count, 1)
        files = Counter(posting.file for posting in holders)
        weight = _rarity(len(files), self.file_count)
        usual_size = max(self.entry_count, 1) / max(self.file_count, 1)
        for file, count in files.items():
            length = 0.25 + 0.75 * file.size / usual_size
            self._whole_file[file] = self._whole_file.get(file, 0) + weight * _saturated(count, length)


def _query_terms(query: Query) -> set[str]:
    letters = squeeze(query.gist)
    if len(letters) == 2 and all(map(is_unspaced, letters)) and letters in query.sequence:
        return {letters}  # one word; its two characters apart mean other things
    chosen = query.terms or set(query.sequence)
    return set([term for term in dict.fromkeys(query.sequence) if term in chosen][:_MOST_TERMS])


def _rarity(holders: int, total: int) -> float:
    """BM25's: counted against those that lack the term, so one that all have tells nothing."""
    return rarity(holders, max(total - holders, 0) + 0.5)


def _saturated(count: int, length: float) -> float:
    return count * (_SATURATION + 1) / (count + _SATURATION * length)


def _date_agreement(asked: tuple[int, int, int], date: str) -> float:
    """A third for each of year, month and day, provided that the month agrees and the year does not differ."""
    year, month, day = map(int, date.split("-"))
    if asked[1] != month or asked[0] not in (0, year):
        return 0
    return (1 + (asked[0] == year) + (asked[2] == day)) / 3
