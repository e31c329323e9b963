"""Facts in JSON: a list of strings, or the objects that memory tools export."""

from __future__ import annotations

import datetime
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from hermes_grid import model
from hermes_grid.errors import GridError
from hermes_grid.formats.headers import read_page
from hermes_grid.formats.lists import read_list
from hermes_grid.formats.masking import without_key_bodies
from hermes_grid.formats.notes import Notes
from hermes_grid.formats.other_tools import LeftOut
from hermes_grid.model import Entry, Marks
from hermes_grid.text.dates import split_date
from hermes_grid.text.decode import plain_newlines

_OPENING = re.compile(r'(?:(?![\[{]).*\n\s*)??(?P<json>\[\s*(?:["{\]]|\Z)|\{\s*["}])')  # perhaps below a title
_SPACE = re.compile(r"\s*")
_TEXT = ("memory", "fact", "content", "text", "note", "data", "value", "payload", "document")
_WRITTEN = ("created_at", "createdAt", "created", "date", "timestamp", "updated_at", "updatedAt")
_RELATIONS = (
    ("source", "relationship", "target"),
    ("source", "relationship", "destination"),
    ("from", "relationType", "to"),
)
_LISTS = (
    *("memories", "results", "facts", "notes", "items", "entries", "data", "records", "children"),
    "memory_files",  # Claude's
)
_LABELS = ("subject", "key", "name", "title", "label")
_ID = re.compile(r"[\d\W]*|.*[\da-f]{8}.*|[a-z]+[-_]\d+", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"count|total|page|size|limit|offset|next|previous|cursor|more|version|schema|status|success|id$|_at$|date|time",
    re.IGNORECASE,
)
# Without case or underscores, since tools spell them both ways.
_STATES = ("state", "status", "lifecyclestate")
_WITHDRAWN_STATES = ("deleted", "archived", "superseded", "forgotten", "expired", "retracted")
_WITHDRAWN_BY_MEM0 = (("lifecyclestate", "merged"), ("state", "paused"))
_WITHDRAWN_IF_SET = ("expiredat", "deletedat", "replacedby", "supersededby", "isforgotten", "isdeleted")
_UNDERSTOOD = (*_STATES, *_WITHDRAWN_IF_SET, "islatest", "userid", "expirationdate", *map(str.lower, _WRITTEN))
_NO = ("false", "no", "none", "null", "0")
_OF_A_CONVERSATION = ("mapping", "chat_messages", "messages")


def json_in(text: str, *, is_certain: bool) -> list[Any] | None:
    """The values, one after another as in JSON Lines. None if the text is something else."""
    opening = _OPENING.match(text, len(text) - len(text.lstrip()))
    if not (opening or is_certain):
        return None
    values, position = [], opening.start("json") if opening else 0
    try:
        while (position := _end_of_space(text, position)) < len(text):
            value, position = json.JSONDecoder(strict=False).raw_decode(text, position)
            values.append(value)
    except (ValueError, RecursionError) as error:
        if not is_certain and opening and opening.start("json") > opening.start():
            return None
        raise GridError(
            "this is not whole JSON. It may be cut off, or have a stray comma or quote. Export it again.",
            line=getattr(error, "lineno", 0),
        ) from None
    return values


