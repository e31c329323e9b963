"""Rules that paths, links and wikilinks lead somewhere. Anything inside code is only an example."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from hermes_grid import model, places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ERROR, WARNING
from hermes_grid.checks.rule import IN_OTHERS_NOTES, Problem, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.formats.hand_routes import knowledge_path
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.style import is_example_link, is_placeholder_path
from hermes_grid.index import kinds
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.text.fold import name_keys
from hermes_grid.text.markdown import wikilink_targets
from hermes_grid.text.prose import prose_and_links

_TREE_PATH = re.compile(r"(?<![A-Za-z0-9_/.~-])((?:knowledge|projects)/[\w./-]+?\.md)(?![A-Za-z0-9])")
_LONG_FOLDERS = re.compile(r"^(?=.{61})[^\[].*/(?=.)")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|[#/~]|www\.", re.IGNORECASE)
# Mathematics, and a regular expression's [[:space:]]. In "$5 or $6", the signs are money.
_NOTATION = re.compile(r"(?s:\$\$.*?\$\$)|\$[^\s$](?:[^$\n]*[^\s$])?\$(?!\d)|\[:[a-z]+:\]")


class _Lost(NamedTuple):
    path: str
    line: int
    target: str
    is_route: bool  # the agent is sent there from a hot file


@rule(
    "dangling-path",
    ERROR,
    "A path or pointer in SOUL.md, the index or a hot file leads nowhere.",
    fails=example.append(places.SOUL, "| 「van」 | → knowledge/domains/van.md |\n"),
    passes=example.append(places.SOUL, "| 「RAID」 | → knowledge/domains/nas.md |\n"),
)
def dangling_path(survey: Survey) -> Iterator[Problem]:
    problems = list(_loose_rows(survey))
    problems += [_leads_nowhere(survey, lost) for lost in _lost_targets(survey) if lost.is_route]
    seen = set()  # a bad row in SOUL.md is found both as a row and as a path
    for problem in problems:
        if (problem.path, problem.line) not in seen:
            seen.add((problem.path, problem.line))
            yield problem


@rule(
    "dangling-link",
    WARNING,
    "A markdown link, wikilink or path in a note leads nowhere.",
    fails=example.notes("See [[van]]."),
    passes=example.notes("See [[memory-grid|the grid]], and write links as `[[van]]`."),
    guesses=IN_OTHERS_NOTES,
)
def dangling_link(survey: Survey) -> Iterator[Problem]:
    for lost in _lost_targets(survey):
        if not lost.is_route:
            yield _leads_nowhere(survey, lost)


def _leads_nowhere(survey: Survey, lost: _Lost) -> Problem:
    # Of a long path, the end says most.
    name = survey.quote(lost.path, lost.line, _LONG_FOLDERS.sub("…/", lost.target))
    return Problem(lost.path, lost.line, Message('"{name}" leads nowhere. Correct it or delete it.', name=name))


def _loose_rows(survey: Survey) -> Iterator[Problem]:
    """Hand-written routes to no domain."""
    for path, route in survey.view.loose_routes():
        is_domain_row = route.files or (route.is_row and "keywords" in route.fields)
        if not is_domain_row:
            continue
        missing = [written for written in route.files if not _is_in_knowledge(survey, written)]
        if not missing and any(survey.view.subject_named(name, kinds.SKILL) for name in route.names):
            continue
        target = (missing or route.files or route.names or [""])[0]
        line = route.line if route.is_row else survey.line_with(path, target)
        name = survey.quote(path, line, target)
        yield Problem(
            path,
            line,
            Message(
                '"{name}" leads to no subject under knowledge/, so it loads nothing. Correct or delete it.',
                name=name,
            ),
        )


def _is_in_knowledge(survey: Survey, written: str) -> bool:
    path = knowledge_path(written)
    return bool(path and survey.tree.exists(path))


@shared
def _lost_targets(survey: Survey) -> list[_Lost]:
    known = _page_names(survey)
    lost = []
    for path, entry in _linking_entries(survey):
        text = _NOTATION.sub(lambda found: found[0] if "`" in found[0] else " ", entry.text)
        prose, links = prose_and_links(text) if "`" in text or "](" in text else (text, [])
        links = [link for link in links if f"]]({link})" not in text]  # a wikilink, and then a remark
        paths = [found for found in _TREE_PATH.findall(prose) if not is_placeholder_path(found)]
        targets = [found for found in paths if not _is_above(survey, path, found) and path != places.INDEX]
        targets += [
            link for link in links if not (_ELSEWHERE.match(link) or _leads_on(survey, path, link, known))
        ]
        targets += [
            f"[[{name}]]" for name in wikilink_targets(prose) if not _is_known(survey, path, name, known)
        ]
        lines = list(enumerate(map(unquote, entry.text.split("\n")), entry.line))
        for target in dict.fromkeys(targets):
            if not is_example_link(target):
                line = next((number for number, text in lines if target.strip("[]") in text), entry.line)
                is_route = target in paths and path in (places.SOUL, *survey.hot_files)
                lost.append(_Lost(path, line, target, is_route))
    return lost


def _linking_entries(survey: Survey) -> Iterator[tuple[str, Entry]]:
    """Saved articles link to their own sites, and archived or superseded text is past caring."""
    for path in survey.paths:
        if path.startswith((f"{places.KNOWLEDGE}/library/", f"{places.ARCHIVE}/", f"{places.SKILLS}/")):
            continue
        for entry in Notes(survey.own_text(path)).entries:
            may_link = "[" in entry.text or ".md" in entry.text
            if may_link and entry.section != model.SUPERSEDED and not entry.text.startswith(("```", "~~~")):
                yield path, entry


def _page_names(survey: Survey) -> set[str]:
    names = set()
    others = survey.view.for_owner().files(kinds.LINKED, kinds.DOMAIN, kinds.PAGE)  # a link to them is sound
    for path in dict.fromkeys([*survey.paths, *(file.path for file in others)]):
        stem = path.removesuffix(".md").removesuffix("/README").removesuffix("/SKILL")
        names |= {*_endings(stem), *_endings(path.removesuffix(".md"))}
        if not path.startswith(f"{places.DOMAINS}/") and not places.is_linked(path):
            names.add(Notes(survey.text(path)[:2000]).title)
    return {key for name in names for key in name_keys(name)}


@shared
def _topics(survey: Survey) -> set[str]:
    """An imported file's name has become a heading or a cue, and the notes that came with it link to that."""
    entries = (entry for _, entry in survey.view.all_entries(kinds.DOMAIN))
    names = {name for entry in entries for name in (*entry.headings, *entry.marks.cues)}
    return {key for name in names for key in name_keys(name)}


