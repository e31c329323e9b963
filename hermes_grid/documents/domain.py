"""A domain file: its front matter, and how to edit that without disturbing the rest."""

from __future__ import annotations

import re
from collections.abc import Callable

from hermes_grid.documents import records
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.store import layout
from hermes_grid.text import yaml_edit
from hermes_grid.text.front_matter import find_header, read_fields
from hermes_grid.text.plain import clip, inert, one_line
from hermes_grid.text.wikilinks import wikilink_targets
from hermes_grid.text.yaml_read import as_boolean, as_list, as_text, line_of

HEADER_LISTS = ("keywords", "not", "skills", "projects")
_RULE_LENGTH = 120


def read_domain(path: str, notes: Notes) -> Subject:
    """Raises GridError, with a line, if the header is broken."""
    fields = read_fields(notes.text)
    name = "title"
    try:
        domain = Subject(
            path, one_line(as_text(name, fields.get(name, ""))) or notes.title or layout.slug_of(path)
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
    if path == layout.INBOX:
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


def new_domain_text(title: str) -> str:
    return f"---\ntitle: {yaml_edit.scalar(title)}\n---\n# {inert(title)}\n"


def with_field(text: str, name: str, yaml_value: str) -> str:
    return _edit_header(text, lambda header: yaml_edit.set_value(header, name, yaml_value))


def with_item(text: str, name: str, item: str) -> str:
    return _edit_header(text, lambda header: yaml_edit.add_item(header, [name], item))


def without_item(text: str, name: str, item: str) -> str:
    return _edit_header(text, lambda header: yaml_edit.remove_item(header, [name], item))


def _edit_header(text: str, edit: Callable[[str], str]) -> str:
    before = read_fields(text)
    header = find_header(text)
    if not header.body:
        return f"---\n{edit('')}---\n{text}"
    try:
        edited = text[: header.start] + edit(text[header.start : header.end]) + text[header.end :]
        after = read_fields(edited)
        is_sound = sum(before.get(name) != after.get(name) for name in before.keys() | after.keys()) <= 1
    except Exception:  # whatever odd YAML caused it, the answer is to leave the file alone
        is_sound = False
    if not is_sound:
        raise GridError(
            "this header cannot be edited safely, or would pass 256 KB. Make the change in an editor.",
            "这个文件头无法安全修改，或者会超过 256 KB。请用编辑器手工修改。",
        )
    return edited
