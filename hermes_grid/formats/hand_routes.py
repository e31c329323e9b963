"""Trigger rows and index sections that a user wrote by hand, in SOUL.md or domain-index.md."""

from __future__ import annotations

import posixpath
import re

from hermes_grid import places
from hermes_grid.text.fold import squeeze
from hermes_grid.text.markdown import cells, wikilink_targets

_NAMES = {
    "keywords": ("keywords", "keyword", "triggers", "trigger", "关键词", "关键字", "触发词"),
    "file": ("file", "domainfile", "path", "域文件", "文件", "路径"),
    "name": ("domain", "name", "topic", "域", "域名", "领域", "名称"),
    "skills": ("skills", "skill", "技能", "关联技能"),
    "projects": ("projects", "project", "relatedprojects", "关联项目", "项目"),
    "rule": ("rule", "rules", "规则"),
    "links": ("links", "link", "crossdomain", "related", "跨域", "跨域链接"),
}
_FIELDS = {name: field for field, names in _NAMES.items() for name in names}
_QUOTED = re.compile(r"[「『«]([^「『«」』»]*)[」』»]")
_LABELLED = re.compile(r"(?:[-*+•]\s+)?\**([^:：|*]{1,24})\**[:：]\**(.*)")
_FILE = re.compile(r"[^\s`*|()\[\]<>\"'「」（）→+,，、：]{1,300}\.md\b")
_ARROW = re.compile("→|->|=>")
_NOTHING = ("", "-", "—", "none", "无")
_LONGEST_LINE = 20_000


class HandRoute:
    """What one row or section says about one domain."""

    def __init__(self, line: int, names: list[str], *, is_row: bool = False) -> None:
        self.line = line
        self.names = names  # words that may name the domain, or a skill
        self.is_row = is_row
        self.files: list[str] = []
        self.fields: dict[str, list[str]] = {}

    def take(self, field: str, value: str) -> None:
        if value.strip().lower() in _NOTHING:
            return
        if field == "file":
            self.files += _FILE.findall(value)
        elif field == "name":
            self.names += wikilink_targets(value) or [value.strip(" *`")]
        else:
            self.fields.setdefault(field, []).extend(_values(field, value))

    def take_target(self, text: str) -> None:
        """The action of a trigger row, such as `→ knowledge/domains/nas.md + nas-backup`."""
        self.files += _FILE.findall(text)
        words = re.split(r"[+＋,，、]", _ARROW.sub("+", _FILE.sub("+", text)))
        self.names += [name for word in words if (name := word.strip(" \t\u00a0*`[]()."))]


def read_hand_routes(text: str, *, has_sections: bool) -> list[HandRoute]:
    routes: list[HandRoute] = []
    section = HandRoute(1, [])
    columns: list[str] = []
    in_code = False
    for number, raw in enumerate(text.split("\n"), 1):
        line = raw.strip()
        in_code ^= line.startswith("```")
        if in_code or not line or len(line) > _LONGEST_LINE or line.startswith(("<!--", "```")):
            continue
        row = cells(line) if line.startswith("|") else [cell.strip() for cell in line.split("\t")]
        if len(row) > 1 and not line.strip("|:- \t\u00a0"):
            continue
        known = [
            _FIELDS.get(squeeze(cell), "") if len(cell) < 24 else "" for cell in row[: 1 if columns else None]
        ]
        field = _field_line(line, row) if has_sections else None
        if len(row) == 1:
            columns = []
        if len(row) > 1 and not columns and _is_header(known, has_sections):
            columns = known
        elif route := _trigger_row(number, line, row, columns, is_field=field is not None):
            routes.append(route)
        elif field:
            if not (routes and routes[-1] is section):
                routes.append(section)
            section.take(*field)
        elif len(row) == 1 and _is_title(line):
            section = HandRoute(number, [line.strip("#*- \t\u00a0")])
    return [route for route in routes if route.files or route.fields]


def knowledge_path(written: str) -> str:
    """A path as a user wrote it, made relative to the home. Empty if it is no file of the knowledge folders."""
    path = posixpath.normpath(written.replace("\\", "/"))
    _, found, rest = f"/{path}".rpartition(f"/{places.KNOWLEDGE}/")
    if found and not path.startswith("../../"):
        path = f"{places.KNOWLEDGE}/{rest}"
    elif "/" not in path or path.startswith(("domains/", "../domains/")):
        path = f"{places.DOMAINS}/{path.removeprefix('../').removeprefix('domains/')}"
    is_elsewhere = path.startswith(f"{places.ARCHIVE}/") or path.endswith(("/domain-index.md", "/SKILL.md"))
    return path if path.startswith(f"{places.KNOWLEDGE}/") and not is_elsewhere else ""


def _is_header(known: list[str], has_sections: bool) -> bool:
    # In an index section, `| Keywords | a, b |` is a field and not a header.
    return "keywords" in known and (not has_sections or sum(map(bool, known)) > 1)


def _is_title(line: str) -> bool:
    is_prose = line.endswith((".", "。")) or _LABELLED.match(line) or line.startswith(("- ", "* ", ">"))
    return line.startswith(("#", "---")) or (len(line) < 60 and not is_prose)


def _field_line(line: str, row: list[str]) -> tuple[str, str] | None:
    labelled = _LABELLED.match(line)
    name, value = row[:2] if len(row) > 1 else labelled.groups() if labelled else ("", "")
    field = _FIELDS.get(squeeze(name))
    return (field, value) if field else None


def _trigger_row(
    number: int, line: str, row: list[str], columns: list[str], is_field: bool
) -> HandRoute | None:
    route = HandRoute(number, [], is_row=True)
    if columns:
        for field, value in zip(columns, row, strict=False):
            if field in ("", "file"):
                route.take_target(value)
            else:
                route.take(field, value)
        is_catch_all = squeeze(row[0]) in ("无匹配", "nomatch", "none", "otherwise", "其他")
        return None if is_catch_all else route
    said, *action = row if len(row) > 1 else _ARROW.split(line.lstrip("-*+• "), maxsplit=1)
    target = " + ".join(action)
    is_quoted = bool(action) and said.lstrip("*").startswith(("「", "『", "«"))
    if is_field or not (is_quoted or (len(row) > 1 and "knowledge/domains/" in target)):
        return None
    route.take("keywords", said)
    route.take_target(target)
    return route


def _values(field: str, value: str) -> list[str]:
    if field == "rule":
        return [value.strip()]
    if field == "links" and "[[" in value:
        return wikilink_targets(value)
    if field == "keywords":
        return _keywords(value)
    return [item for part in re.split(r"[,，、;；]| \+ ", value) if (item := part.strip().strip("*`"))]


def _keywords(value: str) -> list[str]:
    quoted = _QUOTED.findall(value)
    # With commas between keywords, a slash belongs to one of them, as in CI/CD.
    separator = r"[,，、;；]" if not quoted and re.search(r"[,，、;；]", value) else r"[/／,，、;；]"
    parts = (part for group in quoted or [value] for part in re.split(separator, group))
    bare = (re.sub(r"[(（][^()（）]*[)）]$", "", " ".join(part.split())).strip().strip("`") for part in parts)
    return [keyword[2:-2] if keyword[:2] == "**" == keyword[-2:] else keyword for keyword in bare if keyword]