def _endings(path: str) -> list[str]:
    """Obsidian finds a note by its name, or by any end of its path."""
    parts = path.split("/")
    return ["/".join(parts[at:]) for at in range(len(parts))]


def _is_known(survey: Survey, holder: str, name: str, known: set[str]) -> bool:
    # Obsidian stops at the top of its vault, and then goes by the end of the path.
    name = posixpath.normpath(name).replace("../", "").lstrip("/")
    is_attachment = bool(re.search(r"\.(?!md$)(?:[A-Za-z]\w{1,3}|[a-z]{1,10})$", name))
    keys = name_keys(name.removesuffix(".md"))
    if is_attachment or not known.isdisjoint(keys):
        return True
    if holder.startswith(places.DOMAINS) and not _topics(survey).isdisjoint(keys):
        return True
    view = survey.view.for_owner()
    return bool(view.subject_named(name) or view.subject_named(name, kinds.SKILL))


def _leads_on(survey: Survey, holder: str, link: str, known: set[str]) -> bool:
    """A markdown link may start from its note, from any folder above it, or name a note as a wikilink does."""
    return any(
        not known.isdisjoint(name_keys(target.removesuffix(".md"))[:1])
        or _is_above(survey, holder, target)
        or os.path.exists(survey.tree.absolute(posixpath.join(places.DOMAINS, target)))
        for target in {link.partition("#")[0], re.split("[#?]", link)[0]}  # a ? may be part of the name
    )


def _is_above(survey: Survey, holder: str, target: str) -> bool:
    """Whether the path leads somewhere from the note's folder, or from one above it."""
    above = holder.split("/")[:-1]
    folders = ("/".join(above[:depth]) for depth in range(len(above) + 1))
    return any(os.path.exists(survey.tree.absolute(posixpath.join(folder, target))) for folder in folders)
