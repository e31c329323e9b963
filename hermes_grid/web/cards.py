"""Entries as the page shows them: those of one file, those that a search finds, and those that were demoted."""

from __future__ import annotations

import re
from functools import cached_property

from hermes_grid import model, places
from hermes_grid.edits.note_edits import edits_for, exact_id
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.formats.masking import masked, masked_text
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.model import Entry
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.recall.destination import private_home
from hermes_grid.recall.query import Query
from hermes_grid.recall.search_ranking import Ranking
from hermes_grid.store import history
from hermes_grid.store.files import read_text
from hermes_grid.text import markdown
from hermes_grid.text.closed import as_closed
from hermes_grid.text.decode import Decoded
from hermes_grid.text.fold import fold
from hermes_grid.text.markdown import split_entries
from hermes_grid.text.plain import without_comments
from hermes_grid.web.graph import Bridges, Json

PAGE_SIZE = 100
_MOST_HITS = 100
_FOLDERS = re.compile(r".*[/\\](?=.)")


class NoteCards:
    def __init__(self, view: View, *, is_saved: bool) -> None:
        self._view, self._is_saved = view, is_saved
        self._lines: dict[str, list[str]] = {}

    def of_file(self, path: str, page: int = 0, line: int = 0) -> Json:
        """One page of them: that with the entry at this line, if there is one. A saved page has them all."""
        file = self._view.file_at(path)
        if file is None:
            raise GridError("This file is no longer there.")
        listed = self._view.entries_of(path, with_retired=not self._is_saved)
        entries = [entry for entry in listed if self._may_be_shown(file, entry)]
        at = next((number for number, entry in enumerate(entries) if entry.start < line <= entry.end), None)
        shown, paging = self._page_of(len(entries), page if at is None else at // PAGE_SIZE)
        cards = [self._card(file, entry) for entry in entries[shown]]
        if file.kind == kinds.DOMAIN:
            bridges = self._all_bridges if self._is_saved else Bridges(self._view, [c["text"] for c in cards])
            for card in cards:
                card["bridges"] = bridges.paths_from(path, card["text"])
        problem = self._view.problems().get(path)
        first, last = (cards[0]["line"], cards[-1]["line"]) if cards else (0, 0)
        is_first, is_last = not shown.start, not shown.stop or shown.stop >= len(entries)
        bare = [heading for heading in self._bare_headings if heading["path"] == path]
        topics = (entry.marks.filed_under for entry in entries if entry.may_have_topic)
        return paging | {
            "notes": cards,
            "bare": [h for h in bare if (is_first or h["line"] > first) and (is_last or h["line"] < last)],
            "topics": list(dict.fromkeys(filter(None, topics))),
            "problem": problem and self._view.tree.say(problem.reason),
        }

    def at(self, path: str, line: int) -> Json | None:
        file = self._view.file_at(path)
        entry = file and self._view.entry_on(file, line)
        return self._card(file, entry) if file and entry and self._may_be_shown(file, entry) else None

    def withholds(self, path: str, line: int) -> bool:
        """Whether an entry stands there that this caller may not see."""
        owners = self._view.for_owner()
        file = None if self._view.caller.is_alone else owners.file_at(path)
        return bool(file and owners.entry_on(file, line)) and self.at(path, line) is None

    def found(self, words: str) -> Json:
        """The agent's search also offers a hit's neighbours, which a person would take for mistakes."""
        ranking = Ranking(self._view, Query(words), with_retired=False)
        hits = [pair[:2] for pair in ranking.best(_MOST_HITS + 1) if ranking.fits_by_itself(*pair[:2])]
        wanted = fold(words).split()
        return {
            "notes": [self._card(posting.file, entry) for posting, entry in hits[:_MOST_HITS]],
            "has_more": len(hits) > _MOST_HITS,
            "bare": [bare for bare in self._bare_headings if _holds(bare["text"], wanted)][:_MOST_HITS],
        }

    @cached_property
    def _bare_headings(self) -> list[Json]:
        """In a saved page, one might have headed a private note."""
        return [
            {"path": file.path, "line": line, "text": masked(text)}
            for file, line, text in ([] if self._is_saved else self._view.bare_headings())
            if file.kind not in (kinds.ARCHIVED, kinds.COPY)
        ]

    def demoted(self, page: int = 0) -> Json:
        """The last to leave comes first. Only the history knows when that was."""
        view = self._view
        placed = [pair for pair in view.set_aside_entries() if pair[1].section == model.DEMOTED]
        placed = [
            (p, entry) for p, entry in placed if (file := view.file_at(p)) and self._may_be_shown(file, entry)
        ]
        left = _times_of_leaving(view, {entry.text for _, entry in placed})
        placed.sort(key=lambda pair: (left.get(pair[1].text, 0), pair[1].date, pair[1].start), reverse=True)
        shown, paging = self._page_of(len(placed), page)
        cards = [
            self._card(file, entry) | {"left": entry.text in left and view.tree.day_of(left[entry.text])}
            for path, entry in placed[shown]
            if (file := view.file_at(path))
        ]
        return paging | {"notes": cards}

    def _page_of(self, total: int, page: int) -> tuple[slice, Json]:
        page = max(min(page, (total - 1) // PAGE_SIZE), 0)
        shown = slice(None) if self._is_saved else slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE)
        return shown, {"total": total, "page": page}

    @cached_property
    def _all_bridges(self) -> Bridges:
        return Bridges(self._view)

    def _may_be_shown(self, file: File, entry: Entry) -> bool:
        """A file that is passed on also lacks what only speaks of a private subject, and was not filed."""
        if self._view.caller.is_alone:
            return True
        checkpoints = find_checkpoints(entry.text)
        if not (checkpoints or file.kind in (kinds.HOT, kinds.SOUL) or file.path == places.INBOX):
            return True
        named = (domain_of(self._view, found[0]) for found in checkpoints)
        return not private_home(self._view, entry) and all(self._view.file_at(path) for path in named if path)

    def _card(self, file: File, entry: Entry) -> Json:
        tree, marks = self._view.tree, entry.marks
        text = masked_text(entry.shown()) if self._is_saved else masked_text(entry)
        closed = as_closed(text) if entry.section == model.HISTORY else text
        is_hot = file.kind == kinds.HOT
        section = model.SUPERSEDED if entry.is_superseded else entry.section
        card: Json = {
            "path": file.path,
            "line": entry.line,
            "end": entry.end,
            "text": _without_folders(without_comments(text).strip()) if self._is_saved else text,
            "closed": closed if closed != text else "",
            "section": model.section_on_page(section),
            "topic": "" if is_hot else marks.filed_under,
            "demoted": section == model.DEMOTED,
            "origin": marks.origin,
            "past": entry.is_past(tree.today),
            "retired_on": marks.retired_on,
            "replaced": bool(marks.successors),
            "earlier": [] if self._is_saved else self._earlier_versions(entry),
            "headings": list(entry.headings),
            "date": entry.date,
            "number": self._number_of(file.path, entry),
            "cells": text.startswith("|") and "\n" not in text and markdown.cells(text),
            "cues": list(marks.cues),
            "until": marks.until,
            "kind": marks.kind if marks.is_standing and not entry.is_superseded else "",
            **{source: marks.source == source for source in model.SOURCES},
            "private": marks.is_private,
            "pinned": is_hot and hot.is_pinned(text),
            "retired": entry.is_superseded,
        }
        if not self._is_saved:
            card |= {"id": exact_id(entry), "edits": edits_for(self._view, file)}
        return {name: value for name, value in card.items() if value}

    def _earlier_versions(self, entry: Entry) -> list[Json]:
        versions = [] if entry.is_superseded else self._versions.get(entry.key, [])
        return [{"text": masked_text(old), "day": old.marks.retired_on} for old in versions]

    @cached_property
    def _versions(self) -> dict[str, list[Entry]]:
        """By the key of the text that took their place."""
        found: dict[str, list[Entry]] = {}
        for _, version in self._view.earlier_versions():
            found.setdefault(version.marks.successors[0], []).append(version)
        return found

    def _number_of(self, path: str, entry: Entry) -> str:
        """The number of an item belongs to its list, and so is not in its text."""
        if path not in self._lines:
            try:
                self._lines[path] = (read_text(self._view.tree.home, path) or "").split("\n")
            except GridError:
                self._lines[path] = []
        marker = markdown.item_marker("".join(self._lines[path][entry.start : entry.start + 1])).strip()
        return marker if marker[:1].isdigit() and not entry.text.startswith(marker) else ""


def _holds(text: str, words: list[str]) -> bool:
    return all(word in fold(text) for word in words)


def _without_folders(text: str) -> str:
    """A checkpoint's paths tell of this machine and its user's name."""
    for checkpoint, _, _ in find_checkpoints(text):
        for path in filter(None, map(str.strip, [*checkpoint.paths.split(","), checkpoint.worktree])):
            text = text.replace(path, _FOLDERS.sub("…/", path))
    return text


def _times_of_leaving(view: View, texts: set[str]) -> dict[str, float]:
    home, left = view.tree.home, dict[str, float]()
    for number in history.record_ids(home):
        if len(left) == len(texts):
            break
        record = history.read_record(home, number, with_files=view.tree.layout.entry_files)
        for step in record.steps if record else []:
            for text in (_notes_in(step.before) - _notes_in(step.after)) & texts:
                left.setdefault(text, record.time if record else 0)
    return left


def _notes_in(hot_file: bytes | None) -> set[str]:
    entries = split_entries(Decoded(hot_file).text) if hot_file else []
    return {*entries, *(block.text for entry in entries if "\n" in entry for block in hot.blocks_of(entry))}
