"""Store the entries of one file. Of a large file, only those that changed."""

from __future__ import annotations

import zlib
from array import array
from collections.abc import Iterable
from itertools import islice

from hermes_grid import model, places
from hermes_grid.formats.checkpoint import checkpoint_in
from hermes_grid.guess.aliases import alias_pairs
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.days import days_in_note
from hermes_grid.guess.lasting import grade_of
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.guess.urgency import EARLIER_SAFETY, GUESSES, HELD_BACK, SAFETY, STATED_SAFETY
from hermes_grid.index import kinds, schema, term_tables
from hermes_grid.index.database import Database
from hermes_grid.index.order import packed
from hermes_grid.index.parsed import Parsed
from hermes_grid.model import Entry
from hermes_grid.text.amended import current_words, writers_words
from hermes_grid.text.phrases import keyword_keys

LARGE = 100  # entries
_WORTH_TOPICS = 8  # notes without one, on a page
_BATCH = 500
_NOT_NOTES = (model.LINKS, model.OPEN)


def remove_rows(db: Database, first: int, last: int, table: str) -> None:
    """`table` is the one that has their terms, if any has."""
    if table:
        term_tables.remove(db, table, first, last)
    db.execute("DELETE FROM entries WHERE id BETWEEN ? AND ?", (first, last))
    for of_entries in ("aliases", "days"):
        db.execute(f"DELETE FROM {of_entries} WHERE entry BETWEEN ? AND ?", (first, last))


class EntryRows:
    def __init__(self, db: Database, file: int, parsed: Parsed) -> None:
        self._db, self._file, self._parsed = db, file, parsed
        self._first = file << schema.FILE_SHIFT
        self._is_all_retired = parsed.kind in (kinds.ARCHIVED, kinds.COPY)
        self._table = term_tables.table_of(parsed.kind)
        subject = parsed.subject
        has_title = subject and parsed.path != places.INBOX
        title = " ".join([subject.title, *subject.own["keywords"]]) if subject and has_title else ""
        self._entries = [Entry(title), *parsed.entries]  # by position
        self._is_tidied_here = (
            parsed.kind == kinds.DOMAIN and parsed.path != places.STARTER and not parsed.problem
        )
        loose = islice(filter(_is_loose, parsed.entries if self._is_tidied_here else ()), _WORTH_TOPICS)
        self._has_many_loose = parsed.path != places.INBOX and len(list(loose)) == _WORTH_TOPICS

    def add_all(self) -> None:
        """Their terms are added when they are first needed."""
        self._insert({position: self._slot(position, position) for position in range(len(self._entries))})

    def update(self) -> bool:
        """False if time ran out first. The next call then finds fewer that are new."""
        digests, stored = self._digests(), self._stored_slots()
        slots = [0, *(free.pop() if (free := stored.get(digest)) else 0 for digest in digests[1:])]
        for slot in [self._slot(0, 0), *(slot for unused in stored.values() for slot in unused)]:
            remove_rows(self._db, self._first | slot, self._first | slot, self._table)
        self._insert_with_terms({0: self._slot(0, 0)})
        new = [position for position, slot in enumerate(slots) if position and not slot]
        next_slot = max(slot & schema.POSITION for slot in slots) + 1
        for start in range(0, len(new), _BATCH):
            if self._db.has_stored_entries and self._db.tree.is_out_of_time:
                break
            self._db.has_stored_entries = True
            batch = enumerate(new[start : start + _BATCH], next_slot + start)
            numbered = {position: self._slot(position, slot) for slot, position in batch}
            self._insert_with_terms(numbered)
            for position, slot in numbered.items():
                slots[position] = slot
        columns = packed(slots, [e.start for e in self._entries], [e.end for e in self._entries])
        row = (self._file, *columns, array("Q", digests).tobytes())
        self._db.execute("INSERT OR REPLACE INTO orders VALUES (?, ?, ?, ?, ?, ?)", row)
        return all(slots[1:])

    def _slot(self, position: int, slot: int) -> int:
        is_retired = self._is_all_retired or self._entries[position].is_superseded
        return slot | schema.RETIRED * is_retired

    def _stored_slots(self) -> dict[int, list[int]]:
        """By digest. Equal entries share one."""
        row = self._db.execute("SELECT digests, slots FROM orders WHERE file = ?", (self._file,)).fetchone()
        stored: dict[int, list[int]] = {}
        for digest, slot in zip(array("Q", row[0]), array("I", row[1]), strict=True) if row else ():
            if slot:
                stored.setdefault(digest, []).append(slot)
        return stored

    def _digests(self) -> list[int]:
        """Of all that goes into each entry's rows, which is all of it but its lines."""
        digests, around, seed = [], self._entries[0][1:6], 0
        for position, entry in enumerate(self._entries):
            if position <= 2 or entry[1:6] != around:  # neighbours mostly share it
                around = entry[1:6]
                seed = zlib.crc32(
                    ascii((around, self._names(position), self._is_tidied_here, self._has_many_loose)).encode()
                )
            text = entry.text.encode()
            digests.append(zlib.crc32(text, seed) << 32 | zlib.adler32(text, seed))
        return digests

    def _names(self, position: int) -> str:
        """Every entry of a page is about what the page is called. Its tags lead to its beginning.

        A note of a domain is about its topic.
        """
        page = self._parsed.page
        if not (page and position):
            return "" if self._parsed.kind == kinds.HOT else self._entries[position].marks.filed_under
        called = "\n".join(dict.fromkeys([page.name, *page.aliases]))
        return called if position > 1 else "\n".join([called, *page.tags, page.description])

    def _insert_with_terms(self, slots: dict[int, int]) -> None:
        """The slots follow one another, in the live range and in the retired one."""
        self._insert(slots)
        for retired in (0, schema.RETIRED):
            if own := [self._first | slot for slot in slots.values() if slot & schema.RETIRED == retired]:
                term_tables.add(self._db, self._table, own[0], own[-1])

    def _insert(self, slots: dict[int, int]) -> None:
        """`slots` are by position."""
        path, kind = self._parsed.path, self._parsed.kind
        positions = {self._first | slot: position for position, slot in slots.items()}
        entries = {number: self._entries[position] for number, position in positions.items()}
        if find_threat("\n".join(entry.all_that_is_sent for entry in entries.values()), INJECTION):
            entries = {number: _screened(entry) for number, entry in entries.items()}
        urgencies = {number: _urgency(path, kind, entry) for number, entry in entries.items()}
        untidied = {
            n
            for n, entry in entries.items()
            if self._is_tidied_here and _waits_for_tidying(path, entry, urgencies[n], self._has_many_loose)
        }
        self._db.add_entries(entries, urgencies, untidied, {n: self._names(p) for n, p in positions.items()})
        if kind in kinds.NOTES:
            self._db.execute_many("INSERT INTO aliases VALUES (?, ?, ?, ?)", _alias_rows(entries))
            self._db.execute_many("INSERT INTO days VALUES (?, ?)", _day_rows(entries))


