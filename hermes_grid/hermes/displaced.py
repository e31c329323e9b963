"""Keep the text that Hermes' `memory` tool overwrites. Hermes itself keeps no copy."""

from __future__ import annotations

import time

from hermes_grid.actions.cold.filing import Filing, by_file, take_out
from hermes_grid.actions.cold.supersede import demoted_copies, keep_superseded, retire_echoes
from hermes_grid.actions.editing import editing
from hermes_grid.actions.hot.file import HotFile
from hermes_grid.actions.hot.overwritten import Displaced, Expected, all_expected, path_for
from hermes_grid.documents import hot, records
from hermes_grid.documents.records import Entry
from hermes_grid.hermes.memory_calls import staged_calls
from hermes_grid.index.view import View
from hermes_grid.recall.destination import Destinations
from hermes_grid.text.division import changed_clauses, divide, divide_rewritten
from hermes_grid.text.markup.entry_list import SEPARATOR
from hermes_grid.text.plain import preview
from hermes_grid.text.words.sameness import loosely

_ABANDONED_SECONDS = 120
_LONGEST_PROMPT_SECONDS = 86400  # Hermes may be asking the user before it writes


def settle(view: View, call: str = "") -> None:
    """File the text that this call displaced, and that of any that died or was approved since."""
    home, own = view.tree.home, path_for(call)
    for is_user in (False, True):
        due = [
            expected
            for expected in all_expected(home)
            if expected.is_user == is_user and (expected.path == own or _is_over(expected))
        ]
        if not due:
            continue
        with editing(view, "memory tool") as change:
            file = HotFile(change, user=is_user)
            _keep_what_is_gone(view, file, [item for expected in due for item in expected.items])
        staged = {op.old_text for each in staged_calls(home) for op in each.operations}
        for expected in due:
            is_asking = (
                expected.path != own and not expected.has_returned and _age(expected) < _LONGEST_PROMPT_SECONDS
            )
            may_follow = is_asking or not staged.isdisjoint(expected.sought)
            left = [item for item in expected.items if may_follow and item.old in file.entries]
            expected._replace(items=left, has_returned=expected.has_returned or expected.path == own).save(home)


def _is_over(expected: Expected) -> bool:
    return expected.has_returned or _age(expected) >= _ABANDONED_SECONDS


def _age(expected: Expected) -> float:
    return abs(time.time() - expected.time)


def _keep_what_is_gone(view: View, file: HotFile, items: list[Displaced]) -> None:
    """Of several edits that were asked for one entry, the one that can be seen in the file was made."""
    gone: dict[str, Displaced] = {}
    for item in sorted(items, key=lambda item: (item.new not in file.entries, not item.named)):
        if item.old not in file.entries:
            gone.setdefault(item.old, item)
    for item in gone.values():
        _retire_demoted_copies(view, file, item)
        keep_displaced(view, file, item)
    if file.change.edited():  # undoing our half alone would delete the only copy
        file.change.claim(file.path, SEPARATOR.join(_as_before(file.entries, list(gone.values()))))


def keep_displaced(view: View, file: HotFile, item: Displaced) -> None:
    """The part that was named is superseded. Other parts that the new text drops are only demoted."""
    destinations, filing = Destinations(view), Filing(file.change)
    old = file.leaving(Entry(item.old))
    notes = hot.separated(item.old, is_alone=False)
    is_in_one_note = item.is_patch or any(item.named in note for note in notes)
    for note in notes if is_in_one_note else [item.old]:
        # One place for the whole note: a fragment may lack the word that made it private.
        whole = old._replace(text=note)
        path, placed = destinations.into(item.home, whole) if item.home else destinations.of(whole)
        named, rest = _fate(note, item, file)
        # The model may have picked the entry by words that it went on to keep.
        if named and (item.is_patch or loosely(named) not in loosely(item.new)):
            keep_superseded(file.change, path, placed._replace(text=named))
            retire_echoes(view, file.change, whole, named)
        if rest and rest not in file.entries and loosely(rest) not in loosely(item.new):
            filing.add(path, placed._replace(text=rest, section=records.DEMOTED))
            words = preview(rest, 50)
            file.change.note(
                f'The edit left out "{words}". It is kept in {path}.',
                f"这次修改没带上「{words}」，已保留在 {path}。",
            )
    filing.save()


def _fate(note: str, item: Displaced, file: HotFile) -> tuple[str, str]:
    if item.is_patch:
        # Several approved patches may have met in one entry, so only the file can tell what is left of it.
        texts = [item.new] if item.new in file.entries else [item.new, *file.entries]
        left = [each for text in texts for each in hot.separated(text, is_alone=False)]
        return "" if note in left else changed_clauses(note, "\n".join(left)), ""
    if not item.named or item.named not in note:
        return "", note
    return divide_rewritten(note, item.named, item.new) if item.new else divide(note, item.named)


def _retire_demoted_copies(view: View, file: HotFile, item: Displaced) -> None:
    for path, entries in by_file(demoted_copies(view, Entry(item.old))).items():
        take_out(file.change, path, entries)


def _as_before(entries: list[str], gone: list[Displaced]) -> list[str]:
    replaced = {item.new: item.old for item in gone}
    before = [replaced.get(entry, entry) for entry in entries]
    return before + [item.old for item in gone if item.old not in before]
