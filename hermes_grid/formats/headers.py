"""What a file says of itself in its name and header, be it a domain, a page, a linked note or a skill."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress
from typing import Any, NamedTuple

from hermes_grid import model, places
from hermes_grid.errors import GridError
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.model import Entry, Subject
from hermes_grid.store.files import read_text
from hermes_grid.text.amended import is_amended
from hermes_grid.text.dates import split_date
from hermes_grid.text.field_values import as_boolean, as_list, as_text, line_of
from hermes_grid.text.front_matter import body_line, find_header, read_fields
from hermes_grid.text.markdown import wikilink_targets
from hermes_grid.text.plain import clip, one_line, preview, without_comments

HEADER_LISTS = ("keywords", "not", "skills", "projects")
_RULE_LENGTH = 120
_PLACE = re.compile(r"repo:.+|[a-z][a-z0-9_-]*:\S+")
_SAYS_PRIVATE = re.compile(r"\bprivate\b(?!\W*(?:false|no|off)\b)", re.IGNORECASE)
_STRAY_PRIVATE = re.compile(
    r"(?:(?!```).*\n){0,15}?private *[:：] *(?:true|yes) *$", re.MULTILINE | re.IGNORECASE
)
_FIELD_NAME = re.compile(r"^\W*\w+ *[:：]|\b(?:true|false|yes|private)\b", re.MULTILINE | re.IGNORECASE)
_BETWEEN_VALUES = re.compile(r"[\n,，、\[\]{}\"'“”]|^ *- ", re.MULTILINE)
_HEADER_LINE = re.compile(r"^(?!#|---).+", re.MULTILINE)
_BODY = re.compile(r"\n---\s*\n(?!\w+ *[:：])|\n## ")

_SLUG = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_LONGEST = 60

_PRIVATE_FIELD = re.compile(r"^\W*private\W*[:：](?!\W*(?:false|no|off|否)\b)", re.IGNORECASE | re.MULTILINE)
_NOT_PRIVATE = ("", "false", "no", "off", "否")

_NAMES, _TAGS = ("aliases", "alias", "name", "title"), ("tags", "tag", "keywords")
_DATES, _DESCRIPTIONS = ("created", "date", "modified"), ("description", "summary")
DESCRIBING_FIELDS = (*_NAMES, *_TAGS, *_DESCRIPTIONS)
_OF_A_PAGE = ("private", *_DATES, *DESCRIBING_FIELDS)

_HAS_TRIGGERS = re.compile(r"^triggers\s*[:：]", re.MULTILINE)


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
    signposts = (entry.text for entry in notes.entries if entry.section == model.LINKS)
    domain.own["links"] = wikilink_targets("\n".join(signposts))
    public = (entry for entry in notes.entries if not (entry.marks.is_private or entry.marks.is_unshared))
    rules = [entry.shown().text for entry in public if entry.section == model.RULES]
    domain.own["rule"] = [clip(one_line(rule), _RULE_LENGTH) for rule in rules[:1] if not is_amended(rule)]
    return domain


def _read_readers(domain: Subject, fields: dict[str, Any]) -> None:
    """A header may use these names for something else, as in `places: [Paris]`. That shares nothing."""
    with suppress(GridError):
        domain.is_shared = as_boolean("shared", fields.get("shared", ""))
    with suppress(GridError):
        domain.places = [item for item in as_list("places", fields.get("places", "")) if _PLACE.fullmatch(item)]


def repositories_in_broken(text: str) -> list[str]:
    """Or a slip in the header would let a repository's rules loose everywhere."""
    return re.findall(r"""(?<=")repo:[^"\n]+|\brepo:[^\s,\]"']+""", _BODY.split(text, maxsplit=1)[0])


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


def is_slug(name: str) -> bool:
    return bool(_SLUG.fullmatch(name)) and name == name.lower()


def slugify(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower()))[:_LONGEST].strip("-")


def is_usable_slug(name: str) -> bool:
    return is_slug(name) and len(name) <= _LONGEST and not _WINDOWS_DEVICE.fullmatch(name)


def require_slug(name: str) -> None:
    if not is_usable_slug(name):
        example = slugify(name) if len(name) <= _LONGEST and is_usable_slug(slugify(name)) else "home-lab"
        raise GridError(
            "'{name}' cannot be a name. Use up to {length} lower-case letters, digits and hyphens, such "
            "as '{example}'.",
            name=preview(name),
            length=_LONGEST,
            example=example,
        )


class Page(NamedTuple):
    subject: Subject
    name: str  # that of its file, unless that says nothing
    aliases: list[str]
    tags: list[str]
    description: str
    date: str
    other_fields: dict[str, Any]


def read_page(path: str, notes: Notes) -> Page:
    """Raises GridError only for a broken header that may say `private`."""
    try:
        fields = read_fields(notes.text)
    except GridError:
        header = find_header(notes.text)
        if _PRIVATE_FIELD.search(notes.text[: header.end] if header.is_closed else notes.text):
            raise
        fields = {}
    stem = path.rpartition("/")[2].rpartition(".")[0]
    day, name = split_date(stem)
    name = "" if name.lower() == "readme" else name.strip(" -_")
    title = " ".join(_texts(fields, "title")) or notes.title
    subject = Subject(
        path, title or name, is_private=str(fields.get("private", "")).lower() not in _NOT_PRIVATE
    )
    subject.own["keywords"] = _texts(fields, "keywords")
    written = split_date(" ".join(_texts(fields, *_DATES)))[0]
    description = " ".join(_texts(fields, *_DESCRIPTIONS))
    tags = _texts(fields, *_TAGS)
    others = {field: value for field, value in fields.items() if value and field not in _OF_A_PAGE}
    return Page(subject, name, _texts(fields, *_NAMES), tags, description, day or written, others)


def _texts(fields: dict[str, Any], *names: str) -> list[str]:
    values = (fields.get(name, "") for name in names)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [one_line(item) for item in items if isinstance(item, str) and item.strip()]


def read_linked_note(path: str, text: str) -> tuple[Page, list[Entry]]:
    lines, body = text.split("\n"), body_line(text)
    notes = Notes("\n".join([*lines[:body], without_comments("\n".join(lines[body:]))]))
    page = read_page(path, notes)
    entries = [entry._replace(section=model.OTHER, date=entry.date or page.date) for entry in notes.entries]
    # Many notes are only a name with properties.
    if summary := page.description or ("" if entries else page.name):
        entries.insert(0, Entry(summary, date=page.date, end=1))
    if holds_credential(text):
        entries = [entry._replace(is_suspect=holds_credential(entry.in_full)) for entry in entries]
    return page, entries


def read_skill(path: str, text: str) -> Subject:
    """Triggers that are not plain words are meant for some other program."""
    try:
        fields = read_fields(text)
    except GridError:
        if _HAS_TRIGGERS.search(text):
            raise
        fields = {}
    name, triggers = fields.get("name"), fields.get("triggers", "")
    if not isinstance(triggers, str):
        triggers = [each for each in triggers if isinstance(each, str)] if isinstance(triggers, list) else []
    skill = Subject(path, one_line(name) if isinstance(name, str) and name else skill_folder(path))
    skill.own["keywords"] = [one_line(trigger) for trigger in as_list("triggers", triggers)]
    return skill


def skill_folder(path: str) -> str:
    return path.split("/")[-2]
