"""Stored trees may hold remnants: what was left of a note when a correction retired one clause of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.hot import is_pointer
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.lasting import is_rule_or_limit
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry
from hermes_grid.store import history
from hermes_grid.store.history import Record
from hermes_grid.text.amended import is_amended
from hermes_grid.text.decode import Decoded
from hermes_grid.text.markdown import split_entries
from hermes_grid.text.plain import preview
from hermes_grid.text.sameness import loosely
from hermes_grid.text.terms import units

# How such a change is worded in the history.
_QUOTES_REST = (
    "The rest of that entry still loads",
    "那一条的其余部分照常加载",
    "The edit left out",
    "这次修改没带上",
)
_BY_A_PLAN = ("is outdated, and is kept under Superseded", "已过时，原文保留在")
_RETIRED = re.compile("under Superseded in|“已取代”一节")
# A remnant goes on in mid-sentence, or was led by the first words of its note.
_MID_SENTENCE = re.compile(r"[a-z]+ [^\n]*[.]")
LEAD = re.compile(r"([^:：\n]{1,40})(?:: |：)")


class Cut(NamedTuple):
    day: str = ""
    withdrawn: str = ""
    correction: Entry | None = None  # what was saved in its place
    is_rewrite: bool = False  # that was meant for all of the entry


class Remnant(NamedTuple):
    path: str
    entry: Entry
    original: str  # empty if the history does not have it, so that this is only a guess
    cuts: list[Cut]

    @property
    def can_be_mended(self) -> bool:
        return bool(self.original) or len(self.cuts) == 1

    @property
    def is_rule_or_limit(self) -> bool:
        texts = [self.original, *(cut.withdrawn for cut in self.cuts)]
        return is_rule_or_limit(self.entry) or any(is_rule_or_limit(Entry(text)) for text in texts)


def find_remnants(view: View) -> list[Remnant]:
    origins: dict[str, tuple[str, list[Cut]]] = {}  # by the key of what was left
    records = history.read_records(view.tree.home)
    for record in reversed(records):
        if any(sign in note for note in record.notes for sign in _QUOTES_REST + _BY_A_PLAN):
            for whole, rest, cut in _cuts_in(view, record):
                original, earlier = origins.get(whole.key, (whole.text, []))
                origins[rest.key] = original, [*earlier, cut]
    known = [
        Remnant(path, entry, *origin)
        for key, origin in origins.items()
        for path, entry in view.entries_keyed(key)
        if not entry.is_superseded
    ]
    told = "\n".join(note for record in records for note in record.notes if _RETIRED.search(note))
    return known + [each for each in _beside_their_pieces(view, told) if each.entry.key not in origins]


def _cuts_in(view: View, listed: Record) -> Iterator[tuple[Entry, Entry, Cut]]:
    """The entry as it was, what was left of it, and the cut."""
    record = history.read_record(view.tree.home, listed.id, with_files=True) or Record("", [], [])
    before, after = (
        {(e.is_superseded, e.key): e for step in record.steps for e in _entries(step.path, getattr(step, side))}
        for side in ("before", "after")
    )
    gone = [entry for key, entry in before.items() if key not in after and not entry.is_superseded]
    new = [entry for key, entry in after.items() if key not in before]
    quotes = " ".join(note for note in record.notes if note.startswith(_QUOTES_REST))
    live = [entry for entry in new if not entry.is_superseded]
    rests = [e for e in live if record.command == "tidy" or preview(e.text, 45).rstrip("…") in quotes]
    saved = [entry for entry in live if entry not in rests]
    for rest in rests:
        holders = (entry for entry in gone if units(rest.text) <= units(entry.in_full))
        if whole := min(holders, key=lambda entry: len(entry.text), default=None):
            named = [e.text for e in new if e.is_superseded and units(e.text) <= units(whole.in_full)]
            correction = max(saved, key=lambda entry: len(entry.text), default=None)
            is_rewrite = bool(correction) and record.command.startswith("memory")
            yield whole, rest, Cut(view.tree.day_of(record.time), " ".join(named), correction, is_rewrite)


def _entries(path: str, data: bytes | None) -> list[Entry]:
    try:
        text = Decoded(data or b"").text
    except GridError:
        return []
    if path in places.ENTRY_LISTS:
        entries = [Entry(each) for each in split_entries(text) if not is_pointer(each)]
        return entries + [part for entry in entries for part in hot.parts_of(entry.text, is_alone=True)]
    return (
        Notes(text).entries
        if path.startswith((places.KNOWLEDGE, places.PROJECTS)) and path != places.INDEX
        else []
    )


def _beside_their_pieces(view: View, in_history: str) -> Iterator[Remnant]:
    """Without the history, the signs are its form, and text of its date that was retired on no known day."""
    for file in view.files_with_retired(kinds.DOMAIN):
        entries, retired = view.entries_of(file.path, with_retired=True), dict[object, list[str]]()
        for entry in entries:
            is_of_old = entry.is_superseded and entry.date and not entry.marks.retired_on
            if is_of_old and preview(entry.text, 50) not in in_history:
                retired.setdefault((entry.date, entry.headings), []).append(entry.text)
        for entry in entries:
            beside = [] if entry.is_superseded else retired.get((entry.date, entry.headings), [])
            if beside and not is_amended(entry.text) and (remnant := _with_pieces(file.path, entry, beside)):
                yield remnant


def _with_pieces(path: str, entry: Entry, retired: list[str]) -> Remnant | None:
    rest, lead = entry.text, LEAD.match(entry.text)
    if lead:
        rest = rest[lead.end() :]
        retired = [text for text in retired if text.startswith(lead[1])]
    elif not _MID_SENTENCE.fullmatch(rest):
        return None
    wholes = [text for text in retired if loosely(rest) in loosely(text)[1:]]
    beginnings = [
        text for text in retired if (not text.startswith(lead[0]) if lead else is_rule_or_limit(Entry(text)))
    ]
    pieces = [Cut(withdrawn=text) for text in wholes or beginnings]
    return Remnant(path, entry, "", pieces) if pieces else None
