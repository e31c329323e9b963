"""Read a domain file's front matter."""

from __future__ import annotations

import re

from hermes_grid.documents import records
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.store import places
from hermes_grid.text.markup.front_matter import read_fields
from hermes_grid.text.markup.wikilinks import wikilink_targets
from hermes_grid.text.markup.yaml_read import as_boolean, as_list, as_text, line_of
from hermes_grid.text.plain import clip, one_line

HEADER_LISTS = ("keywords", "not", "skills", "projects")
_RULE_LENGTH = 120


def read_domain(path: str, notes: Notes) -> Subject:
    """Raises GridError, with a line, if the header is broken."""
    fields = read_fields(notes.text)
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
    signposts = (entry.text for entry in notes.entries if entry.section == records.LINKS)
    domain.own["links"] = wikilink_targets("\n".join(signposts))
    rules = [entry.text for entry in notes.entries if entry.section == records.RULES]
    domain.own["rule"] = [clip(one_line(rule), _RULE_LENGTH) for rule in rules[:1]]
    return domain


def read_priority(text: str) -> int:
    if not re.fullmatch(r"(?:[-+]?[0-9]{1,9})?", text):
        raise GridError(
            "'priority' must be a whole number; higher ones load first.", "“priority”应是整数，数字大的先加载。"
        )
    return int(text or 0)
