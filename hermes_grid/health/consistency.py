"""Checks that entries neither repeat nor contradict each other."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.health.finding import Finding
from hermes_grid.health.survey import Survey
from hermes_grid.store import places
from hermes_grid.text.signs.claims import claim_of, is_negated, numbers_in
from hermes_grid.text.words.terms import units

_FILLER = {"user", "用", "户", "get", "everi"}
_FEWEST_TERMS = 3
_ALIKE = 0.85  # of the terms of both
_CONTAINED = 0.7  # when one entry only adds to the other
_MOST_COMPARED = 8  # for each term, which keeps the work in step with the size of the tree
_NOT_A_STATEMENT = re.compile(r"\[\d{4}-|last:|\||```")


def duplicates(survey: Survey) -> Iterator[Finding]:
    statements = _statements(survey)
    words = [tuple(units(entry.text) - _FILLER) for _, entry in statements]
    frequency = Counter(term for own in words for term in own)
    by_term: dict[str, list[int]] = {}
    for number, own in enumerate(words):
        if len(own) < _FEWEST_TERMS:
            continue
        # Entries that are alike must share one of the rarest few terms of each.
        rarest = sorted(own, key=lambda term: (frequency[term], term))[: int(len(own) * (1 - _CONTAINED)) + 1]
        earlier = sorted({other for term in rarest for other in by_term.get(term, [])[-_MOST_COMPARED:]})
        mine = set(own)
        alike = (statements[other] for other in earlier if _are_alike(mine, words[other]))
        twin = next((other for other in alike if _is_repeat(statements[number][1], other[1])), None)
        if twin and is_negated(twin[1].text) != is_negated(statements[number][1].text):
            yield _contradiction(survey, statements[number], twin)
        elif twin:
            path, entry = statements[number]
            english = f"This says nearly the same as {twin[0]}:{twin[1].line}. Delete one of them."
            yield survey.finding(
                "near-duplicate",
                path,
                entry.line,
                english,
                f"和 {twin[0]}:{twin[1].line} 说的几乎一样，请删掉一条。",
            )
        for term in rarest:
            by_term.setdefault(term, []).append(number)


def contradictions(survey: Survey) -> Iterator[Finding]:
    """Two domains may each have "the port", so entries are compared within a file, and with the hot files."""
    first: dict[tuple[str, object], tuple[object, tuple[str, Entry]]] = {}
    everywhere = (places.INBOX, survey.tree.layout.memory_file, survey.tree.layout.user_file)
    for path, entry in sorted(_statements(survey), key=lambda pair: pair[0] not in everywhere):
        claim = claim_of(entry.text, is_diary=entry.section == records.HISTORY)
        if claim is None:
            continue
        subject, value = claim
        scope = (
            "" if path in everywhere else path if entry.section == records.DEMOTED else f"{path}#{entry.topic}"
        )
        rivals = [first.get((place, subject)) for place in (scope, "")]
        if rival := next((other for other in rivals if other and other[0] != value), None):
            yield _contradiction(survey, (path, entry), rival[1])
        first.setdefault((scope, subject), (value, (path, entry)))


def _statements(survey: Survey) -> list[tuple[str, Entry]]:
    wanted = ((path, e) for path, e in survey.entries if e.section not in (records.LINKS, records.OPEN))
    return [(path, entry) for path, entry in wanted if not _NOT_A_STATEMENT.match(entry.text)]


def _are_alike(first: set[str], second: tuple[str, ...]) -> bool:
    common = len(first.intersection(second))
    is_contained = common == min(len(first), len(second))
    return common / (len(first) + len(second) - common) >= (_CONTAINED if is_contained else _ALIKE)


def _is_repeat(first: Entry, second: Entry) -> bool:
    """The same thing may happen on two days, and another number makes another fact."""
    are_two_events = first.section == second.section == records.HISTORY and first.date != second.date
    return not are_two_events and numbers_in(first.text) == numbers_in(second.text)


def _contradiction(survey: Survey, placed: tuple[str, Entry], rival: tuple[str, Entry]) -> Finding:
    other = f"{rival[0]}:{rival[1].line}"
    return survey.finding(
        "contradiction",
        placed[0],
        placed[1].line,
        f"This seems to contradict {other}. Retire the outdated one with `hermes-grid forget`.",
        f"这一条似乎和 {other} 矛盾。请用 `hermes-grid forget` 撤下过时的那条。",
    )


CHECKS = (duplicates, contradictions)
