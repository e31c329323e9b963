"""A message, cut up once for everything that compares it with the notes, and the domains that it names."""

from __future__ import annotations

from collections.abc import Callable
from datetime import date
from functools import cached_property

from hermes_grid import guess
from hermes_grid.guess.asking import may_follow_up
from hermes_grid.index.view import File, View
from hermes_grid.model import Subject
from hermes_grid.text.fold import fold
from hermes_grid.text.phrases import Said
from hermes_grid.text.plain import require_within_limit, sentences
from hermes_grid.text.terms import (
    as_written,
    is_function_term,
    runs_of,
    terms_of_runs,
)
from hermes_grid.text.vocabulary import DAY_WORDS, WEEKDAYS, latin_language, small_words

_LOOSE_REACH = 2000  # characters from each end of a long message that count when there is no keyword
_MOST_QUESTIONS = 3
_DAYS_REACH = 1000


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

    @cached_property
    def capitalised(self) -> set[str]:
        """The words that have a capital within a sentence, less the days of the week."""
        later = (word.strip(".,;:!?") for each in sentences(self.gist) for word in each.split()[1:])
        return {word.lower() for word in later if word.istitle() and len(word) > 1} - WEEKDAYS

    def days(self, today: Callable[[], str]) -> list[guess.days.Days]:
        """The patterns are slow to compile, and most messages have no word for a day."""
        if DAY_WORDS.isdisjoint([*self.runs, *self.sequence]) and not any(
            len(run) == 4 and run.isdigit() for run in self.runs
        ):
            return []
        return guess.days.days_asked(fold(self.gist[:_DAYS_REACH]), date.fromisoformat(today()))

    def requests(self) -> list[set[str]]:
        """The terms of each part that may be a request of its own, above, below or amid a long text."""
        text = self.gist.strip()
        if len(self.sentences) < 2:
            return []
        questions = [each for each in sentences(text) if each.rstrip().endswith(("?", "？"))]
        parts = {text.partition("\n")[0], text.rpartition("\n")[2], *questions[-_MOST_QUESTIONS:]} - {text}
        return [self.terms.intersection(terms_of_runs(runs_of(part), self._language)) for part in sorted(parts)]

    @property
    def is_follow_up(self) -> bool:
        return may_follow_up(self.text, self.terms, [*self.runs, *self.sequence])

    def words(self, terms: set[str]) -> list[str]:
        """The words that gave these terms, for showing to a person."""
        return as_written(self.runs, terms, self._language)


class Match:
    def __init__(self, file: File, subject: Subject) -> None:
        self.file = file
        self.subject = subject
        self.keywords: list[str] = []
        self.excepted: list[str] = []  # said, but only inside a `not` phrase
        self.fitting_words: list[str] = []  # when it loads by its text, with no keyword


def find_matches(view: View, query: Query) -> list[Match]:
    """In order of path. A match that has only excepted keywords is kept, to be explained."""
    triggers = view.triggers(query.said.keys())
    said = {keyword for keyword in {keyword for _, keyword in triggers} if query.said.says(keyword, [])}
    matches = []
    for file, subject in view.subjects({file for file, keyword in triggers if keyword in said}).items():
        match = Match(file, subject)
        exceptions = subject.all("not")
        for keyword in filter(said.__contains__, subject.all("keywords")):
            if not exceptions or query.said.says(keyword, exceptions):
                match.keywords.append(keyword)
            else:
                match.excepted.append(keyword)
        matches.append(match)
    return sorted(matches, key=lambda match: match.file.path)
