"""Write a domain's front matter without disturbing the rest of the file."""

from __future__ import annotations

from collections.abc import Callable

from hermes_grid.errors import GridError
from hermes_grid.text import yaml_edit
from hermes_grid.text.field_values import as_list
from hermes_grid.text.front_matter import find_header, read_fields
from hermes_grid.text.plain import inert, one_line
from hermes_grid.text.yaml_read import load_mapping


def new_domain_text(title: str) -> str:
    return f"---\ntitle: {yaml_edit.scalar(title)}\n---\n# {inert(title)}\n"


def with_field(text: str, name: str, yaml_value: str) -> str:
    wanted = load_mapping(f"{name}: {yaml_value}")[name]
    return _edit_header(
        text, name, lambda header: yaml_edit.set_value(header, name, yaml_value), lambda new: new == wanted
    )


def with_item(text: str, name: str, item: str) -> str:
    wanted = _items(read_fields(text).get(name, "")) | {item}
    return _edit_header(
        text, name, lambda header: yaml_edit.add_item(header, [name], item), lambda new: _items(new) == wanted
    )


def without_item(text: str, name: str, item: str) -> str:
    wanted = _items(read_fields(text).get(name, "")) - {item}
    return _edit_header(
        text,
        name,
        lambda header: yaml_edit.remove_item(header, [name], item),
        lambda new: _items(new) == wanted,
    )


def _items(value: object) -> set[str]:
    return set(map(one_line, as_list("", value)))


def _edit_header(text: str, name: str, edit: Callable[[str], str], is_wanted: Callable[[object], bool]) -> str:
    """The result is read back: it must have the wanted value, and every other field as it was."""
    before, header = read_fields(text), find_header(text)
    try:
        if header.body:
            edited = text[: header.start] + edit(text[header.start : header.end]) + text[header.end :]
        else:
            edited = f"---\n{edit('')}---\n{text}"
        after = read_fields(edited)
        is_sound = is_wanted(after.get(name, "")) and before | {name: ""} == after | {name: ""}
    except Exception:  # whatever odd YAML caused it, the answer is to leave the file alone
        is_sound = False
    if not is_sound:
        raise GridError(
            "this header cannot be edited safely, or would pass 256 KB. Make the change in an editor."
        )
    return edited
