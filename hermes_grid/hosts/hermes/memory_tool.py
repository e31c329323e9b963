"""Get a hot file ready for a write by Hermes' own `memory` tool, so that the write succeeds first time."""

from __future__ import annotations

from typing import Any, NamedTuple

from hermes_grid.edits.choose import Found, demoted_copies, listing
from hermes_grid.edits.demote import can_hold, make_room
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import by_file, take_out
from hermes_grid.edits.hot_file import HotFile, bound_for, keep_marks
from hermes_grid.edits.hot_saving import add_entry, restate, stays_cold
from hermes_grid.edits.overwritten import Displaced, expect, path_for
from hermes_grid.edits.revise import revise
from hermes_grid.edits.stating import as_allowed, for_hot_entry
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.masking import glimpse
from hermes_grid.guess import threats
from hermes_grid.hosts.hermes.displaced import revision_for, settle
from hermes_grid.hosts.hermes.memory_calls import (
    ADD,
    KNOWN_ACTIONS,
    PATCH,
    REMOVE,
    REPLACE,
    Call,
    Operation,
    entries_named,
    read_call,
    span_in,
    staged_calls,
)
from hermes_grid.hosts.hermes.turns import note_saved
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Marks
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import is_private_entry
from hermes_grid.store.proposals import propose
from hermes_grid.store.writer import Change, changing


class Verdict(NamedTuple):
    instead: str  # what to tell the model in place of running its write; nothing lets the write run
    needs_settling: bool


class _RefusedError(Exception):
    """The write will not happen, so nothing may be changed for it."""


class _UnapprovedError(Exception):
    """Only we could make this write, and the user wants to be asked first."""


def before_write(view: View, arguments: dict[str, Any], call_id: str) -> Verdict:
    """`arguments` are those of the tool call, unchecked."""
    call = read_call(arguments)
    if call is None:
        return Verdict("", needs_settling=False)  # Hermes will refuse it
    settle(view)
    try:
        with editing(view, "memory tool") as change:
            write = _Write(view, change, call)
            instead = _prepare(write, call_id)
        if not instead:
            _keep_stated(view, write)
    except _RefusedError as refusal:
        instead = str(refusal)
    except _UnapprovedError:
        instead = f"Not an error. {propose(view.tree, 'write_hot', {'call': arguments})}"
    return Verdict(instead, needs_settling=view.tree.exists(path_for(call_id)))


def write_hot(view: View, call: dict[str, Any]) -> Outcome:
    """Make the whole write ourselves, now that the user has approved it."""
    try:
        with editing(view, "memory tool") as change:
            _Write(view, change, read_call(call) or Call(False, [])).make()
    except _RefusedError:
        raise GridError(
            "the note that it names has changed since. Reject it, and ask the agent again."
        ) from None
    return outcome(change)


def _prepare(write: _Write, call_id: str) -> str:
    tree, file = write.view.tree, write.file
    if tree.settings.needs_approval and write.homes:
        raise _UnapprovedError
    if not write.is_beyond_hermes():
        write.make_room()
    if write.is_beyond_hermes() or (write.is_known and hot.size_of(write.result) > file.limit):
        write.require_acceptable()
        if tree.settings.needs_approval:
            raise _UnapprovedError
        already = len(file.change.messages)
        write.make()
        unplaced = [revised.message for revised in file.change.revised]
        done = file.change.messages[already:] if tree.caller.is_alone else unplaced
        return "\n".join(
            [
                "Not an error: hermes-grid has made this change for you, so do not repeat it.",
                *map(tree.say, done),
            ]
        )
    if not file.change.messages:
        file.change.note("Put {file} into the form that Hermes can edit.", file=file.name)
    file.save(tidy=True)
    for entry in write.written:
        file.note_arrival(entry)
    if write.is_known and not tree.settings.needs_approval:
        note_saved(tree, write.written)
    at_risk = [] if write.is_known else [Displaced(entry, "", "") for entry in file.notes]
    sought = [operation.old_text for operation in write.operations if operation.action != ADD]
    expect(tree.home, call_id, file.is_user, write.displaced + at_risk, sought)
    return ""


def _keep_stated(view: View, write: _Write) -> None:
    """Hermes' write is not in our history, so this part of it is not either."""
    tree = view.tree
    with changing(tree, "memory tool") as change:
        change.record.is_kept = False
        file = HotFile(change, user=write.file.is_user)
        earlier = {item.new: file.leaving(Entry(item.old)).marks for item in write.displaced}
        for text in write.written:
            keep_marks(change, text, write.marks_of(text).in_place_of(earlier.get(text, Marks())), tree.today())
        for text in [] if tree.settings.needs_approval else write.restated:
            restate(view, file, Entry(text), write.marks_of(text))


