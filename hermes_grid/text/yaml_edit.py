"""Change one YAML value in place. The parser only finds offsets, so comments and order survive."""

from __future__ import annotations

import re
from collections.abc import Callable

import yaml

from hermes_grid.text.diff import align
from hermes_grid.text.field_values import as_list, split_item
from hermes_grid.text.yaml_read import mended

_Field = tuple[yaml.Node, yaml.Node]


def scalar(text: str) -> str:
    """The text as a one-line YAML value that any parser reads back unchanged."""
    if re.fullmatch(r"\w[\w./+-]*(?: [\w./+-]+)*", text) and _reads_back(text):
        return text
    escaped = (c if c.isprintable() and c not in '"\\' else _escape(c) for c in text)
    return '"' + "".join(escaped) + '"'


def flow_list(items: list[str]) -> str:
    return "[" + ", ".join(map(scalar, items)) + "]"


def set_value(text: str, name: str, value: str) -> str:
    """Set a top-level field to `value`, which is already YAML."""
    return _edit(text, lambda source: _put(source, [name], value))


def add_item(text: str, path: list[str], item: str) -> str:
    return _edit(text, lambda source: _add(source, path, item))


def remove_item(text: str, path: list[str], item: str) -> str:
    """Every copy of it."""
    while (shorter := _edit(text, lambda source: _remove(source, path, item))) != text:
        text = shorter
    return text


def _edit(text: str, change: Callable[[str], str]) -> str:
    """Edit the mended text, then give the lines that did not change their original spelling."""
    source = mended(text)
    originals, edited = text.split("\n"), change(source).split("\n")
    for old, new in align(source.split("\n"), edited).items():
        edited[new] = originals[old]
    return "\n".join(edited)


def _find(text: str, path: list[str]) -> list[_Field]:
    """The fields along the path, as far as they exist."""
    node, found = yaml.compose(text, yaml.BaseLoader), []
    for name in path:
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        field = next((pair for pair in pairs if str(pair[0].value).lower() == name), None)
        if field is None:
            break
        found.append(field)
        node = field[1]
    return found


def _put(text: str, path: list[str], value: str) -> str:
    found = _find(text, path)
    missing = path[len(found) :]
    parent = found[-1][1] if found else yaml.compose(text, yaml.BaseLoader)
    if missing and isinstance(parent, yaml.MappingNode) and parent.flow_style and parent.value:
        at = parent.start_mark.index + 1
        return f"{text[:at]}{': {'.join(missing)}: {value}{'}' * (len(missing) - 1)}, {text[at:]}"
    if not found:
        lines = text if text.endswith("\n") or not text else text + "\n"
        return lines + _nested(missing, value, 0) + "\n"
    key, node = found[-1]
    if missing and isinstance(node, yaml.MappingNode) and node.value:
        first = node.value[0][0].start_mark
        at = first.index - first.column
        return f"{text[:at]}{_nested(missing, value, first.column)}\n{text[at:]}"
    colon = text.index(":", key.end_mark.index) + 1
    end = max(colon, len(text[: node.end_mark.index].rstrip()))
    if not missing:
        return f"{text[:colon]} {value}{text[end:]}"
    line_end = _line_end(text, end)
    nested = _nested(missing, value, key.start_mark.column + 2)
    return f"{text[:colon]}{text[end:line_end]}\n{nested}{text[line_end:]}"


def _add(text: str, path: list[str], item: str) -> str:
    found = _find(text, path)
    node = found[-1][1] if len(found) == len(path) else None
    if not (isinstance(node, yaml.SequenceNode) and node.value):
        return _put(text, path, flow_list([*_scalar_items(node), item]))
    end = len(text[: node.value[-1].end_mark.index].rstrip())
    if node.flow_style:
        return f"{text[:end]}, {scalar(item)}{text[end:]}"
    at = _line_end(text, end)
    return f"{text[:at]}\n{' ' * node.start_mark.column}- {scalar(item)}{text[at:]}"


def _remove(text: str, path: list[str], item: str) -> str:
    node = _find(text, path)[-1][1]
    if not isinstance(node, yaml.SequenceNode):
        items = _scalar_items(node)
        return (
            _put(text, path, flow_list([other for other in items if other != item])) if item in items else text
        )
    for number, child in enumerate(node.value):
        parts = [part.strip() for part in split_item(child.value, bool(child.style))]
        if item not in parts:
            continue
        start, end = child.start_mark.index, len(text[: child.end_mark.index].rstrip())
        rest = [part for part in parts if part and part != item]
        if rest:
            separator = ", " if node.flow_style else f"\n{' ' * node.start_mark.column}- "
            return text[:start] + separator.join(map(scalar, rest)) + text[end:]
        if node.flow_style:
            return _cut_flow_item(text, start, end, is_last=number == len(node.value) - 1)
        line_start, line_end = text.rfind("\n", 0, start), _line_end(text, end)
        comment = text[end:line_end].strip()
        kept = f"\n{' ' * node.start_mark.column}{comment}" if comment else ""
        return text[:line_start] + kept + text[line_end:]
    return text


def _cut_flow_item(text: str, start: int, end: int, is_last: bool) -> str:
    comma_after = re.compile(r"\s*, *").match(text, end)
    if comma_after:
        return text[:start] + text[comma_after.end() :]
    before = text[:start].rstrip(" ").removesuffix(",") if is_last else text[:start]
    return before + text[end:]


def _scalar_items(node: yaml.Node | None) -> list[str]:
    is_text = isinstance(node, yaml.ScalarNode) and node.value != "null"
    return as_list("", node.value) if node and is_text else []


def _nested(path: list[str], value: str, indent: int) -> str:
    return "\n".join(f"{' ' * (indent + 2 * depth)}{name}:" for depth, name in enumerate(path)) + f" {value}"


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _reads_back(text: str) -> bool:
    try:
        return bool(yaml.safe_load(text) == text)
    except (yaml.YAMLError, ValueError):
        return False


def _escape(character: str) -> str:
    return "\\" + character if character in '"\\' else f"\\U{ord(character):08x}"
