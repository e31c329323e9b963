"""Move entries out of a hot file, word for word, and leave a pointer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from hermes_grid.actions.cold.filing import Filing
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.actions.hot.file import HotFile, Part
from hermes_grid.actions.hot.pointer import Pointer
from hermes_grid.documents import hot, records
from hermes_grid.documents.checkpoint import checkpoint_in, find_checkpoints
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.documents.records import Checkpoint, Entry
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.checkpoints import home_of, is_stale, owner_of
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.writer import Change
from hermes_grid.text.markup.entry_list import SEPARATOR
from hermes_grid.text.plain import count, preview

_SEPARATOR = len(SEPARATOR)
_MOST_LISTED = 30
_SPENT_CHECKPOINT, _ORDINARY, _STANDING_RULE, _OPEN_CHECKPOINT = range(4)


def demote(view: View) -> Outcome:
    with editing(view, "demote") as change:
        demote_overflow(view, change)
        if not change.record.notes:
            memory, threshold = HotFile(change), view.tree.settings.demote_at
            usage = f"{memory.size:,}/{memory.limit:,}"
            change.note(
                f"Nothing to demote: MEMORY.md holds {usage} characters, "
                f"and demotion starts above {threshold:.0%}.",
                f"无需降级：MEMORY.md 用了 {usage} 字，超过 {threshold:.0%} 才会降级。",
            )
    return outcome(change)


def demote_overflow(view: View, change: Change) -> None:
    for user in (False, True):
        if user and view.tree.layout.user_file in view.for_owner().problems():
            continue  # `check` reports it, and it must not hold up MEMORY.md
        file = HotFile(change, user=user)
        make_room(view, file)
        if file.size > _threshold(file):
            change.note(
                f"{file.name} is still at {file.size / file.limit:.0%}, because pinned entries never move. "
                "Unpin some with `hermes-grid memory unpin`.",
                f"{file.name} 仍占 {file.size / file.limit:.0%}，因为置顶的条目不会移走。"
                "可以用 `hermes-grid memory unpin` 取消一些置顶。",
            )
        file.save()


def can_hold(file: HotFile, entries: list[str], among: list[str] | None = None) -> bool:
    """Whether these entries would fit once everything that may move, `among` the file's, has moved."""
    pinned = [entry for entry in (file.entries if among is None else among) if hot.is_pinned(entry)]
    return hot.size_of(pinned + entries) <= file.limit


def add_with_room(view: View, file: HotFile, entry: str, earlier: Entry | None = None) -> bool:
    """Append an entry, demoting others as needed. False, and no change, if it can never fit."""
    if not can_hold(file, [entry]):
        return False
    make_room(view, file, growth=len(entry) + (_SEPARATOR if file.entries else 0))
    file.entries.append(entry)
    file.note_arrival(entry, earlier)
    return True


def make_room(view: View, file: HotFile, growth: int = 0, spare: Sequence[str] = ()) -> None:
    """Demote if the file, `growth` characters larger, would be too full. Entries with a `spare` text stay."""
    if file.size + growth <= _threshold(file):
        return
    comfortable = int(file.limit * view.tree.settings.demote_to)
    # The profile is meant to be present, and one large entry should not drive out all the others.
    goal = (file.limit if file.is_user or growth > comfortable / 2 else comfortable) - growth
    size_before = file.size
    demotion = _Demotion(view, file, spare)
    while file.size > goal and demotion.take_until(goal, split_above=comfortable):
        pass
    if file.size + growth > file.limit:
        demotion.take_until(file.limit - growth, split_above=None)  # even the headings of a document
    while file.size + growth > file.limit and file.pointer_lines:
        file.set_pointer(file.pointer_lines[:-1])
    demotion.finish(size_before)


def _threshold(file: HotFile) -> float:
    return file.limit if file.is_user else file.limit * file.change.tree.settings.demote_at