def _screened(entry: Entry) -> Entry:
    is_threat = entry.end and not entry.marks.is_released and find_threat(entry.all_that_is_sent, INJECTION)
    return entry._replace(is_suspect=True) if is_threat else entry


def _alias_rows(entries: dict[int, Entry]) -> Iterable[tuple[str, int, str, str]]:
    for number, entry in entries.items():
        if entry.end and not (entry.is_superseded or entry.marks.is_private):
            for pair in alias_pairs(writers_words(entry.text)):
                for name, other in (pair, pair[::-1]):
                    yield from ((key, number, name, other) for key in keyword_keys(name))


def _day_rows(entries: dict[int, Entry]) -> Iterable[tuple[int, str]]:
    """The day on which a note was written is only its date."""
    for number, entry in entries.items():
        if entry.end and not entry.is_superseded and entry.section not in _NOT_NOTES:
            named = days_in_note(current_words(entry.in_full), entry.date) | {entry.marks.until}
            yield from ((number, day) for day in named - {"", entry.date})


def _is_loose(entry: Entry) -> bool:
    """Nobody has yet said under which topic it belongs."""
    return entry.may_have_topic and not entry.marks.is_placed and not checkpoint_in(entry.text)


def _waits_for_tidying(path: str, entry: Entry, urgency: int, has_many_loose: bool) -> bool:
    is_note = (
        entry.end > 0 and entry.section not in _NOT_NOTES and not entry.text.startswith(("|", "```", "~~~"))
    )
    is_stated = entry.marks.kind and entry.marks.cues and path != places.INBOX and urgency != SAFETY
    is_done = (is_stated or entry.marks.is_tidied) and not (has_many_loose and _is_loose(entry))
    is_done = is_done or entry.is_superseded
    return is_note and not (is_done or entry.is_suspect or holds_credential(entry.in_full))


def _urgency(path: str, kind: str, entry: Entry) -> int:
    if kind not in (kinds.DOMAIN, kinds.PAGE, kinds.HOT) or not entry.end:
        return 0
    if entry.is_superseded:
        may_load = entry.marks.successors and not (entry.marks.is_settled or entry.is_suspect)
        return EARLIER_SAFETY if may_load and grade_of(entry) in (STATED_SAFETY, SAFETY) else 0
    grade = grade_of(entry.out_of_inbox() if path == places.INBOX else entry)
    # A saved article may say "never" without meaning the agent.
    is_note = kind == kinds.DOMAIN and path != places.STARTER and entry.section not in _NOT_NOTES
    if grade in GUESSES and (not is_note or entry.text.startswith(("```", "|"))):
        return 0
    return HELD_BACK if grade and entry.is_suspect else grade
