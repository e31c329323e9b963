"""Rules that entries neither repeat nor contradict each other."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hermes_grid import model, places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ADVICE
from hermes_grid.checks.rule import ALWAYS, Problem, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.guess.claims import (
    CONTAINED,
    are_alike,
    claim_of,
    is_negated,
    is_owned,
    numbers_in,
    statements_in,
)
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.text.amended import is_amended
from hermes_grid.text.terms import units

_FILLER = {"user", "用", "户", "get", "everi"}
_FEWEST_TERMS = 3
_MOST_COMPARED = 8  # for each term, which keeps the work in step with the size of the tree
_FIELD = re.compile(r"[^\n:：]{1,40}[:：]")
_NOT_A_STATEMENT = re.compile(r"\[\d{4}-|last:|\||```")


class _Statement(NamedTuple):
    path: str
    entry: Entry

    @property
    def place(self) -> str:
        return f"{self.path}:{self.entry.line}"


_Pair = tuple[_Statement, _Statement]  # the one to report, and an earlier one


@rule(
    "near-duplicate",
    ADVICE,
    "Two entries say nearly the same.",
    fails=example.notes("Backups go to the spare disk nightly.", "Nightly backups go to the spare disk."),
    passes=example.notes("Backups go to the spare disk nightly.", "Photos go to the main disk weekly."),
    guesses=ALWAYS,
)
def near_duplicate(survey: Survey) -> Iterator[Problem]:
    for later, earlier in _twins(survey):
        if not _are_opposed(later, earlier):
            yield Problem(
                later.path,
                later.entry.line,
                Message("This says nearly the same as {place}. Delete one of them.", place=earlier.place),
            )


@rule(
    "contradiction",
    ADVICE,
    "Two entries give one subject different values.",
    fails=example.notes("The web port is 8080.", "The web port is 9090."),
    passes=example.notes("The web port is 8080.", "The SSH port is 22."),
    guesses=ALWAYS,
)
def contradiction(survey: Survey) -> Iterator[Problem]:
    opposed = [pair for pair in _twins(survey) if _are_opposed(*pair)]
    for later, earlier in (*opposed, *_rival_claims(survey)):
        yield Problem(
            later.path,
            later.entry.line,
            Message(
                "This seems to contradict {place}. Retire the outdated one with `{command[forget]}`.",
                place=earlier.place,
            ),
        )


@shared
def _statements(survey: Survey) -> list[_Statement]:
    return [
        _Statement(path, entry)
        for path, entry in survey.entries
        if not entry.is_past(survey.tree.today)
        if not is_amended(entry.text)  # it holds outdated words on purpose
        if entry.section not in (model.LINKS, model.OPEN) and not _NOT_A_STATEMENT.match(entry.text)
    ]


@shared
def _twins(survey: Survey) -> list[_Pair]:
    """Statements in nearly the same words."""
    statements = _statements(survey)
    words = [tuple(units(entry.text) - _FILLER) for _, entry in statements]
    frequency = Counter(term for own in words for term in own)
    by_term: dict[str, list[int]] = {}
    twins = []
    for number, own in enumerate(words):
        if len(own) < _FEWEST_TERMS:
            continue
        # Entries that are alike must share one of the rarest few terms of each.
        rarest = sorted(own, key=lambda term: (frequency[term], term))[: int(len(own) * (1 - CONTAINED)) + 1]
        earlier = sorted({other for term in rarest for other in by_term.get(term, [])[-_MOST_COMPARED:]})
        mine = set(own)
        for other in earlier:
            if are_alike(mine, words[other]) and _is_repeat(statements[number], statements[other]):
                twins.append((statements[number], statements[other]))
                break
        for term in rarest:
            by_term.setdefault(term, []).append(number)
    return twins


def _rival_claims(survey: Survey) -> Iterator[_Pair]:
    """Two domains may each have "the port", so entries are compared within a file, and with the hot files."""
    first: dict[tuple[str, object], tuple[object, _Statement]] = {}
    everywhere = (places.INBOX, survey.tree.layout.memory_file, survey.tree.layout.user_file)
    for statement in sorted(_statements(survey), key=lambda statement: statement.path not in everywhere):
        path, entry = statement
        for text in statements_in(entry.text):
            claim = claim_of(text, is_diary=entry.section == model.HISTORY)
            if claim is None:
                continue
            subject, value = claim
            is_general = not entry.headings and (path in everywhere or is_owned(text))
            scope = "" if is_general else f"{path}#{entry.topic}"
            rivals = (first.get((place, subject)) for place in (scope, "") if place or not _is_field(entry))
            if rival := next((r for r in rivals if r and r[0] != value and r[1] != statement), None):
                yield statement, rival[1]
            first.setdefault((scope, subject), (value, statement))


def _are_opposed(first: _Statement, second: _Statement) -> bool:
    return is_negated(first.entry.text) != is_negated(second.entry.text)


def _is_repeat(later: _Statement, earlier: _Statement) -> bool:
    """The same thing may happen on two days, and another number or heading makes another fact."""
    first, second = later.entry, earlier.entry
    is_one_diary = later.path == earlier.path or first.text != second.text
    are_two_events = (
        is_one_diary and first.section == second.section == model.HISTORY and first.date != second.date
    )
    are_two_topics = bool(first.headings and second.headings) and first.headings != second.headings
    return not (are_two_events or are_two_topics) and numbers_in(first.text) == numbers_in(second.text)


def _is_field(entry: Entry) -> bool:
    """As in "Name: Pip", which is about whatever its heading names."""
    return bool(entry.headings and _FIELD.match(entry.text))
