"""The file that `export` writes: every live note with its date and marks, as markdown or as JSON."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from hermes_grid import model, places
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import clean_cues, clean_topic
from hermes_grid.formats.notes import written_out
from hermes_grid.model import Entry, Marks
from hermes_grid.text.dates import split_date
from hermes_grid.text.plain import inert

_VERSION = 1
_NAME = "hermes-grid export"
_END = "<!-- end of the export -->"
_OPENING = re.compile(rf"^<!-- {_NAME} (\d+) -->\s*$", re.MULTILINE)
_FILE_LINE = re.compile(r"^<!-- file: (\{.*\}) -->[^\S\n]*$\n?", re.MULTILINE)
_PATH = re.compile(rf"(?:{places.KNOWLEDGE}|{places.PROJECTS})(?:/[^./\\:\0][^/\\:\0]*)+\.md")


class ExportedFile(NamedTuple):
    path: str
    title: str
    header: dict[str, Any]
    entries: list[Entry]


def as_markdown(files: list[ExportedFile], language: str) -> str:
    parts = [f"<!-- {_NAME} {_VERSION} -->\n"]
    for file in files:
        about = json.dumps({"path": file.path, "header": file.header}, ensure_ascii=False)
        about = about.replace("<", "\\u003c").replace(">", "\\u003e")
        parts.append(f"<!-- file: {about} -->\n{_body(file.title, file.entries, language)}")
    return "\n".join([*parts, f"{_END}\n"])


def as_json(files: list[ExportedFile]) -> str:
    listed = [
        {
            "path": file.path,
            "title": file.title,
            "header": file.header,
            "notes": list(map(_fields, file.entries)),
        }
        for file in files
    ]
    return json.dumps({_NAME: _VERSION, "files": listed}, ensure_ascii=False, indent=1) + "\n"


def read_export(text: str, values: list[Any] | None) -> dict[str, str] | None:
    """The text of each file, by its path. None if this is no export of ours. `values` are its JSON."""
    try:
        if values and isinstance(whole := values[0], dict) and _NAME in whole:
            _require_version(whole[_NAME])
            bodies = (_body(file["title"], list(map(_entry, file["notes"])), "en") for file in whole["files"])
            return dict(map(_with_header, whole["files"], bodies))
        if opening := _OPENING.search(text[:1000]):
            _require_version(opening[1])
            listed, is_whole, _ = text[opening.end() :].rpartition(_END)
            stray, *parts = _FILE_LINE.split(listed)
            if stray.strip() or not is_whole or len(parts) != 2 * listed.count("\n<!-- file:"):
                raise ValueError
            return dict(map(_with_header, map(json.loads, parts[::2]), parts[1::2]))
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        raise GridError("this export of hermes-grid is damaged or cut off. Export it again.") from None
    return None


def _require_version(version: str) -> None:
    if int(version) > _VERSION:
        raise GridError("a newer hermes-grid wrote this export. Update hermes-grid, and import it again.")


def _body(title: str, entries: list[Entry], language: str) -> str:
    return f"# {inert(title)}\n{written_out(entries, language)}"


def _with_header(file: dict[str, Any], body: str) -> tuple[str, str]:
    if not (file["path"] in places.ENTRY_LISTS or _PATH.fullmatch(file["path"])):
        raise ValueError
    # JSON is YAML too.
    fields = [f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in file["header"].items()]
    header = f"---\n{''.join(fields)}---\n" if fields else ""
    return file["path"], f"{header}{body.strip()}\n"


def _fields(entry: Entry) -> dict[str, Any]:
    marks = entry.marks
    fields = {
        "text": entry.text,
        "date": entry.date,
        "section": entry.section,
        "headings": entry.headings,
        "marks": marks.flags,
        "cues": marks.cues,
        "until": marks.until,
        "domain": marks.domain,
        "topic": marks.filed_under,
        "imported_from": marks.origin,
        "from_user_file": entry.is_from_user_file,
    }
    return {name: value for name, value in fields.items() if value}


def _entry(fields: dict[str, Any]) -> Entry:
    date, until = (fields.get(name, "") for name in ("date", "until"))
    if any(split_date(day) != (day, "") for day in (date, until)):
        raise ValueError
    domain, origin = (" ".join(clean_cues([fields.get(name, "")])) for name in ("domain", "imported_from"))
    marks = Marks(clean_cues(fields.get("cues", [])), until, domain=domain, origin=origin)
    marks = marks._replace(filed_under=clean_topic(fields.get("topic", "")))
    return Entry(
        fields["text"].strip(),
        fields.get("section", model.HISTORY),
        date,
        tuple(fields.get("headings", ())),
        marks.with_flags(fields.get("marks", ())),
        bool(fields.get("from_user_file")),
    )
