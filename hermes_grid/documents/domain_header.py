"""Write a domain's front matter without disturbing the rest of the file."""

from __future__ import annotations

from collections.abc import Callable

from hermes_grid.errors import GridError
from hermes_grid.text import yaml_edit
from hermes_grid.text.front_matter import find_header, read_fields
from hermes_grid.text.plain import inert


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