class _Write:
    """One call, and what Hermes will make of it by its own rules."""

    def __init__(self, view: View, change: Change, call: Call) -> None:
        self.view, self.operations = view, call.operations
        self.file = HotFile(change, user=call.is_user)
        self.is_known = all(operation.action in KNOWN_ACTIONS for operation in self.operations)
        self.homes: dict[str, tuple[str, Entry]] = {}  # where what was brought back stood, and as what
        self._stated: dict[str, Marks] = {}  # by the text that results
        self._bring_back()
        self._simulate()
        self.written = [entry for entry in self.result if entry not in self.file.entries]
        self.restated = [text for text in self._stated if text in self.result and text not in self.written]
        self._marks = {text: for_hot_entry(view, text, marks) for text, marks in self._stated.items()}
        self.cold = [text for text, marks in self._marks.items() if stays_cold(view, marks)]

    def marks_of(self, text: str) -> Marks:
        return self._marks.get(text, as_allowed(self.view.tree, Marks()))

    def is_beyond_hermes(self) -> bool:
        # A private entry must not pass through a hot file, even for a moment.
        is_private = bool(self.cold) or any(is_private_entry(self.view, *home) for home in self.homes.values())
        if not self.is_known:
            return is_private
        loses_headings = any(
            name not in item.new
            for item in self.displaced
            if item.new and item.old in self.homes
            for name in self.homes[item.old][1].headings
        )
        is_too_large = any(len(item.old) > self.file.limit for item in self.displaced)
        fits = can_hold(self.file, self.written + self._staged(), among=self.result)
        return is_private or loses_headings or is_too_large or not fits

    def make_room(self) -> None:
        file = self.file
        spare = [item.old for item in self.displaced] + [operation.content for operation in self.operations]
        growth = hot.size_of(self.result + self._staged()) - file.size
        if growth > 0 or hot.size_of(self.result) > file.limit:
            make_room(self.view, file, growth, [text for text in spare if text in file.entries])
            self._simulate()

    def require_acceptable(self) -> None:
        layout = self.view.tree.layout
        objections = (layout.objection(text, threats.MEMORY) for text in self.written if text not in self.cold)
        if not self.is_known or any(objections):
            raise _RefusedError("Nothing was saved. Save each note with grid_remember." if self.cold else "")

    def make(self) -> None:
        self.require_acceptable()
        view, file, change = self.view, self.file, self.file.change
        file.entries = [entry for entry in self.result if entry not in self.written]
        file.save()
        for item in self.displaced:
            path, old = self.homes.get(item.old, (file.path, Entry(item.old)))
            twins = [] if item.old in self.homes else demoted_copies(view, old)
            revise(view, change, Found(path, old, twins), revision_for(file, item, self.marks_of(item.new)))
        for text in self.written:
            if not any(item.new == text for item in self.displaced):
                add_entry(
                    view,
                    HotFile(change, user=file.is_user),
                    Entry(hot.as_entry(text), marks=self.marks_of(text)),
                )
        for text in self.restated:
            restate(view, HotFile(change, user=file.is_user), Entry(text), self.marks_of(text))
        note_saved(view.tree, self.written)

    def _staged(self) -> list[str]:
        """Texts that await the user's approval. Hermes will write them unannounced, so they need room now."""
        tree = self.view.tree
        calls = staged_calls(tree.home) if tree.settings.needs_approval else []
        return [op.content for call in calls if call.is_user == self.file.is_user for op in call.operations]

    def _bring_back(self) -> None:
        """Return the demoted entries that operations name, so that Hermes finds them."""
        file = self.file
        for number, (action, _, named, *_) in enumerate(self.operations):
            earlier = [operation.content for operation in self.operations[:number]]
            if action not in (REPLACE, PATCH, REMOVE) or entries_named(file.entries + earlier, named):
                continue
            set_aside = self.view.set_aside_entries()
            texts = entries_named([hot.under_topic(entry) for _, entry in set_aside], named)
            found = [pair for pair in set_aside if hot.under_topic(pair[1]) in texts]
            found = [pair for pair in found if pair[1].is_from_user_file == file.is_user] or found
            texts = list(dict.fromkeys(hot.under_topic(entry) for _, entry in found))
            if len(texts) > 1:
                listed = listing(self.view.tree, found)
                raise _RefusedError(f"Several older entries match '{named}', so be more specific:{listed}")
            for path, entries in by_file(found).items():
                take_out(file.change, path, entries)
            for text in map(hot.as_entry, texts):
                file.entries.append(text)
                file.note_arrival(text, bound_for(*found[0]))
                self.homes[text] = found[0]
                file.change.note("Brought back to be corrected: {text}", text=glimpse(text))

    def _simulate(self) -> None:
        self.result = list(self.file.entries)
        self.displaced: list[Displaced] = []
        for operation in self.operations:
            action, content, words, *_ = operation
            matches = entries_named(self.result, words) if action != ADD else []
            if action == ADD and content:
                self.result += [] if content in self.result else [content]
                self._stated[content] = operation.stated
            elif action not in KNOWN_ACTIONS:
                self._guess(operation, matches)
            elif len(matches) == 1 and (content.strip() or action == REMOVE):
                self._edit(operation, matches[0])
            else:
                raise _RefusedError("")  # Hermes explains this kind best

    def _edit(self, operation: Operation, old: str) -> None:
        span, is_patch = span_in(old, operation.old_text), operation.action == PATCH
        if is_patch and old.find(span) != old.rfind(span):
            raise _RefusedError("")
        new = "" if operation.action == REMOVE else operation.content
        new = old.replace(span, new).strip() if is_patch else new
        at = self.result.index(old)
        self.result[at : at + 1] = [new] if new else []
        if new:
            self._stated[new] = operation.stated
        if old == new and old in self.homes and operation.stated == Marks():
            raise _RefusedError("Not an error: the older entry already says exactly that.")
        # An entry that one call edits twice ends as the second edit leaves it.
        self.displaced = [item._replace(new=new) if item.new == old else item for item in self.displaced]
        if old in self.file.notes and old != new:
            home = self.homes[old][0] if old in self.homes else ""
            self.displaced.append(Displaced(old, new, span, home, operation.why))

    def _guess(self, operation: Operation, matches: list[str]) -> None:
        """An action that we do not know may add all of its text, and may correct the entry that it names."""
        if operation.content:
            self.result.append(operation.content)
            self._stated[operation.content] = operation.stated
            self.displaced += [
                Displaced(old, operation.content, span_in(old, operation.old_text)) for old in matches[:1]
            ]
