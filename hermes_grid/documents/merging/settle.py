"""Decide about the entries that only one of two versions has."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Set
from typing import NamedTuple

from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.documents.records import Entry
from hermes_grid.documents.statements import Statement, statements_made
from hermes_grid.errors import GridError
from hermes_grid.text.amended import is_amended
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.claims import claim_of
from hermes_grid.text.signs.credentials import masked
from hermes_grid.text.words.terms import units

_VALUE = re.compile(
    r"(?<![a-z\d])\d+(?![a-z\d])|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b|[一二两三四五六七八九十]"
    r"|(?<= is )\w+(?=\W*$)|(?<= are )\w+(?=\W*$)|(?<=是)\w{1,4}(?=\W*$)"
)
_SHORTEST_FRAME = 8
_FEWEST_SHARED_TERMS = 3
_MOST_TERMS = 200
_MOST_CHANGED = 6  # terms, of both


class Side(NamedTuple):
    own: list[Entry]  # the live entries that the other side lacks
    retired: set[Statement]  # what it alone has retired


class Merged(NamedTuple):
    text: str
    added: int
    left_out: list[Entry]  # the other machine retired or moved them


class Base(NamedTuple):
    """What both sides began with."""

    has: Callable[[Entry], bool]
    vanished: list[Entry]  # its live entries that neither side still has


class Moved(NamedTuple):
    """What other files have taken from the one that is being merged."""

    statements: Set[Statement] = frozenset()
    is_saved_anew: Callable[[Entry], bool] = lambda _: False  # the same words, on another day


def outdated(ours: Side, theirs: Side, moved: Moved, base: Base | None) -> tuple[list[Entry], list[Entry]]:
    """Those of each side that the other retired, or `moved` to another file. Raises GridError if in doubt."""
    gone = _overtaken(ours, theirs, moved, base), _overtaken(theirs, ours, moved, base)
    kept = _less(ours.own, gone[0]), _less(theirs.own, gone[1])
    safe = {*moved.statements, *ours.retired, *theirs.retired, *statements_made(kept[0] + kept[1])}
    for entry in gone[0] + gone[1]:
        if not statements_made([entry]) <= safe:
            raise _changed_twice(entry)
    for entries, other in ((kept[0], theirs), (kept[1], ours)):
        for entry in entries:
            if base and base.has(entry):
                raise _edited(entry)
            if (not base or base.vanished) and other.retired & statements_made([entry]):
                raise _changed_twice(entry)
    amended = statements_made(entry for entry in kept[1] if is_amended(entry.text))
    for entry in kept[0]:
        if is_amended(entry.text) and amended & statements_made([entry]):
            raise _changed_twice(entry)
    if rivals := next(_rewritten(*kept, base.vanished) if base else _alike(*kept), None):
        raise either_or(*rivals)
    return gone


def either_or(ours: Entry, theirs: Entry) -> GridError:
    first, second = quoted(ours.text), quoted(theirs.text)
    return GridError(
        'one says "{first}", and the other "{second}". Choose one, or keep both.', first=first, second=second
    )


def quoted(text: str) -> str:
    return preview(masked(text), 60)


def _overtaken(side: Side, other: Side, moved: Moved, base: Base | None) -> list[Entry]:
    """Those that the other side retired, moved, or amended further."""
    amended = [statements_made([entry]) for entry in other.own if is_amended(entry.text)]
    overtaken = []
    for entry in (entry for entry in side.own if not base or base.has(entry)):
        made = statements_made([entry])
        has_moved = made <= moved.statements and not moved.is_saved_anew(entry)
        if made <= other.retired or has_moved or any(made < longer for longer in amended):
            overtaken.append(entry)
    return overtaken


def _less(entries: list[Entry], gone: list[Entry]) -> list[Entry]:
    unwanted = set(gone)
    return [entry for entry in entries if entry not in unwanted]


def _rewritten(ours: list[Entry], theirs: list[Entry], vanished: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Two new versions of one old entry."""
    sides = [
        [(entry, units(entry.text)) for entry in side if not find_checkpoints(entry.text)]
        for side in (ours, theirs)
    ]
    for old in (units(entry.text) for entry in vanished):
        mine, others = (
            [entry for entry, new in side if len(old & new) * 2 >= len(old) and len(old ^ new) <= _MOST_CHANGED]
            for side in sides
        )
        yield from zip(mine, others, strict=False)


def _alike(ours: list[Entry], theirs: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """With no base, an edit looks like an addition on each side. Keeping both would revive the outdated one."""
    seen = {sign: entry for entry in ours for sign in _signs(entry)}
    return ((seen[sign], entry) for entry in theirs for sign in _signs(entry) if sign in seen)


def _signs(entry: Entry) -> list[Hashable]:
    """Two entries with a sign in common give one subject a value, or differ by a number or by one word."""
    if find_checkpoints(entry.text):
        return []
    claim, terms = claim_of(entry.text, is_diary=False), frozenset(units(entry.text))
    signs: list[Hashable] = [claim[0]] if claim else []
    if len(frame := _VALUE.sub("#", entry.text.lower())) >= _SHORTEST_FRAME:
        signs.append(frame)
    shorter = (terms - {term} for term in ["", *terms] if len(terms) < _MOST_TERMS)
    signs += [rest for rest in shorter if len(rest) >= _FEWEST_SHARED_TERMS]
    return [(entry.section, entry.topic, entry.date, sign) for sign in signs]


def _edited(entry: Entry) -> GridError:
    words = quoted(entry.text)
    return GridError('one side edited or deleted "{words}". Choose whether it stays.', words=words)


def _changed_twice(entry: Entry) -> GridError:
    words = quoted(entry.text)
    return GridError('the two sides changed "{words}" in different ways. Choose which is right.', words=words)
