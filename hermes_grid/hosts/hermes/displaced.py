"""Keep the text that Hermes' `memory` tool overwrites. Hermes itself keeps no copy."""

from __future__ import annotations

import time

from hermes_grid.edits.choose import Found, demoted_copies
from hermes_grid.edits.editing import editing
from hermes_grid.edits.filing import file_one
from hermes_grid.edits.hot_file import HotFile
from hermes_grid.edits.overwritten import Displaced, Expected, all_expected, path_for
from hermes_grid.edits.revise import revise
from hermes_grid.edits.successor import HOST, Revision
from hermes_grid.formats import hot
from hermes_grid.hosts.hermes.memory_calls import span_in, staged_calls
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Marks
from hermes_grid.outcome import DEMOTED, EARLIER_VERSION, RETIRED, Revised
from hermes_grid.recall.destination import Destinations
from hermes_grid.text.markdown import SEPARATOR

_ABANDONED_SECONDS = 120
_LONGEST_PROMPT_SECONDS = 86400  # Hermes may be asking the user before it writes


def settle(view: View, call: str = "") -> list[Revised]:
    """File the text that this call displaced, and that of any that died or was approved since.

    Gives what became of this call's.
    """
    home, own, revised = view.tree.home, path_for(call), []
    for is_user in (False, True):
        due = [
            expected
            for expected in all_expected(home)
            if expected.is_user == is_user and (expected.path == own or _is_over(expected))
        ]
        if not due:
            continue
        staged = {op.old_text for each in staged_calls(home) for op in each.operations}
        waiting = [e for e in due if not staged.isdisjoint(e.sought) or (e.path != own and _may_be_asking(e))]
        with editing(view, "memory tool") as change:
            file = HotFile(change, user=is_user)
            made = _edits_made(file, [item for expected in due for item in expected.items])
            over = [item for expected in due if expected not in waiting for item in expected.items]
            _keep_what_is_gone(view, file, made, over)
        ours = {Entry(item.old).id for expected in due if expected.path == own for item in expected.items}
        revised += [each for each in change.revised if each.id in ours]
        for expected in due:
            left = _still_ahead(file, expected.items, made) if expected in waiting else []
            expected._replace(items=left, has_returned=expected.has_returned or expected.path == own).save(home)
    return revised


def revision_for(file: HotFile, item: Displaced, marks: Marks) -> Revision:
    """`old_text` only points to an entry, so all of the entry is meant."""
    if item.new:
        new = Entry(hot.as_entry(item.new), date=file.change.tree.today(), marks=marks)
        return Revision(EARLIER_VERSION, new, place=file.path, asker=HOST)
    return Revision(RETIRED if item.named and item.why != "room" else DEMOTED, asker=HOST)


def _is_over(expected: Expected) -> bool:
    return expected.has_returned or _age(expected) >= _ABANDONED_SECONDS


def _may_be_asking(expected: Expected) -> bool:
    return not expected.has_returned and _age(expected) < _LONGEST_PROMPT_SECONDS


def _age(expected: Expected) -> float:
    return abs(time.time() - expected.time)


def _edits_made(file: HotFile, items: list[Displaced]) -> dict[str, Displaced]:
    """By old text. Of several that were asked for one entry, the one that can be seen in the file was made."""
    made: dict[str, Displaced] = {}
    for item in sorted(items, key=lambda item: (item.new not in file.entries, not item.named)):
        if item.old not in file.entries:
            made.setdefault(item.old, item)
    return made


def _still_ahead(file: HotFile, items: list[Displaced], made: dict[str, Displaced]) -> list[Displaced]:
    """An edit that is approved later lands on whatever the entry has become."""
    rebased = (item._replace(old=made[item.old].new) if item.old in made else item for item in items)
    return [item for item in rebased if item.old in file.entries and item.old != item.new]


def _keep_what_is_gone(view: View, file: HotFile, made: dict[str, Displaced], over: list[Displaced]) -> None:
    change, before = file.change, _as_before(file.entries, list(made.values()))
    for item in made.values():
        old = file.leaving(Entry(item.old))
        path, old = Destinations(view).into(item.home, old) if item.home else (file.path, old)
        revision = revision_for(file, item, file.leaving(Entry(item.new)).marks)
        saved_in = [(file.path, revision.new)] if revision.new else []
        revise(view, change, Found(path, old, demoted_copies(view, old)), revision._replace(saved_in=saved_in))
    for item in over:
        last = made.get(item.old)
        # Hermes does not say whether such an edit was rejected or made and overwritten, so it never loads.
        if last and item.new not in (last.new, *file.entries) and span_in(item.new, last.named):
            entry = Entry(item.new, date=change.tree.today(), is_from_user_file=file.is_user)
            file_one(change, *Destinations(view).of(entry.retired(change.tree.today())))
    if change.edited():  # undoing our half alone would delete the only copy
        change.claim(file.path, SEPARATOR.join(before))


def _as_before(entries: list[str], gone: list[Displaced]) -> list[str]:
    replaced = {item.new: item.old for item in gone}
    before = [replaced.get(entry, entry) for entry in entries]
    return before + [item.old for item in gone if item.old not in before]
