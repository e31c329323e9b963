"""A SKILL.md file. The host owns it; we read only its name and triggers."""

from __future__ import annotations

import re

from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.text.markup.field_values import as_list
from hermes_grid.text.markup.front_matter import read_fields
from hermes_grid.text.plain import one_line

_HAS_TRIGGERS = re.compile(r"^triggers\s*[:：]", re.MULTILINE)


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