class _Demotion:
    def __init__(self, view: View, file: HotFile, spare: Sequence[str]) -> None:
        self.view, self.tree, self.file, self.spare = view.for_owner(), view.tree, file, spare
        self.filing = Filing(file.change)
        self.destinations = Destinations(view)
        self.usage = file.change.usage
        self.moved: list[tuple[str, str]] = []
        self.pointer = Pointer(view, file)
        checkpoints = [found[0] for entry in file.entries for found in find_checkpoints(entry)]
        self.newest = {owner_of(view, c): c for c in sorted(checkpoints, key=lambda c: c.date)}

    def take_until(self, goal: int, split_above: int | None) -> bool:
        """False if nothing could move."""
        pointer = self.file.pointer_lines
        size = hot.size_of([entry for entry in self.file.entries if not is_pointer(entry)])
        taken = []
        for part, _ in sorted(self._movable(split_above), key=lambda pair: (self._tier(pair[0]), pair[1])):
            pointer_size = len("\n".join(pointer)) + _SEPARATOR if pointer else 0
            if size + pointer_size <= goal:
                break
            pointer = self.pointer.after(pointer, *self._file_away(part))
            size -= len(part.text) + (_SEPARATOR if part.is_whole else 1)
            taken.append(part)
        self.file.remove(taken)
        self.file.set_pointer(pointer)
        return bool(taken)

    def finish(self, size_before: int) -> None:
        if not self.moved:
            return
        self.filing.save()
        self.pointer.name_inbox_subjects()
        file, number = self.file, len(self.moved)
        sizes = f"{size_before / file.limit:.0%} → {file.size / file.limit:.0%}"
        file.change.note(
            f"Demoted {count(number, 'entry', 'entries')} from {file.name} to make room ({sizes}):",
            f"为腾出空间，从 {file.name} 降级了 {number} 条（{sizes}）：",
        )
        if number > _MOST_LISTED:
            totals = Counter(path for _, path in self.moved)
            file.change.record.notes += [
                f"  {total} → {path}" for path, total in totals.most_common(_MOST_LISTED)
            ]
        else:
            file.change.record.notes += [f"  {preview(text, 50)} → {path}" for text, path in self.moved]

    def _movable(self, split_above: int | None) -> list[tuple[Part, float]]:
        """What may move, each with the time it was last used."""
        by_entry: dict[str, list[Part]] = {}
        for part in self.file.parts():
            by_entry.setdefault(part.whole, []).append(part)
        found: list[tuple[Part, float]] = []
        for entry, parts in by_entry.items():
            times = [self.usage.entry_last_used(part.text) for part in parts]
            has_special = any(hot.is_pinned(part.text) or checkpoint_in(part.text) for part in parts)
            if has_special or (split_above is not None and len(entry) > split_above):
                found += zip(parts, times, strict=True)
            else:
                found.append((Part(entry, hot.whole_entry(entry)), max(times)))
        return [pair for pair in found if not (hot.is_pinned(pair[0].text) or self._is_spared(pair[0]))]

    def _is_spared(self, part: Part) -> bool:
        return any(text in part.text or (part.text in text and text in part.whole) for text in self.spare)

    def _tier(self, part: Part) -> int:
        if checkpoint := checkpoint_in(part.text):
            is_live = self._is_open(checkpoint) and not is_stale(self.tree, checkpoint)
            return _OPEN_CHECKPOINT if is_live else _SPENT_CHECKPOINT
        is_lasting = hot.is_standing_rule(part.text) or (self.file.is_user and hot.is_identity(part.text))
        return _STANDING_RULE if is_lasting else _ORDINARY

    def _is_open(self, checkpoint: Checkpoint) -> bool:
        return bool(checkpoint.next_step) and self.newest.get(owner_of(self.view, checkpoint)) == checkpoint

    def _file_away(self, part: Part) -> tuple[str, Entry]:
        if checkpoint := checkpoint_in(part.text):
            path, is_open = home_of(self.view, checkpoint), self._is_open(checkpoint)
            entry = (
                Entry(part.text, records.OPEN)
                if is_open
                else Entry(part.text, records.HISTORY, checkpoint.date)
            )
        else:
            entry = self.file.leaving(part.block).under(records.DEMOTED)
            path = self.destinations.of(entry)
        self.filing.add(path, entry)
        self.moved.append((part.text, path))
        return path, entry
