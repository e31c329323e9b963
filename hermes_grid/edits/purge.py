"""Erase an entry for good: from the files, the cache, the undo history and our side files."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from functools import partial

from hermes_grid import places
from hermes_grid.edits.choose import (
    NoMatchError,
    editable_entries,
    has_id,
    matching,
    nothing_holds,
    several_fit,
)
from hermes_grid.edits.demote import unname_in_pointers
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import by_file, editable_notes, rewrite, take_out
from hermes_grid.edits.forget import NOT_EDITED
from hermes_grid.edits.hot_file import kept_marks, save_marks, take_out_hot
from hermes_grid.edits.outside_edits import lost_domains, notice_edits, record_loss
from hermes_grid.edits.overwritten import all_expected
from hermes_grid.edits.revise import not_ours_to_edit
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats.erased import Erased
from hermes_grid.formats.masking import glimpse
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.restating import is_echo, restates, statements_of
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, verbatim
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.recall.versions import versions_before
from hermes_grid.store import history, own_files, page_copies, proposals
from hermes_grid.store.files import read_text
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.amended import saved_texts
from hermes_grid.text.decode import Decoded
from hermes_grid.text.sameness import as_given, holds_whole, loosely, wording

_MOST_NAMED = 10

_ENOUGH = 100  # characters to know a text by; the index quotes only the start of a long rule


def to_be_purged(view: View, words: str) -> list[str]:
    """Lines for someone who is asked to agree."""
    notice_edits(view)
    lead = view.tree.say("This erases every undo record that holds the words, and these notes:")
    listed = list(map(_described, _doomed(view, checked_text(words))))
    return [lead, *(listed or [view.tree.say("  none")])]


def purge(view: View, words: str) -> Outcome:
    tree, words = view.tree, checked_text(words)
    notice_edits(view)  # so that the history has all that our copies of the pages had
    with editing(view, "forget --purge") as change:
        doomed = _doomed(view, words)
        traces = Traces(tree, words, [entry for _, entry in doomed])
        _bridge(view, change, doomed)
        _erase(change, doomed, words)
        _leave_fingerprints(change, doomed)
        kept = kept_marks(change)
        save_marks(change, {key: e for key, e in kept.items() if not traces.are_in(", ".join(e.marks.cues))})
        unname_in_pointers(change, "\n".join([words, *(entry.in_full for _, entry in doomed)]))
        sync_blocks(view, change, only_existing=True)
        change.record.is_kept = False
        # The history goes first: if we are killed, the entry is still there to be purged again.
        dropped = traces.in_history()
        change.note(
            "Erased {entries}, the cache and {records}. This cannot be undone.",
            entries=Count(len(doomed), "note", "notes"),
            records=Count(len(dropped), "undo record", "undo records"),
        )
        change.messages += map(verbatim, map(_described, doomed))
        linked = [file.path for file in view.files(kinds.LINKED)]
        left = traces.in_files(view.for_owner().listed_paths() + linked, change.edited())
        if not tree.dry_run:
            tree.layout.pass_over_messages(traces.are_in_message)
            for lost in [record for record in lost_domains(view) if record.id in dropped]:
                traces.keep_the_rest_of(lost.id)
            for number in dropped:
                history.drop_record(tree.home, number)
    if not tree.dry_run:
        view.close()  # Windows cannot delete an open file
        traces.wipe_side_files(dropped)
    if left:
        listed = ", ".join(left[:_MOST_NAMED]) + (", …" if len(left) > _MOST_NAMED else "")
        change.note("The same text is still in: {listed}", listed=listed)
    return outcome(change)


def _doomed(view: View, words: str) -> list[tuple[str, Entry]]:
    """The one live entry that holds the words, its copies and earlier versions, and retired ones with them."""
    view.refresh_pages()
    everything = editable_entries(view, kinds.DOMAIN, kinds.PAGE, kinds.ARCHIVED, with_retired=True)
    holding = [pair for pair in everything if has_id(*pair, words) or holds_whole(pair[1].in_full, words)]
    retired = [pair for pair in holding if pair[1].is_superseded]
    if live := [pair for pair in holding if not pair[1].is_superseded]:
        found = matching(words, live)
        if len({(entry.topic, wording(entry.text)) for _, entry in found}) > 1:
            raise several_fit(view.tree, found)
        doomed = [*_copies_of(found[0][1], everything), *versions_before(view, found[0][1]), *retired]
        return list(dict.fromkeys(doomed))
    # A note that was forgotten first takes its versions along. A version in the middle goes alone.
    ends = [entry for _, entry in retired if not entry.marks.successors]
    retired = list(dict.fromkeys(retired + [pair for entry in ends for pair in versions_before(view, entry)]))
    # It may have been deleted by hand, or undone.
    if retired or Traces(view.tree, words, []).in_history():
        return retired
    for path, entry in view.all_entries(*NOT_EDITED):
        if holds_whole(entry.text, words):
            raise not_ours_to_edit(view.tree, path, entry)
    raise _no_whole_match(words, everything)


def _copies_of(chosen: Entry, everything: list[tuple[str, Entry]]) -> list[tuple[str, Entry]]:
    same, statements = wording(chosen.text), statements_of(chosen.text, chosen.topic)
    return [
        (path, entry)
        for path, entry in everything
        if (entry.topic == chosen.topic and wording(entry.text) == same) or is_echo(entry.text, statements)
    ]


def _no_whole_match(words: str, everything: list[tuple[str, Entry]]) -> NoMatchError:
    shown, loose = glimpse(words), loosely(words)
    if near := [pair for pair in everything if loose in loosely(pair[1].text)]:
        listed = "\n".join(map(_described, near[:_MOST_NAMED]))
        return NoMatchError(
            'no note holds "{shown}" as whole words. If you mean one of these, give more of it:\n{listed}',
            shown=shown,
            listed=listed,
        )
    return nothing_holds(words)


def _described(placed: tuple[str, Entry]) -> str:
    path, entry = placed
    return f"  {path}:{entry.line}: {glimpse(entry.in_full, 200)}"


def _bridge(view: View, change: Change, doomed: list[tuple[str, Entry]]) -> None:
    """The versions before an erased one lead past it."""
    beyond = {entry.key: entry.marks.successors for _, entry in doomed if entry.marks.successors}
    staying = [pair for pair in view.earlier_versions() if pair not in doomed] if beyond else []
    for path, entries in by_file(staying).items():
        changes = {}
        for entry in entries:
            keys = list(entry.marks.successors)
            for key in keys:
                keys += [later for later in beyond.get(key, ()) if later not in keys]
            if (left := tuple(key for key in keys if key not in beyond)) != entry.marks.successors:
                changes[entry] = entry._replace(marks=entry.marks._replace(successors=left))
        rewrite(change, path, changes)


def _erase(change: Change, doomed: list[tuple[str, Entry]], words: str) -> None:
    for path, entries in by_file(doomed).items():
        if path in change.tree.layout.entry_files:
            take_out_hot(change, path, entries)
        else:
            take_out(change, path, entries)
            notes = editable_notes(change, path)
            change.write(path, notes.without_empty_headings(lambda heading: holds_whole(heading, words)))


def _leave_fingerprints(change: Change, doomed: list[tuple[str, Entry]]) -> None:
    erased = Erased(change.read(places.ERASED) or "")
    for _, entry in doomed:
        erased.add(entry, change.tree.today())
    if doomed:
        change.write(places.ERASED, erased.text(change.tree.settings.language))


class Traces:
    def __init__(self, tree: Tree, words: str, entries: list[Entry]) -> None:
        self._tree, self._words, self._entries = tree, words, entries
        texts = [as_given(text) for entry in entries for text in saved_texts(entry.text)]
        self._sought = list(dict.fromkeys([words, *texts]))
        self._statements = [each for entry in entries for each in statements_of(entry.text, entry.topic)]

    def are_in(self, text: str) -> bool:
        loose = loosely(text)
        present = (sought for sought in self._sought if loosely(sought[:_ENOUGH]) in loose)
        # Once an entry is known, an earlier wording of it must not escape because its words are cut anew.
        is_held = partial(holds_whole, text, is_strict=not self._entries)
        return any(len(sought) > _ENOUGH or is_held(sought) for sought in present)

    def are_in_message(self, message: str) -> bool:
        return self.are_in(message) or restates(message, self._statements)

    def in_history(self) -> list[int]:
        """A damaged record may hold anything, so it counts, unless that would be the only sign of the words."""
        holding = []
        for number in history.record_ids(self._tree.home):
            record = history.read_record(self._tree.home, number, with_files=True)
            if self._are_in_record(record) if record else self._entries:
                holding.append(number)
        return holding

    def keep_the_rest_of(self, number: int) -> None:
        """The record of a missing page may be the only copy of its other notes."""
        record = history.read_record(self._tree.home, number, with_files=True)
        for step in record.steps if record else []:
            notes = Notes(Decoded(step.before or b"").text)
            rest = notes.without([entry for entry in notes.entries if self.are_in(entry.in_full)])
            rest = "\n".join(line for line in rest.split("\n") if not self.are_in(line))
            if Notes(rest).entries and not self.are_in(rest):
                record_loss(self._tree, step.path, rest.encode(), None)

    def in_files(self, paths: list[str], edited: dict[str, str | None]) -> list[str]:
        """Each file and line that still has the words. Hermes' backups of the hot files are looked at too."""
        home = self._tree.home
        folders = {"memories", *map(os.path.dirname, edited)} - {""}
        beside = [f"{folder}/{name}" for folder in sorted(folders) for name in own_files.names_in(home, folder)]
        left = []
        for path in dict.fromkeys([*paths, *beside]):
            with suppress(GridError):  # a folder, or a file that is no text
                text = (edited[path] if path in edited else read_text(home, path)) or ""
                if self.are_in(text):
                    lines = enumerate(text.split("\n"), 1)
                    left += [f"{path}:{n}" for n, line in lines if self.are_in(line)] or [path]
        return left

    def wipe_side_files(self, dropped: list[int]) -> None:
        """The purge is logged past the `dropped` records, so that their numbers never mean another change."""
        tree = self._tree
        with changing(tree, "forget --purge") as change:
            shutil.rmtree(tree.absolute(places.CACHE), ignore_errors=True)
            for path in (places.PROVISIONAL, places.FAULTS):
                own_files.remove(tree.absolute(path))
            for path in page_copies.kept_paths(tree.home):
                if self._are_in_data(page_copies.last_seen(tree.home, path)):
                    page_copies.keep(tree.home, path, None)
            for expected in all_expected(tree.home):
                others = [item for item in expected.items if not self.are_in(f"{item.old}\n{item.new}")]
                sought = [words for words in expected.sought if not self.are_in(words)]
                expected._replace(items=others, sought=sought).save(tree.home)
            for proposal in proposals.waiting(tree.home):
                if self.are_in("\n".join(proposal.values)):
                    proposals.discard(tree, proposal)
            change.note("A note was erased for good.")
            history.write_pending(tree.home, change.logged())
            history.file_pending(tree.home, after=max(dropped, default=0))

    def _are_in_record(self, record: history.Record) -> bool:
        versions = [data for step in record.steps for data in (step.before, step.after) if data]
        excerpts = [data for step in record.steps if step.gaps for data in (step.before, step.after) if data]
        return (
            (bool(versions) and self.are_in("\n".join(record.notes)))
            or any(map(self._are_in_data, versions))
            or any(map(self._has_a_line_in, excerpts))
        )

    def _has_a_line_in(self, excerpt: bytes) -> bool:
        """An excerpt may begin or end in the middle of an entry."""
        lines = {line.strip() for entry in self._entries for line in entry.text.split("\n")[1:]}
        present = {line.strip() for line in excerpt.decode(errors="replace").split("\n")}
        return any(char.isalnum() for line in lines & present for char in line)

    def _are_in_data(self, data: bytes) -> bool:
        try:
            return self.are_in(Decoded(data).text)
        except GridError:
            return self._words.encode() in data
