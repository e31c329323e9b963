"""A message, cut up once for everything that compares it with the notes."""

from __future__ import annotations

from functools import cached_property

from hermes_grid.text.limit import require_within_limit
from hermes_grid.text.plain import sentences
from hermes_grid.text.words.fold import fold
from hermes_grid.text.words.languages import latin_language, small_words
from hermes_grid.text.words.phrases import Said
from hermes_grid.text.words.terms import (
    as_written,
    is_distinctive,
    is_function_term,
    runs_of,
    terms_of_runs,
    word_count,
)
from hermes_grid.text.words.vocabulary import COURTESIES

_LOOSE_REACH = 2000  # characters from each end of a long message that count when there is no keyword
_LONGEST_FOLLOW_UP = 60
_MOST_FOLLOW_UP_WORDS = 3


class Query:
    def __init__(self, text: str) -> None:
        require_within_limit(text)
        self.text = text
        self.gist = text if len(text) <= 2 * _LOOSE_REACH else f"{text[:_LOOSE_REACH]}\n{text[-_LOOSE_REACH:]}"
        by_sentence = [runs_of(sentence) for sentence in sentences(self.gist)]
        self.runs = [run for runs in by_sentence for run in runs]
        self._language = latin_language(self.gist, self.runs)
        in_order = [terms_of_runs(runs, self._language) for runs in by_sentence]
        self.sequence = [term for terms in in_order for term in terms]  # function words included
        small = small_words(self._language, self.runs)
        telling = terms_of_runs([run for run in self.runs if run not in small], self._language)
        self.terms = {term for term in telling if not is_function_term(term)}
        self.sentences = [self.terms.intersection(terms) for terms in in_order]

    @cached_property
    def said(self) -> Said:
        """The whole text in the exact form that keywords need."""
        return Said(self.text)

    @property
    def is_follow_up(self) -> bool:
        """Too short to say by itself what it is about, and more than a greeting or thanks."""
        if len(self.text) > _LONGEST_FOLLOW_UP:
            return False
        count = word_count(frozenset(filter(is_distinctive, self.terms)))
        is_courtesy = not COURTESIES.isdisjoint([*self.runs, *self.sequence]) and count < 2
        return count <= _MOST_FOLLOW_UP_WORDS and not (is_courtesy and "?" not in fold(self.text))

    def words(self, terms: set[str]) -> list[str]:
        """The words that gave these terms, for showing to a person."""
        return as_written(self.runs, terms, self._language)
