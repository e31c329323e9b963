"""What one machine decided about a note, against what another did with its own copy meanwhile."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from hermes_grid import model, places
from hermes_grid.formats.erased import Erased
from hermes_grid.formats.statements import statements_made
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Placed
from hermes_grid.store.own_files import load_text
from hermes_grid.text.amended import is_amended


class Overruled(NamedTuple):
    outdated: list[Placed]  # their words are kept in the note that was decided on
    exposed: list[Placed]  # they must become private
    erased: list[Placed]


class Rivals(NamedTuple):
    first: Placed
    second: Placed  # it is retired, if one machine forgot what the other amended


def overruled(view: View, *, is_thorough: bool) -> Overruled:
    """An erased password is slow to recognise, and is looked for only when it `is_thorough`."""
    found = Overruled([], [], list(_erased(view, is_thorough)))
    for twins in _decided_notes(view):
        final = [pair for pair in twins if pair[1].marks.is_final]
        cold = [pair for pair in twins if not _is_hot(view, pair[0])]
        outdated = [pair for pair in cold if any(_overrules(decided, pair) for decided in final)]
        found.outdated.extend(outdated)
        if any(entry.marks.is_private for _, entry in final):
            staying = [pair for pair in twins if pair not in outdated]
            later = [each for _, entry in staying for each in _successors(view, entry)]
            found.exposed.extend(pair for pair in staying + later if not _is_closed(view, *pair))
    return found


def rivals(view: View) -> Iterator[Rivals]:
    for twins in _decided_notes(view):
        final = [pair for pair in twins if pair[1].marks.is_final]
        amended = [pair for pair in final if is_amended(pair[1].text) and not pair[1].is_superseded]
        replaced = [each for _, entry in final for each in _successors(view, entry)[:1]]
        forgotten = [pair for pair in final if pair[1].is_superseded and not pair[1].marks.successors]
        corrections = {entry.text: (path, entry) for path, entry in amended + replaced}.values()
        yield from (Rivals(*pair) for pair in combinations(corrections, 2))
        for each, other in product(amended, forgotten):
            if statements_made([other[1]]) < statements_made([each[1]]):  # else the owner has chosen
                yield Rivals(each, other)


def _decided_notes(view: View) -> Iterator[list[Placed]]:
    """The copies of each, less any that was saved anew."""
    for key in sorted(view.final_keys(with_twins=True)):
        yield [pair for pair in view.entries_keyed(key) if not pair[1].marks.is_again]


def _overrules(decided: Placed, other: Placed) -> bool:
    decision, entry = decided[1], other[1]
    if entry.is_superseded or decided == other or not (_was_moved(entry) or entry.marks.is_final):
        return False  # any other may have been typed again
    says, covered = statements_made([entry]), statements_made([decision])
    if decision.is_superseded:
        return says <= covered and (entry.section == model.DEMOTED or entry.date <= decision.marks.retired_on)
    return says < covered or (says == covered and decision.marks.is_private and not entry.marks.is_final)


def _was_moved(entry: Entry) -> bool:
    return (
        entry.section == model.DEMOTED
        or entry.marks.is_tidied
        or entry.marks.is_unshared
        or entry.marks.is_moved
    )


def _successors(view: View, entry: Entry) -> list[Placed]:
    keyed = (pair for key in entry.marks.successors for pair in view.entries_keyed(key))
    return [pair for pair in keyed if not pair[1].is_superseded]


def _is_hot(view: View, path: str) -> bool:
    file = view.file_at(path)
    return bool(file and file.kind == kinds.HOT)


def _is_closed(view: View, path: str, entry: Entry) -> bool:
    file = view.file_at(path)
    return entry.marks.is_private or bool(file and file.is_private)


def _erased(view: View, is_thorough: bool) -> Iterator[Placed]:
    erased = Erased(load_text(view.tree.home, places.ERASED))
    candidates = [pair for key in erased.days for pair in view.entries_keyed(key)]
    if is_thorough and erased.has_credentials:
        candidates = list(view.all_entries(kinds.DOMAIN, kinds.PAGE, with_retired=True))
    for path, entry in candidates:
        day = erased.day_of(entry)
        is_old = entry.section == model.DEMOTED or entry.date <= day
        is_meant = day and is_old and (_was_moved(entry) or entry.marks.is_final)
        if is_meant and not _is_hot(view, path) and not _is_saved_anew(view, entry):
            yield path, entry


def _is_saved_anew(view: View, entry: Entry) -> bool:
    """Erasing takes every copy, so one that is wanted protects them all."""
    return any(twin.marks.is_again or _is_hot(view, path) for path, twin in view.entries_keyed(entry.key))
