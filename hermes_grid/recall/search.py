"""Find entries anywhere in the tree, ranked by their own words, their neighbours' and their file's."""

from __future__ import annotations

import heapq
from collections import Counter
from dataclasses import dataclass
from datetime import date

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.guess.days import Days, days_named, may_be_a_name
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.model import Entry
from hermes_grid.recall.choosing import dated_hot_entries
from hermes_grid.recall.note_list import held_back_line, is_held_back
from hermes_grid.recall.overlap import Overlap, holders_by_other_words, rarity
from hermes_grid.recall.query import Query
from hermes_grid.recall.versions import Versions
from hermes_grid.store.repository import address_of
from hermes_grid.store.tree import Tree
from hermes_grid.text.fold import fold, is_unspaced, squeeze
from hermes_grid.text.terms import all_terms, distinctive_terms, is_function_term, is_word, word_count

_WINDOW = (-2, -1, 0, 1, 2)
_SATURATION = 1.2  # BM25's k1
_RERANKED = 400
_MOST_TERMS = 200
# The three BM25 scores each count up to 1. These are on the same scale.
_FULL_SCORE = 3.0
_DATE_BONUS = 2.0
_NEAR_DAYS = 14  # a thing is often noted some days after it happened
_OTHER_WORD_FACTOR = 0.8  # the word itself is surer than one that stands for it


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
            + ([entry.date] if ranking.is_of_those_days(entry) else []),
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


class Ranking:
    def __init__(self, view: View, query: Query, *, with_retired: bool) -> None:
        self.view = view
        self.terms = _query_terms(query)
        self.days = days_named(fold(query.gist[:1000]), date.fromisoformat(view.tree.today()))
        self.hot = dated_hot_entries(view)
        self.with_retired = with_retired
        self.file_count, self.entry_count = view.totals(*kinds.ALL)
        holders = {
            term: [posting for posting in view.all_postings(term) if with_retired or not posting.is_retired]
            for term in sorted(self.terms)
        }
        literal = {posting for postings in holders.values() for posting in postings}
        for said, by_other in holders_by_other_words(view, query).items():
            for term in self.terms.intersection(all_terms(said)):
                holders[term] = list(dict.fromkeys([*holders[term], *by_other]))
        self._by_other_words = {posting for postings in holders.values() for posting in postings} - literal
        self.overlap = Overlap(holders, self.entry_count)
        self._asked_by_day = set(self._of_those_days())
        names = all_terms(self.days.words) if self.days and may_be_a_name(self.days.words) else []
        self._by_name = {posting for term in names for posting in holders.get(term, [])}
        self._own: dict[Posting, float] = {}
        self._window: dict[Posting, float] = {}
        self._whole_file: dict[File, float] = {}
        for postings in holders.values():
            self._score(postings)
        self._best_own = max(self._own.values(), default=1)

    def best(self, limit: int) -> list[tuple[Posting, Entry, float]]:
        """With their scores, best first. There may be more than `limit`."""
        scores = self._first_pass(max(_RERANKED, 2 * limit))
        scores = dict.fromkeys(self._asked_by_day, 0.0) | scores
        entries = self.view.entries_at(scores)
        entries |= {posting: self.hot[posting] for posting in entries if posting in self.hot}
        found = [
            (posting, entries[posting], round(self._adjusted(posting, scores[posting], entries[posting]), 4))
            for posting in scores
            if posting in entries
        ]
        return sorted(found, key=lambda hit: (-hit[2], hit[0].order()))

    def is_of_those_days(self, entry: Entry) -> bool:
        return self.days is not None and any(
            self.days.first <= day <= self.days.last for day in (entry.date, entry.latest_date)
        )

    def _of_those_days(self) -> list[Posting]:
        """Every entry of the days that were named, unless the query's other words say what is wanted."""
        if self.days is None or any(map(self.overlap.holders.get, distinctive_terms(self.days.rest))):
            return []
        hot = [posting for posting, entry in self.hot.items() if self.is_of_those_days(entry)]
        dated = self.view.postings_dated(self.days.first, self.days.last)
        return hot + [posting for posting in dated if self.with_retired or not posting.is_retired]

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
            if posting.position > 0 and self._may_be_hit(posting)
        }
        best = heapq.nsmallest(count, scores, key=lambda posting: (-scores[posting], posting.order()))
        return {posting: scores[posting] for posting in best}

    def _may_be_hit(self, posting: Posting) -> bool:
        """The starter domain is our manual, and a stray character of it answers nothing."""
        return posting.file.path != places.STARTER or any(map(is_word, self.overlap.shared.get(posting, ())))

    def _candidates(self) -> set[Posting]:
        """With a full match, or a query of one word, weaker evidence would only add noise."""
        needed, shared = frozenset(filter(is_word, self.terms)), self.overlap.shared
        has_full_match = any(terms == self.terms for posting, terms in shared.items() if posting.position)
        if has_full_match or word_count(needed) < 2:
            return {posting for posting, terms in shared.items() if terms & needed} or set(shared)
        return set(self._window)

    def _adjusted(self, posting: Posting, score: float, entry: Entry) -> float:
        if posting in self._by_other_words:
            score *= _OTHER_WORD_FACTOR
        if posting in self._by_name:  # whichever was meant, it is no worse than a note of that month
            return score + _DATE_BONUS + _FULL_SCORE * bool(self._asked_by_day)
        if self.days and entry.date:
            score += _DATE_BONUS * max(_nearness(self.days, day) for day in (entry.date, entry.latest_date))
        if posting in self._asked_by_day:
            score += _FULL_SCORE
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
    # Another language's stop words are a guess, so a search keeps them.
    chosen = {term for term in query.sequence if not is_function_term(term)} or set(query.sequence)
    return set([term for term in dict.fromkeys(query.sequence) if term in chosen][:_MOST_TERMS])


def _rarity(holders: int, total: int) -> float:
    """BM25's: counted against those that lack the term, so one that all have tells nothing."""
    return rarity(holders, max(total - holders, 0) + 0.5)


def _saturated(count: int, length: float) -> float:
    return count * (_SATURATION + 1) / (count + _SATURATION * length)


def _nearness(days: Days, day: str) -> float:
    """1 on the days that were named, and a half shortly before or after them."""
    if days.first <= day <= days.last:
        return 1
    gaps = (abs((date.fromisoformat(day) - date.fromisoformat(edge)).days) for edge in (days.first, days.last))
    return 0.5 if min(gaps) <= _NEAR_DAYS else 0
