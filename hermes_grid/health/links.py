"""Checks that paths, links and wikilinks lead somewhere. Anything inside code is only an example."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator

from hermes_grid.documents import records
from hermes_grid.documents.names import name_keys
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Entry
from hermes_grid.health.finding import Finding
from hermes_grid.health.survey import Survey
from hermes_grid.index import kinds
from hermes_grid.store import places
from hermes_grid.text.markup.inline import prose_and_links
from hermes_grid.text.markup.wikilinks import wikilink_targets

_TREE_PATH = re.compile(r"(?<![A-Za-z0-9_/.~-])((?:knowledge|projects)/[\w./-]+?\.md)(?![A-Za-z0-9])")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|[#/~]|www\.", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"/(?:SLUG|NAME|[xX]+|名称)(?:/|\.md)")


def dangling(survey: Survey) -> Iterator[Finding]:
    known = _page_names(survey)
    for path, entry in _linking_entries(survey):
        prose, links = (
            prose_and_links(entry.text) if "`" in entry.text or "](" in entry.text else (entry.text, [])
        )
        paths = [found for found in _TREE_PATH.findall(prose) if not _PLACEHOLDER.search(found)]
        lost = [found for found in paths if not survey.tree.exists(found) and path != places.INDEX]
        lost += [link for link in links if not _ELSEWHERE.match(link) and not _file_exists(survey, path, link)]
        lost += [f"[[{name}]]" for name in wikilink_targets(prose) if not _is_known(survey, name, known)]
        for target in dict.fromkeys(lost):
            line = entry.line + entry.text.partition(target.strip("[]"))[0].count("\n") * (
                target.strip("[]") in entry.text
            )
            is_route = target in paths and path in (places.SOUL, *survey.hot_files)
            name = survey.quote(path, line, target)
            english, chinese = (
                f"{name} leads nowhere. Correct it or delete it.",
                f"{name} 指向的内容不存在。请改正或删掉。",
            )
            yield survey.finding("dangling-path" if is_route else "dangling-link", path, line, english, chinese)


def _linking_entries(survey: Survey) -> Iterator[tuple[str, Entry]]:
    """Saved articles link to their own sites, and archived or superseded text is past caring."""
    for path in survey.paths:
        if path.startswith((f"{places.KNOWLEDGE}/library/", f"{places.ARCHIVE}/", f"{places.SKILLS}/")):
            continue
        for entry in Notes(survey.own_text(path)).entries:
            may_link = "[" in entry.text or ".md" in entry.text
            if may_link and entry.section != records.SUPERSEDED and not entry.text.startswith(("```", "~~~")):
                yield path, entry


def _page_names(survey: Survey) -> set[str]:
    names = set()
    for path in survey.paths:
        stem = path.removesuffix(".md").removesuffix("/README").removesuffix("/SKILL")
        names |= {
            stem.rpartition("/")[2],
            stem,
            stem.removeprefix(f"{places.KNOWLEDGE}/"),
            path.removesuffix(".md"),
        }
        if not path.startswith(f"{places.DOMAINS}/"):
            names.add(Notes(survey.text(path)[:2000]).title)
    return {key for name in names for key in name_keys(name)}


def _is_known(survey: Survey, name: str, known: set[str]) -> bool:
    is_attachment = bool(re.search(r"\.(?!md$)[A-Za-z]\w{1,3}$", name))
    if is_attachment or not known.isdisjoint(name_keys(name.removesuffix(".md"))):
        return True
    return bool(survey.view.subject_named(name) or survey.view.subject_named(name, kinds.SKILL))


def _file_exists(survey: Survey, holder: str, link: str) -> bool:
    target = re.split("[#?]", link)[0]
    folders = (posixpath.dirname(holder), "", places.DOMAINS)
    return any(os.path.exists(survey.tree.absolute(posixpath.join(folder, target))) for folder in folders)


CHECKS = (dangling,)
