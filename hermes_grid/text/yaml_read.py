"""Read YAML as text: `no`, `1.10` and `007` stay what was typed."""

from __future__ import annotations

import json
import re
from typing import Any

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from hermes_grid.errors import GridError
from hermes_grid.text.field_values import Quoted

MAX_BYTES = 256 * 1024
_MAX_DEPTH = 30
_FastLoader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SIMPLE_FIELD = re.compile(r"([\w-]+)(?:：|:(?!//))\s*(.*?)\s*")


class _TextLoader(_FastLoader):  # type: ignore[misc]
    def construct_scalar(self, node: yaml.ScalarNode) -> str:
        return Quoted(node.value) if node.style in ("'", '"') else str(node.value)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            name = str(key.value).lower()
            if name in seen:
                raise yaml.MarkedYAMLError(problem=f"'{name}' appears twice", problem_mark=key.start_mark)
            seen.add(name)
        return super().construct_mapping(node, deep)


def load_mapping(text: str, *, is_hosts: bool = False) -> dict[str, Any]:
    """The top-level fields, with lower-case names. A host's file may have the aliases and repeats it allows."""
    if len(text.encode()) > MAX_BYTES:
        raise GridError("the YAML is over the limit of 256 KB. Shorten it.", line=1)
    try:
        fields = _load(mended(text), is_hosts)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a control character")
        raise GridError(
            "the YAML is broken ({problem}). Check the brackets, quotes and indentation here.",
            problem=problem,
            line=min(mark.line, text.count("\n")) + 1 if mark else 1,
        ) from None
    if fields and not isinstance(fields, dict):
        raise GridError("expected lines of the form 'name: value'.", line=1)
    return {name.lower(): value for name, value in (fields or {}).items()}


def mended(text: str) -> str:
    """The text with common slips put right, line for line."""
    return "\n".join(map(_mend_line, text.split("\n")))


def _load(text: str, is_hosts: bool) -> Any:
    # Aliases can blow up memory and deep nesting the C stack, so look before building anything.
    if "*" in text or len(text) > 1000 or text.count("[") > _MAX_DEPTH:
        depth = 0
        event: Any
        for event in yaml.parse(text, _FastLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH or (isinstance(event, yaml.AliasEvent) and not is_hosts):
                problem = "it is nested too deeply" if depth > _MAX_DEPTH else "aliases with * are not allowed"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=event.start_mark)
    try:
        return yaml.load(text, _FastLoader if is_hosts else _TextLoader)
    except RecursionError:
        raise yaml.MarkedYAMLError(problem="it is nested too deeply") from None


def _mend_line(line: str) -> str:
    content = line.lstrip(" \t\u00a0\u3000")
    indent = line[: len(line) - len(content)].replace("\t", "  ").replace("\u3000", "  ").replace("\u00a0", " ")
    if content[:2] in ("-\t", "-\u00a0", "-\u3000"):
        content = "- " + content[2:]
    field = None if indent or len(line) > 2000 else _SIMPLE_FIELD.fullmatch(content)
    if not field:
        return indent + content
    name, value = field.groups()
    if value.startswith("【") and value.endswith("】") and name.lower() != "title":
        value = f"[{value[1:-1]}]"
    if value.startswith("["):
        value = value.replace(",\t", ", ").replace(",\u00a0", ", ")
    bare = value.split(" #")[0]
    if bare[:1] not in "[{'\"|>&*#!" and (": " in bare or bare.endswith(":") or bare[0] in "@`%"):
        value = json.dumps(bare, ensure_ascii=False) + value[len(bare) :]
    is_well_formed = line[len(name) :].startswith(": ") and line[len(name) + 1 :].strip(" ") == value
    return line if is_well_formed else f"{name}: {value}".rstrip()


class _TextHandler(YAMLHandler):
    """Also accepts YAML's closing dots, keeps blank lines out of a fence, and reads every value as text."""

    FM_BOUNDARY = re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*(?:\n|\Z)", re.MULTILINE)

    def load(self, fm: str, **kwargs: object) -> dict[str, Any]:
        return load_mapping(fm)


HANDLER = _TextHandler()


def fields_of(header: str) -> dict[str, Any]:
    return frontmatter.parse(header, handler=HANDLER)[0]