class Export:
    def __init__(self, text: str, values: list[Any], today: str, day_of: Callable[[float], str]) -> None:
        self._source, self._today, self._day_of = text, today, day_of
        self._position = self._line = 0
        self.unread: list[str] = []  # where each thing stands that holds no text, as in results[3]
        self.unread_fields: dict[str, None] = {}  # of the records that were read
        self.left_out: list[LeftOut] = []
        found = list(self._walk(values[0] if len(values) == 1 else values, ""))
        # One store may hold several people's memories.
        has_several_users = len({user for _, user in found if user}) > 1
        self.entries = [
            entry._replace(headings=(user, *entry.headings)) if user and has_several_users else entry
            for entry, user in found
        ]

    def _walk(self, value: Any, place: str) -> Iterator[tuple[Entry, str]]:
        if isinstance(value, list):
            for number, item in enumerate(value, 1):
                yield from self._walk(item, f"{place}[{number}]")
        elif isinstance(value, str):
            yield from ((entry, "") for entry in self._entries(value))
        elif isinstance(value, dict):
            yield from self._walk_object(value, place)
        else:
            self.unread.append(place)

    def _walk_object(self, fields: dict[str, Any], place: str) -> Iterator[tuple[Entry, str]]:
        """It is a record, a wrapper around records, or both."""
        entries, user = self._record(fields), str(fields.get("user_id") or "")
        yield from ((self._with_fields(entry, fields), user) for entry in entries)
        may_wrap_anything = not entries and not place.endswith("]")
        inner = _collections_in(fields) if may_wrap_anything else _lists_of_records_in(fields)
        if not (entries or inner):
            self.unread.append(place)
            return
        for name, value in fields.items():
            spot = f"{place}.{name}".lstrip(".")
            if name in inner:
                for entry, whose in self._walk(value, spot):
                    yield entry.retired() if is_withdrawn(fields) else entry, whose or user
            elif not entries and value and not _BOOKKEEPING.search(name):
                self.unread.append(spot)

    def _record(self, record: dict[str, Any]) -> list[Entry]:
        if any(name in record for name in _OF_A_CONVERSATION) or {"role", "content"} == record.keys():
            raise GridError(
                "these are whole conversations, not memories. Ask that assistant to list all that it "
                "remembers about you, save the answer, and import that."
            )
        entries, read = self._text_in(record)
        if entries:
            filled = (name for name, value in record.items() if value not in (None, "", [], {}))
            known = (*read, *_lists_of_records_in(record))
            self.unread_fields |= {
                name: None for name in filled if name not in known and not is_understood(name)
            }
        return entries

    def _text_in(self, record: dict[str, Any]) -> tuple[list[Entry], tuple[str, ...]]:
        """With the fields that gave it."""
        if isinstance(observations := record.get("observations"), list):  # the MCP memory server's
            name, kind = (str(record.get(field) or "") for field in ("name", "entityType"))
            found = self._walk(observations or [kind], f"{name}.observations")
            read = "observations", "name", "type", "" if observations else "entityType"
            return [entry._replace(headings=(name, *entry.headings)) for entry, _ in found], read
        if isinstance(summary := record.get("conversations_memory"), str):  # Claude's
            projects = record.get("project_memories")
            entries = self._markdown(summary)
            for number, text in enumerate(projects.values() if isinstance(projects, dict) else (), 1):
                entries += self._markdown(str(text), f"Claude project {number}")  # it gives only their ids
            return entries, ("conversations_memory", "project_memories")
        if isinstance(path := record.get("path"), str) and path.endswith(".md") and record.get("content"):
            return self._memory_file(path, str(record["content"])), ("path", "content")
        for name, value in ((name, record.get(name)) for name in _TEXT):
            if isinstance(value, str) and value.strip():
                labels = _labels_of(record, value)
                headings = tuple(filter(None, labels.values()))
                return [entry._replace(headings=headings) for entry in self._entries(value)], (name, *labels)
            if isinstance(value, dict) and (inner := self._record(value)):
                return [self._with_fields(entry, value) for entry in inner], (name,)
        for fields in _RELATIONS:
            if all(isinstance(record.get(name), str) for name in fields):
                source, relation, target = (record[name] for name in fields)
                return self._entries(f"{source} {relation.replace('_', ' ')} {target}"), (*fields, "type")
        return [], ()

    def _memory_file(self, path: str, text: str) -> list[Entry]:
        """Claude's. Only its header says whom its lines are about. [stated] marks the user's own word."""
        page = read_page(path, Notes(plain_newlines(text)))
        about = ": ".join(filter(None, [*page.aliases[:1], page.description])) or page.name
        return [
            entry._replace(text=entry.text.removeprefix("[stated] ")) for entry in self._markdown(text, about)
        ]

    def _markdown(self, text: str, about: str = "") -> list[Entry]:
        line = self._line_of(text)
        listed = read_list(".md", without_key_bodies(plain_newlines(text)), self._today)
        self.left_out += [(why, line + 1) for why, _ in listed.left_out]
        above = tuple(filter(None, (about, listed.title)))
        return [entry._replace(headings=above + entry.headings, start=line, end=0) for entry in listed.entries]

    def _entries(self, text: str) -> list[Entry]:
        clean = "\n".join(line.rstrip() for line in plain_newlines(text).strip().split("\n"))
        return [Entry(clean, model.HISTORY, start=self._line_of(text))] if clean else []

    def _with_fields(self, entry: Entry, record: dict[str, Any]) -> Entry:
        written = next(filter(None, (self._day(record.get(name)) for name in _WRITTEN)), entry.date)
        until = self._day(record.get("expiration_date")) or entry.marks.until
        dated = entry._replace(date=written, marks=Marks(until=until))
        return dated.retired() if is_withdrawn(record) or entry.is_superseded else dated

    def _day(self, value: Any) -> str:
        if not isinstance(value, int | float) or isinstance(value, bool):
            return split_date(value)[0] if isinstance(value, str) else ""
        seconds = value / 1000 if value > 1e11 else value
        is_plausible = 1e8 < seconds < datetime.datetime(2200, 1, 1, tzinfo=datetime.UTC).timestamp()
        return self._day_of(seconds) if is_plausible else ""

    def _line_of(self, text: str) -> int:
        """The parser keeps no positions, so the string is looked for, onward from the last one."""
        for form in (json.dumps(text, ensure_ascii=False), json.dumps(text)):
            if (at := self._source.find(form[:40], self._position, self._position + 100_000)) >= 0:
                self._line += self._source.count("\n", self._position, at)
                self._position = at + 1
                break
        return self._line


def _collections_in(wrapper: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in wrapper.items() if isinstance(value, list | dict)}


def _lists_of_records_in(record: dict[str, Any]) -> dict[str, Any]:
    """As against its tags, its vector, its sources or its earlier versions."""
    return {name: record[name] for name in _LISTS if isinstance(record.get(name), list) and record[name]}


def is_withdrawn(record: dict[str, Any]) -> bool:
    fields = {name.lower().replace("_", ""): value for name, value in record.items()}
    words = {name: str(value).lower() for name, value in fields.items() if value}
    has_ended = any(words.get(name) in _WITHDRAWN_STATES for name in _STATES)
    has_ended |= any(pair in words.items() for pair in _WITHDRAWN_BY_MEM0)
    is_flagged = any(words.get(name, "no") not in _NO for name in _WITHDRAWN_IF_SET)
    return has_ended or is_flagged or str(fields.get("islatest")).lower() == "false"


def is_understood(field: str) -> bool:
    return field.lower() in _UNDERSTOOD or field.lower().replace("_", "") in _UNDERSTOOD


def _labels_of(record: dict[str, Any], text: str) -> dict[str, str]:
    """By field, as in {"key": "birthday", "value": "3 May"}. One that the text repeats is empty."""
    labels = {name: record[name].strip() for name in _LABELS if isinstance(record.get(name), str)}
    return {name: "" if label in text else label for name, label in labels.items() if not _ID.fullmatch(label)}


def _end_of_space(text: str, position: int) -> int:
    found = _SPACE.match(text, position)
    return found.end() if found else position
