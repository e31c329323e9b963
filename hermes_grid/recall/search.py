"""Rank entries against a query: by their own words, their neighbours' words, and their file's."""

from __future__ import annotations

import heapq
import math
import re
from collections import Counter
from dataclasses import dataclass

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.queries import File, Index
from hermes_grid.index.term_tables import make_searchable
from hermes_grid.text.dates import date_mentioned
from hermes_grid.text.fold import is_unspaced, squeeze
from hermes_grid.text.limit import require_within_limit
from hermes_grid.text.terms import all_terms, as_written, is_word, terms, word_count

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


@dataclass(frozen=True)
class Hit:
    text: str
    path: str
    line: int
    score: float
    date: str
    words: list[str]  # that it shares with the query; none if it was found through its neighbours
    superseded: bool


def search(index: Index, query: str, limit: int = 10, *, everything: bool = False) -> list[Hit]:
    require_within_limit(query)
    if limit < 1:
        raise GridError("the limit must be at least 1.", "条数至少是 1。")
    index.refresh(schema.PAGES)
    make_searchable(index)
    ranking = _Ranking(index, query, everything)
    scores = ranking.first_pass(max(_RERANKED, 2 * limit))
    entries = index.entries({number + step for number in scores for step in (-1, 0)})
    hits = []
    for number in scores.keys() & entries.keys():
        file, entry = ranking.files[number >> schema.FILE_SHIFT], entries[number]
        if _may_show(index, file, entry):
            score = ranking.adjusted(number, scores[number], entry, entries.get(number - 1))
            hits.append((-round(score, 4), file.path, entry.line, number))
    return [
        Hit(
            text=entries[number].text,
            path=index.tree.absolute(path),
            line=line,
            score=-score,
            date=entries[number].date,
            words=as_written(query[:10_000], ranking.shared.get(number, set())),
            superseded=bool(number & schema.RETIRED),
        )
        for score, path, line, number in sorted(hits)[:limit]
    ]


def _may_show(index: Index, file: File, entry: Entry) -> bool:
    tree = index.tree
    if entry.is_suspect and tree.is_for_agent:
        return False
    return tree.shows_unasked or not records.revives(file.path, entry)


class _Ranking:
    def __init__(self, index: Index, query: str, everything: bool) -> None:
        self.terms = _query_terms(query)
        self.date = date_mentioned(query[:1000])
        self.asks_when = bool(_ASKS_WHEN.search(query[:1000]))
        holders = {term: index.holders("searchable", term) for term in sorted(self.terms)}
        self.files = index.files(
            {number >> schema.FILE_SHIFT for found in holders.values() for number in found}
        )
        self.shared: dict[int, set[str]] = {}
        self.own: dict[int, float] = {}
        self.window: dict[int, float] = {}
        self.whole_file: dict[int, float] = {}
        self.file_count, self.entry_count = index.totals()
        hidden = 0 if everything else schema.RETIRED
        for term, found in holders.items():
            self._score(term, [n for n in found if not n & hidden and n >> schema.FILE_SHIFT in self.files])
        self.best_own = max(self.own.values(), default=1)

    def first_pass(self, count: int) -> dict[int, float]:
        candidates = self._candidates()
        best_window, best_file = (max(scores.values(), default=1) for scores in (self.window, self.whole_file))
        scores = {
            number: self.own.get(number, 0) / self.best_own
            + self.window[number] / best_window
            + self.whole_file[number >> schema.FILE_SHIFT] / best_file
            for number in candidates
            if number & schema.POSITION and number >> schema.FILE_SHIFT in self.whole_file
        }
        return {number: scores[number] for number in heapq.nlargest(count, scores, key=scores.__getitem__)}

    def _candidates(self) -> set[int]:
        """With a full match, or a query of one word, weaker evidence would only add noise."""
        needed = frozenset(filter(is_word, self.terms))
        has_full_match = any(shared == self.terms for n, shared in self.shared.items() if n & schema.POSITION)
        if has_full_match or word_count(needed) < 2:
            return {number for number, shared in self.shared.items() if shared & needed} or set(self.shared)
        return set(self.window)

    def adjusted(self, number: int, score: float, entry: Entry, previous: Entry | None) -> float:
        if previous and ("?" in previous.text or "？" in previous.text):
            score += _ANSWER_BONUS * self.own.get(number - 1, 0) / self.best_own
        if self.date and entry.date:
            score += _DATE_BONUS * _date_agreement(self.date, entry.date)
        label = _LABEL.match(entry.text)
        if label and set() < terms(label[1]) <= self.terms:
            score *= _LABEL_FACTOR
        if self.asks_when and _TELLS_WHEN.search(entry.text):
            score *= _WHEN_FACTOR
        return score

    def _score(self, term: str, holders: list[int]) -> None:
        rarity = _rarity(len(holders), self.entry_count)
        for number in holders:
            self.own[number] = self.own.get(number, 0) + rarity
            self.shared.setdefault(number, set()).add(term)
        windows = Counter(number + step for number in holders for step in _WINDOW)
        rarity = _rarity(len(windows), self.entry_count)
        for number, count in windows.items():
            self.window[number] = self.window.get(number, 0) + rarity * _saturated(count, 1)
        files = Counter(number >> schema.FILE_SHIFT for number in holders)
        rarity, usual_size = (
            _rarity(len(files), self.file_count),
            max(self.entry_count, 1) / max(self.file_count, 1),
        )
        for file, count in files.items():
            length = 0.25 + 0.75 * self.files[file].size / usual_size
            self.whole_file[file] = self.whole_file.get(file, 0) + rarity * _saturated(count, length)


def _query_terms(query: str) -> set[str]:
    letters = squeeze(query)
    if len(letters) == 2 and all(map(is_unspaced, letters)) and letters in all_terms(query):
        return {letters}  # one word; its two characters apart mean other things
    chosen = terms(query) or set(all_terms(query))
    return set([term for term in dict.fromkeys(all_terms(query)) if term in chosen][:_MOST_TERMS])


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (max(total - holders, 0) + 0.5) / (holders + 0.5))


def _saturated(count: int, length: float) -> float:
    return count * (_SATURATION + 1) / (count + _SATURATION * length)


def _date_agreement(asked: tuple[int, int, int], date: str) -> float:
    """A third for each of year, month and day, provided that the month agrees and the year does not differ."""
    year, month, day = map(int, date.split("-"))
    if asked[1] != month or asked[0] not in (0, year):
        return 0
    return (1 + (asked[0] == year) + (asked[2] == day)) / 3
