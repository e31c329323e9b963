"""The one way to change a user's files: lock, re-read, edit, journal, replace."""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property

from hermes_grid import places
from hermes_grid.errors import GridError, about, explain
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.outcome import Revised
from hermes_grid.store import history, own_files, page_copies
from hermes_grid.store.files import MAX_BYTES, confine, read_bytes, too_large
from hermes_grid.store.history import Record, Step
from hermes_grid.store.journal import carry_out
from hermes_grid.store.locks import locked
from hermes_grid.store.own_files import is_soul_edited
from hermes_grid.store.tree import Tree
from hermes_grid.store.usage import Usage
from hermes_grid.text.decode import Decoded

_ABANDONED_SECONDS = 60


class Change:
    """Edits to any number of files, held in memory until the `changing` block ends."""

    def __init__(self, tree: Tree, command: str, locks: ExitStack) -> None:
        self.tree = tree
        self.record = Record(command, [], [])
        self.messages: list[Message] = []
        self.revised: list[Revised] = []
        self.has_new_domain = False  # which the generated blocks have yet to list
        self.final_keys: set[str] = set()  # of the notes that were decided on in every copy
        self.is_erased: Callable[[Entry], object] = lambda entry: False
        self._locks = locks
        self._locked: set[str] = set()
        self._steps: dict[str, Step] = {}
        self._forms: dict[str, Decoded] = {}
        self._texts: dict[str, str | None] = {}
        self._exact: dict[str, bytes | None] = {}
        self._edited: dict[str, None] = {}

    @cached_property
    def usage(self) -> Usage:
        """Read once the lock is held, and saved with the change."""
        return Usage(self.tree.home)

    def note(self, message: Message | str, /, **values: object) -> None:
        """Say what is being done and why. It is shown to the user and kept in the log."""
        self.messages.append(message if isinstance(message, Message) else Message(message, **values))

    def logged(self) -> Record:
        self.record.notes = list(map(self.tree.say, self.messages))
        return self.record

    def read(self, path: str) -> str | None:
        """The file's text with our edits so far, or None if there is no such file."""
        if path not in self._texts:
            self.lock(path)
            with about(self.tree.absolute(path)):
                data = read_bytes(self.tree.home, path)
                self._forms[path] = Decoded(data or b"")
            self._steps[path] = Step(path, data, data)
            self._texts[path] = None if data is None else self._forms[path].text
        return self._texts[path]

    def original(self, path: str) -> bytes | None:
        self.read(path)
        return self._steps[path].before

    def form(self, path: str) -> Decoded:
        self.read(path)
        return self._forms[path]

    def write(self, path: str, text: str) -> None:
        if text == self.read(path):
            return
        if path in self.tree.layout.strict_files and self._forms[path].encoding != "utf-8":
            raise GridError(
                "it is not saved as UTF-8, so Hermes cannot read it. Run `{command[check]} --fix` to "
                "convert it."
            ).at(self.tree.absolute(path))
        self._exact.pop(path, None)
        self._texts[path] = text
        self._edited[path] = None

    def require_storable(self, path: str, text: str) -> None:
        """Raise now what would otherwise refuse the whole change at its end."""
        form, full = self.form(path), self.tree.absolute(path)
        with about(full):
            if len(form.encode(text)) > MAX_BYTES:
                raise too_large()
            if os.path.exists(full) and not os.access(full, os.W_OK):
                raise explain(PermissionError(errno.EACCES, "The file is read-only"))

    def write_bytes(self, path: str, data: bytes | None) -> None:
        """Set the exact bytes, or delete the file."""
        self.read(path)
        self._exact[path], self._forms[path] = data, Decoded(data or b"")
        self._texts[path] = None if data is None else self._forms[path].text
        self._edited[path] = None

    def claim(self, path: str, earlier: str) -> None:
        """Record another program's edit as part of this change, so that `undo` takes back both."""
        self._exact[path] = self.original(path)
        self._steps[path].before = self._forms[path].encode(earlier)
        self._edited[path] = None

    def move(self, old: str, new: str) -> None:
        """Rename a file, so that it keeps its mode, its owner, and being a link."""
        text = self.read(old)
        if self.tree.exists(new):
            raise GridError("this file already exists. Choose another name.").at(self.tree.absolute(new))
        self._steps[new] = Step(new, self._steps[old].before, None, moved_from=old)
        self._forms[new], self._texts[new], self._texts[old] = self._forms[old], text, None
        self._edited.pop(old, None)
        self._edited[new] = None

    def edited(self) -> dict[str, str | None]:
        """The new text of each file that was touched, with None for one that is gone."""
        moved = {self._steps[path].moved_from: None for path in self._edited if self._steps[path].moved_from}
        return moved | {path: self._texts[path] for path in self._edited}

    def lock(self, path: str) -> None:
        if path in self.tree.layout.entry_files and path not in self._locked and not self.tree.dry_run:
            self._locks.enter_context(locked(self.tree.absolute(path) + ".lock", self.tree.lock_wait))
            self._locked.add(path)

    def steps(self) -> list[Step]:
        """Files that gain text come first, so an entry is never in neither place."""
        steps = []
        for path in self._edited:
            step, text = self._steps[path], self._texts[path]
            with about(self.tree.absolute(path)):
                if path.endswith(".md"):
                    confine(self.tree.home, self.tree.absolute(path))
                step.after = self._exact[path] if path in self._exact else self._forms[path].encode(text or "")
                if len(step.after or b"") > MAX_BYTES:
                    raise too_large()
            # An excerpt is too little to tell another encoding by, and a generated block must be seen whole.
            is_notes = path.startswith((places.KNOWLEDGE, places.PROJECTS)) and path != places.INDEX
            step.may_be_cut = is_notes and self._forms[path].encoding == "utf-8"
            if step.after != step.before or step.moved_from:
                steps.append(step)
        return sorted(steps, key=self._landing_order)

    def _landing_order(self, step: Step) -> tuple[bool, bool, bool]:
        shrinks = len(step.after or b"") < len(step.before or b"")
        return step.after is None, shrinks, step.path in self.tree.layout.entry_files


