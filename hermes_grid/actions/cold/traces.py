"""Where the text of an erased entry lingers: the history, side files, copies and conversations."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from functools import partial

from hermes_grid.actions.hot.overwritten import all_expected
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.store import history, own_files, places, proposals
from hermes_grid.store.files import read_text
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import changing
from hermes_grid.text.amended import saved_texts
from hermes_grid.text.decode import Decoded
from hermes_grid.text.signs.restating import restates, statements_of
from hermes_grid.text.words.sameness import as_given, loosely
from hermes_grid.text.words.whole import holds_whole

_ENOUGH = 100  # characters to know a text by; the index quotes only the start of a long rule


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
            for expected in all_expected(tree.home):
                others = [item for item in expected.items if not self.are_in(f"{item.old}\n{item.new}")]
                sought = [words for words in expected.sought if not self.are_in(words)]
                expected._replace(items=others, sought=sought).save(tree.home)
            for proposal in proposals.waiting(tree.home):
                if self.are_in("\n".join(proposal.values)):
                    proposals.discard(tree, proposal)
            change.note("An entry was erased for good.")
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
