"""Read a domain file's front matter."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from hermes_grid.documents import records
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.store import places
from hermes_grid.store.files import read_text
from hermes_grid.text.amended import is_amended
from hermes_grid.text.markup.field_values import as_boolean, as_list, as_text, line_of
from hermes_grid.text.markup.front_matter import read_fields
from hermes_grid.text.markup.wikilinks import wikilink_targets
from hermes_grid.text.plain import clip, one_line

HEADER_LISTS = ("keywords", "not", "skills", "projects")
_RULE_LENGTH = 120
_PLACE = re.compile(r"[a-z][a-z0-9_-]*:\S+")
_SAYS_PRIVATE = re.compile(r"\bprivate\b(?!\W*(?:false|no|off)\b)", re.IGNORECASE)
_STRAY_PRIVATE = re.compile(
    r"(?:(?!```).*\n){0,15}?private *[:：] *(?:true|yes) *$", re.MULTILINE | re.IGNORECASE
)
_FIELD_NAME = re.compile(r"^\W*\w+ *[:：]|\b(?:true|false|yes|private)\b", re.MULTILINE | re.IGNORECASE)
_BETWEEN_VALUES = re.compile(r"[\n,，、\[\]{}\"'“”]|^ *- ", re.MULTILINE)
_HEADER_LINE = re.compile(r"^(?!#|---).+", re.MULTILINE)
_BODY = re.compile(r"\n---\s*\n(?!\w+ *[:：])|\n## ")


def read_domain(path: str, notes: Notes) -> Subject:
    """Raises GridError, with a line, if the header is broken."""
    fields = read_fields(notes.text)
    if not fields and path.startswith(places.DOMAINS) and _STRAY_PRIVATE.match(notes.text):
        raise GridError(
            "'private' stands outside a header. Make --- the first line, and put another after the last field.",
            line=1,
        )
    name = "title"
    try:
        domain = Subject(
            path, one_line(as_text(name, fields.get(name, ""))) or notes.title or places.slug_of(path)
        )
        name = "priority"
        domain.priority = read_priority(as_text(name, fields.get(name, "")))
        name = "private"
        domain.is_private = as_boolean(name, fields.get(name, ""))
        for name in HEADER_LISTS:
            domain.own[name] = [one_line(item) for item in as_list(name, fields.get(name, ""))]
    except GridError as error:
        error.line = line_of(notes.text, name)
        raise
    if path == places.INBOX:
        domain.own["keywords"] = []
    else:
        _read_readers(domain, fields)
    signposts = (entry.text for entry in notes.entries if entry.section == records.LINKS)
    domain.own["links"] = wikilink_targets("\n".join(signposts))
    public = (entry for entry in notes.entries if not (entry.marks.is_private or entry.marks.is_unshared))
    rules = [entry.shown().text for entry in public if entry.section == records.RULES]
    domain.own["rule"] = [clip(one_line(rule), _RULE_LENGTH) for rule in rules[:1] if not is_amended(rule)]
    return domain


def _read_readers(domain: Subject, fields: dict[str, Any]) -> None:
    """A header may use these names for something else, as in `places: [Paris]`. That shares nothing."""
    with suppress(GridError):
        domain.is_shared = as_boolean("shared", fields.get("shared", ""))
    with suppress(GridError):
        domain.places = [item for item in as_list("places", fields.get("places", "")) if _PLACE.fullmatch(item)]


def private_keywords_in_broken(home: str, path: str) -> list[str]:
    """Every value of a header that cannot be understood, unless it is plainly not private."""
    slug = places.slug_of(path).replace("-", " ")
    try:
        text = read_text(home, path) or ""
    except GridError:
        return [slug]
    header = "\n".join(_HEADER_LINE.findall(_BODY.split(text, maxsplit=1)[0]))
    if not _SAYS_PRIVATE.search(header):
        return []
    values = _BETWEEN_VALUES.split(_FIELD_NAME.sub("\n", header))
    return [slug, *(value.strip() for value in values if any(map(str.isalpha, value)))]


def read_priority(text: str) -> int:
    if not re.fullmatch(r"(?:[-+]?[0-9]{1,9})?", text):
        raise GridError("'priority' must be a whole number; higher ones load first.")
    return int(text or 0)
