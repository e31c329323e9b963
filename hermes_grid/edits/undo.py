"""List past changes, and take one back without discarding anything written since."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from hermes_grid import places
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import file_one, rewrite, take_out
from hermes_grid.edits.hot_file import is_own_pointer, kept_marks, save_marks
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.taking_back import remove_import
from hermes_grid.edits.tidy_task import decline
from hermes_grid.errors import GridError
from hermes_grid.formats import generated, hot
from hermes_grid.formats.generated import GeneratedBlock
from hermes_grid.formats.marks import read_hot_marks
from hermes_grid.formats.masking import masked_text
from hermes_grid.formats.notes import Notes
from hermes_grid.index.cache import despite_broken_settings
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.store import history
from hermes_grid.store.history import Record, Step
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.decode import Decoded
from hermes_grid.text.diff import ConflictError, merge_entries, merge_lines
from hermes_grid.text.markdown import SEPARATOR, split_entries
from hermes_grid.text.plain import preview

_OF_ONE_NOTE = ("forget", "correct", "memory remove")
_MOST_NAMED, _LARGEST_NAMED = 3, 200_000
_NO_NOTES = (places.HOT_MARKS, places.INDEX, places.SOUL, places.SETTINGS)
_MAKE_DOMAINS = ("init", "domain add", "domain split", "import")


class EditedSinceError(GridError):
    """Undoing the change would discard a later edit."""


@dataclass(frozen=True)
class LoggedChange:
    id: int
    time: str
    command: str
    notes: list[str]
    changed: list[str]
    undone: bool


@despite_broken_settings
def log(view: View, limit: int) -> list[LoggedChange]:
    tree = view.tree
    records = history.read_records(tree.home)
    undone = history.undone_ids(records)
    return [
        LoggedChange(
            id=record.id,
            time=tree.moment(record.time).isoformat(timespec="seconds"),
            command=record.command,
            notes=record.notes,
            changed=[tree.absolute(step.path) for step in record.steps],
            undone=record.id in undone,
        )
        for record in records[:limit]
    ]


def undo(view: View, number: int | None) -> Outcome:
    tree = view.tree
    with editing(view, "undo") as change:
        record = _choose(tree, number)
        change.record.undoes = record.id
        if record.origin and not all(_is_untouched(change, step) for step in record.steps):
            remove_import(view, change, record.origin, record)
        else:
            _reverse_all(view, change, record)
    if record.command in ("tidy", "domain split", "domain join") and not tree.dry_run:
        decline(tree.home, record)
    return outcome(change)


def _reverse_all(view: View, change: Change, record: Record) -> None:
    tree, is_exact = view.tree, True
    for step in reversed(record.steps):
        try:
            is_exact &= _reverse(change, step, record.command)
        except ConflictError:
            if record.command in _OF_ONE_NOTE and _reverse_by_entry(change, step):
                is_exact = False
                continue
            archive = tree.absolute(f"{places.HISTORY}/{record.id:06}.zip")
            refusal = GridError(
                "it was edited after change {id}, and undoing would discard that edit. Undo the later "
                "changes first, or copy what you need from {archive}.",
                id=record.id,
                archive=archive,
            )
            raise EditedSinceError(refusal.at(tree.absolute(step.path)).reason) from None
    files = ", ".join(step.moved_from or step.path for step in record.steps)
    _keep_what_came_back(view, change)
    if record.command == history.LOST_FILE:
        change.note("{path} is back.", path=files)
    else:
        change.note("Undid change {id} ({name}): {files}", id=record.id, name=record.command, files=files)
    _name_the_notes(change, record)
    if not is_exact or record.command == history.LOST_FILE:
        sync_blocks(view, change, only_existing=True)


def _reverse_by_entry(change: Change, step: Step) -> bool:
    """Later notes may lean on a heading that the change made. False if its own notes have changed since."""
    if step.gaps or step.moved_from or step.path in places.ENTRY_LISTS or not change.read(step.path):
        return False
    before, after = _entries_in(step.path, step.before), _entries_in(step.path, step.after)
    came, went = list((after - before).elements()), list((before - after).elements())
    if not after - before <= _entries_in(step.path, (change.read(step.path) or "").encode()):
        return False
    take_out(change, step.path, came)
    for entry in went:
        file_one(change, step.path, entry.in_our_section())
    return True


def _entries_in(path: str, data: bytes | None) -> Counter[Entry]:
    text = Decoded(data or b"").text
    entries = hot.read_entries(text) if path in places.ENTRY_LISTS else Notes(text).entries
    return Counter(entry._replace(start=0, end=0) for entry in entries)


def _name_the_notes(change: Change, record: Record) -> None:
    def live(versions: Iterable[tuple[str, bytes | None]]) -> set[str]:
        entries = (
            entry for path, data in versions if path not in _NO_NOTES for entry in _entries_in(path, data)
        )
        return {masked_text(e) for e in entries if not (e.is_superseded or hot.is_pointer(e.text))}

    if sum(len(step.after or b"") for step in record.steps) > _LARGEST_NAMED:
        return
    before, after = (live((s.path, getattr(s, side)) for s in record.steps) for side in ("before", "after"))
    if len(before ^ after) <= _MOST_NAMED:
        change.messages += [Message("Back: {text}", text=preview(text)) for text in sorted(before - after)]
        change.messages += [Message("Gone: {text}", text=preview(text)) for text in sorted(after - before)]


def _keep_what_came_back(view: View, change: Change) -> None:
    """A decision about another copy of a note would otherwise take it away again."""
    if not change.final_keys:
        return
    edited = change.edited()
    for path, text in edited.items():
        if not (text and path.startswith(places.DOMAINS)):
            continue
        entries = Notes(text).entries
        decided = {entry.key for entry in entries if entry.marks.is_final}
        keys = change.final_keys - {entry.key for entry in view.entries_of(path)}
        for entry in (e for e in entries if e.key in keys and not (e.is_superseded or e.marks.is_final)):
            others = (twin for other, twin in view.entries_keyed(entry.key) if other not in edited)
            if entry.key in decided or any(twin.marks.is_final for twin in others):
                rewrite(change, path, {entry: entry.marked("again")})


def _is_untouched(change: Change, step: Step) -> bool:
    step.make_whole(change.original(step.path))
    return change.original(step.path) == step.after


def _choose(tree: Tree, number: int | None) -> Record:
    records = history.read_records(tree.home)
    undone = history.undone_ids(records)
    if number is None:
        # Someone else's edit to SOUL.md is taken back only when it is asked for by number.
        number = next((r.id for r in records if not (r.undoes or r.is_observed or r.id in undone)), None)
    if number is None:
        raise GridError("there is nothing to undo.")
    if number in undone:
        raise GridError("change {number} is already undone.", number=number)
    record = history.read_record(tree.home, number, with_files=True) if number > 0 else None
    if record is None:
        raise GridError(
            "there is no change {number} in the history. `{command[log]}` lists them.", number=number
        )
    if not record.steps:
        raise GridError(
            "change {number} was a purge, which cannot be undone. Name an earlier change from "
            "`{command[log]}`.",
            number=number,
        )
    return record


def _reverse(change: Change, step: Step, command: str) -> bool:
    """True if the file got its exact bytes back, False if later edits had to be kept."""
    current, is_untouched = change.read(step.path), _is_untouched(change, step)
    path = step.moved_from or step.path
    if step.moved_from:
        if current is None:
            raise ConflictError
        change.move(step.path, path)
    if is_untouched:
        change.write_bytes(path, step.before)
        return True
    if path == places.HOT_MARKS:
        _reverse_marks(change, step)
        return False
    # The inbox, or a domain that no person started, was made for some notes, and later ones need it still.
    may_stay = path == places.INBOX or (command not in _MAKE_DOMAINS and path.startswith(places.DOMAINS))
    if current is None or step.after is None or (step.before is None and not may_stay):
        raise ConflictError
    after = Decoded(step.after).text
    before = _emptied(after) if step.before is None else Decoded(step.before).text
    texts = after, before, current
    change.write(
        path, _merge_hot(change, *texts) if path in places.ENTRY_LISTS else _merge_notes(change, path, *texts)
    )
    return False


def _reverse_marks(change: Change, step: Step) -> None:
    before, after = (read_hot_marks(Decoded(data or b"").text) for data in (step.before, step.after))
    changed = {key for key in {*before, *after} if before.get(key) != after.get(key)}
    others = {key: entry for key, entry in kept_marks(change).items() if key not in changed}
    save_marks(change, others | {key: entry for key, entry in before.items() if key in changed})


def _emptied(text: str) -> str:
    notes = Notes(text)
    return notes.without(notes.entries)


def _merge_hot(change: Change, *texts: str) -> str:
    is_pointer = partial(is_own_pointer, change)
    base, wanted, current = map(split_entries, texts)
    if list(filter(is_pointer, base)) != list(filter(is_pointer, current)):  # a later demotion owns it now
        base, wanted = ([entry for entry in entries if not is_pointer(entry)] for entries in (base, wanted))
    if not set(base) - set(wanted) <= set(current):
        raise ConflictError
    return SEPARATOR.join(merge_entries(base, wanted, current))


def _merge_notes(change: Change, path: str, base: str, wanted: str, current: str) -> str:
    if Notes(current).retires_by_mark:  # later entries rely on that, so it is not taken back
        base, wanted = (Notes(text).by_mark(change.tree.settings.language).text for text in (base, wanted))
    if name := generated.BLOCKS.get(path):
        blocks = [GeneratedBlock(text, name) for text in (base, wanted, current)]
        if all(block.exists for block in blocks):  # it is generated afresh afterwards
            base, wanted = (block.with_block_of(blocks[2]) for block in blocks[:2])
    return "\n".join(merge_lines(base.split("\n"), wanted.split("\n"), current.split("\n")))