@contextmanager
def changing(tree: Tree, command: str) -> Iterator[Change]:
    """All of the block's edits are made when it ends, or none if it raises."""
    # Even a host, which forgives other faults, must not write to a newer format.
    if tree.settings_problem and tree.settings.values.get("is_newer_format"):
        raise tree.settings_problem
    with ExitStack() as locks:
        change = Change(tree, command, locks)
        if not tree.dry_run:
            _take_turn(change, locks, tree.lock_wait)
        yield change
        change.record.steps = change.steps()
        if change.record.steps and not tree.dry_run:
            change.record.id = _commit(tree, change.logged())
        if not tree.dry_run:
            change.usage.save()


def catch_up(tree: Tree) -> None:
    """For commands that only read: finish an interrupted change, and note an edit to SOUL.md.

    It neither waits nor fails, because reading must work beside a writer and on a read-only tree.
    """
    with suppress(GridError), ExitStack() as locks:
        _take_turn(Change(tree, "", locks), locks, 0)


def notice_soul_edit(tree: Tree, *, during_turn: bool) -> None:
    """Keep the earlier text of SOUL.md in the history. It changes no markdown file, so a route may call it."""
    with suppress(GridError, OSError), locked(own_files.prepare(tree.home, places.LOCK), 0):
        if not tree.exists(history.PENDING):
            _record_soul_edit(tree, history.EDIT_DURING_TURN if during_turn else history.OUTSIDE_EDIT)


def _take_turn(change: Change, locks: ExitStack, wait: float) -> None:
    tree = change.tree
    try:
        locks.enter_context(locked(own_files.prepare(tree.home, places.LOCK), wait))
        _finish_interrupted(change)
        _record_soul_edit(tree, history.EDIT_DURING_TURN if tree.is_for_agent else history.OUTSIDE_EDIT)
    except OSError as error:
        raise explain(error).at(error.filename or tree.home) from None


def _commit(tree: Tree, record: Record) -> int:
    try:
        history.write_pending(tree.home, record)
        return _carry_out(tree, record)
    except OSError as error:
        raise explain(error).at(tree.absolute(places.HISTORY)) from None


def _carry_out(tree: Tree, record: Record) -> int:
    number = carry_out(tree.home, record)
    for step in record.steps:
        if step.path == places.SOUL:
            own_files.save(tree.home, places.SOUL_COPY, step.after or b"")
        page_copies.keep(tree.home, step.moved_from, None)
        page_copies.keep(tree.home, step.path, step.after)
    return number


def _finish_interrupted(change: Change) -> None:
    tree = change.tree
    history.pending_replacement(tree.home).discard()
    for name in own_files.names_in(tree.home, places.CACHE):
        leftover = tree.absolute(f"{places.CACHE}/{name}")
        with suppress(OSError):  # a route may be writing one just now
            if name.endswith(".tmp") and time.time() - os.path.getmtime(leftover) > _ABANDONED_SECONDS:
                os.unlink(leftover)
    if not tree.exists(history.PENDING):
        return
    record = history.read_record(tree.home, 0, with_files=True)
    if record is None:
        os.unlink(tree.absolute(history.PENDING))
        return
    for step in record.steps:
        change.lock(step.path)
    try:
        _carry_out(tree, record)
    except GridError:
        if tree.exists(history.PENDING):  # neither finished nor rolled back
            raise


def _record_soul_edit(tree: Tree, command: str) -> None:
    if not is_soul_edited(tree.home):
        return
    try:
        current = read_bytes(tree.home, places.SOUL)
    except GridError:
        return
    if earlier := own_files.load(tree.home, places.SOUL_COPY):
        note = tree.say("SOUL.md was changed by something else.")
        history.write_pending(tree.home, Record(command, [note], [Step(places.SOUL, earlier, current)]))
        history.file_pending(tree.home)
    own_files.save(tree.home, places.SOUL_COPY, current or b"")
