"""A SKILL.md file. The host owns it; we read only its name and triggers."""

from __future__ import annotations

from hermes_grid.documents.records import Subject
from hermes_grid.text.markup.front_matter import read_fields
from hermes_grid.text.markup.yaml_read import as_list
from hermes_grid.text.plain import one_line


def read_skill(path: str, text: str) -> Subject:
    fields = read_fields(text)
    name = fields.get("name")
    skill = Subject(path, one_line(name) if isinstance(name, str) and name else skill_folder(path))
    skill.own["keywords"] = [one_line(trigger) for trigger in as_list("triggers", fields.get("triggers", ""))]
    return skill


def skill_folder(path: str) -> str:
    return path.split("/")[-2]
