"""Rank entries for a search, by their own words, their neighbours' and their file's."""

from __future__ import annotations

import heapq
from collections import Counter
from datetime import date
from itertools import filterfalse

from hermes_grid import places
from hermes_grid.guess.days import Days, asks_when, days_asked, days_named, may_be_a_name
from hermes_grid.index import kinds
from hermes_grid.index.view import File, Posting, View
from hermes_grid.model import Entry
from hermes_grid.recall.choosing import dated_hot_entries
from hermes_grid.recall.overlap import Overlap, holders_by_other_words, is_telling, rarity
from hermes_grid.recall.query import Query, find_matches
from hermes_grid.text.fold import fold, is_unspaced, squeeze
from hermes_grid.text.terms import (
    all_terms,
    distinctive_terms,
    is_distinctive,
    is_function_term,
    is_word,
    terms,
    word_count,
)
from hermes_grid.text.vocabulary import DAY_WORDS

_WINDOW = (-2, -1, 0, 1, 2)
_SATURATION = 0.8  # BM25's k1
_RERANKED = 400
_MOST_TERMS = 200
# The three BM25 scores each count up to 1. These are on the same scale.
_FULL_SCORE = 3.0
_DATE_BONUS = 2.0
_ANSWER_BONUS = 0.5
_SUBJECT_FACTOR = 1.5
_WHEN_FACTOR = 1.5
_LONGEST_LABEL = 25
_NEAR_DAYS = 7  # a thing is often noted some days after it happened
_OTHER_WORD_FACTOR = 0.8  # the word itself is surer than one that stands for it


class Ranking:
    def __init__(self, view: View, query: Query, *, with_retired: bool) -> None:
        self.view = view
        self.terms = _query_terms(query)
        text, today = fold(query.gist[:1000]), date.fromisoformat(view.tree.today())
        self.days = days_named(text, today)
        self._asks_when = asks_when(text)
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
        self._naming_days: dict[Posting, str] = {}
        for days in filterfalse(self._says_more, days_asked(text, today)):
            self._naming_days |= view.naming_days(days.first, days.last)
        self._asked_by_day = {*self._of_those_days(), *self._naming_days}
        self._domains = {match.file for match in find_matches(view, query) if match.keywords}
        self._domains |= {
            p.file for p, terms in self.overlap.shared.items() if not p.position and terms == self.terms
        }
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
        scores = self._first_pass(max(_RERANKED, 2 * limit)) if self._fits_anything() else {}
        domains = (file for file in self._domains if file.kind == kinds.DOMAIN)
        of_domains = [Posting(file, place + 1) for file in domains for place in range(min(file.size, limit))]
        scores = dict.fromkeys([*self._asked_by_day, *of_domains], 0.0) | scores
        entries = self.view.entries_at(scores)
        entries |= {posting: self.hot[posting] for posting in entries if posting in self.hot}
        before = self.view.entries_at({posting.beside(-1) for posting in scores} & self._own.keys())
        for posting, entry in before.items():
            if "?" in entry.text or "？" in entry.text:  # so the next may be its answer
                scores[posting.beside(1)] += _ANSWER_BONUS * self._own[posting] / self._best_own
        found = [
            (posting, entries[posting], round(self._adjusted(posting, scores[posting], entries[posting]), 4))
            for posting in scores
            if posting in entries
        ]
        return sorted(found, key=lambda hit: (-hit[2], hit[0].order()))

    def other_reasons(self, posting: Posting, entry: Entry) -> list[str]:
        """Its date, a day that it names, or the name of its domain, if that was asked for."""
        day = entry.date if self._is_of_those_days(entry) else ""
        domain = places.slug_of(posting.file.path) if posting.file in self._domains else ""
        is_by_domain = posting not in self.overlap.shared
        return list(filter(None, [day, self._naming_days.get(posting), domain * is_by_domain]))

    def fits_by_itself(self, posting: Posting, entry: Entry) -> bool:
        """As against through a neighbour, or through a stray Chinese character."""
        shared = self.overlap.shared.get(posting, ())
        has_word = any(map(is_word, shared)) or (bool(shared) and not any(map(is_word, self.terms)))
        return has_word or any(self.other_reasons(posting, entry)) or posting.file in self._domains

    def _is_of_those_days(self, entry: Entry) -> bool:
        return self.days is not None and any(
            self.days.first <= day <= self.days.last for day in (entry.date, entry.latest_date)
        )

    def _of_those_days(self) -> list[Posting]:
        """Every entry of the days that were named, unless the query's other words say what is wanted."""
        if self.days is None or self._says_more(self.days):
            return []
        hot = [posting for posting, entry in self.hot.items() if self._is_of_those_days(entry)]
        dated = self.view.postings_dated(self.days.first, self.days.last)
        return hot + [posting for posting in dated if self.with_retired or not posting.is_retired]

    def _says_more(self, days: Days) -> bool:
        return any(map(self.overlap.holders.get, distinctive_terms(days.rest)))

    def _fits_anything(self) -> bool:
        """Everyday words and stray characters do only if they are most of the query."""
        telling, holders = set(filter(is_distinctive, self.terms)), self.overlap.holders
        if not telling or self._by_other_words or any(map(holders.get, telling)):
            return True
        words = set(filter(is_word, self.terms))
        if any(2 * len(shared & words) > len(words) for shared in self.overlap.shared.values()):
            return True
        by_character = [(term, p) for term in holders if len(term) == 1 for p in holders[term][:_RERANKED]]
        real_words = self.view.words_at(posting for _, posting in by_character)
        return any(is_telling(term, real_words.get(posting, [])) for term, posting in by_character)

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
        if self._is_about_the_query(entry):
            score *= _SUBJECT_FACTOR
        if self._asks_when and not DAY_WORDS.isdisjoint(all_terms(entry.text)):
            score *= _WHEN_FACTOR
        if posting in self._by_name:  # whichever was meant, it is no worse than a note of that month
            return score + _DATE_BONUS + _FULL_SCORE * bool(self._asked_by_day)
        if self.days and entry.date:
            score += _DATE_BONUS * max(_nearness(self.days, day) for day in (entry.date, entry.latest_date))
        if posting in self._asked_by_day:
            score += _FULL_SCORE
        return score

    def _is_about_the_query(self, entry: Entry) -> bool:
        """It opens with a label, as in "Boiler: serviced in May", that the query says."""
        label, colon, _ = entry.in_full[:_LONGEST_LABEL].replace("：", ":").partition(":")
        return bool(colon) and set() < terms(label) <= self.terms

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
