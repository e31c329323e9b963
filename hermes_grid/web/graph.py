"""The files that the page lists, what it calls them, and the graph of how they are joined."""

from __future__ import annotations

import os
from typing import Any

from hermes_grid import places
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.model import Subject
from hermes_grid.store.tree import project_path
from hermes_grid.text.markdown import wikilink_targets
from hermes_grid.text.phrases import Said, keyword_keys
from hermes_grid.text.plain import clip

Json = dict[str, Any]
_LONGEST_TITLE = 200

_MOST_ENTRIES = 40_000  # that are searched for bridges; every domain gets at least a few


def listed_files(view: View) -> list[Json]:
    files = view.files(*kinds.ALL)
    if not view.caller.is_alone:  # a saved page holds what still loads
        files = [file for file in files if file.kind != kinds.ARCHIVED]
    subjects = view.subjects(file for file in files if file.kind in (kinds.DOMAIN, kinds.SKILL))
    return [_described(view, file, subjects.get(file)) for file in files]


def title_of(view: View, path: str) -> str:
    subject = view.subject_at(path)
    return clip(subject.title, _LONGEST_TITLE) if subject else _name_of(view, path)


def paths_used_by(view: View, domain: Subject) -> list[str]:
    """Those of its projects and skills."""
    projects = (
        places.as_shown(view.tree.home, project_path(view.tree, name)) for name in domain.all("projects")
    )
    skills = filter(None, (view.subject_named(name, kinds.SKILL) for name in domain.all("skills")))
    return [path.replace(os.sep, "/") for path in projects] + [skill.path for skill in skills]


def for_others(view: View) -> View:
    """Without what is private, and without the projects and skills that only private domains use."""
    view.refresh_pages()
    used: dict[bool, set[str]] = {True: set(), False: set()}
    for domain in view.domains():
        used[domain.is_private].update(paths_used_by(view, domain))
    own = used[True] - used[False]
    folders = tuple(path.removesuffix("README.md") for path in own if path.endswith("/README.md"))
    return view.without_private(own | {f.path for f in view.files(kinds.PAGE) if f.path.startswith(folders)})


def _described(view: View, file: File, subject: Subject | None) -> Json:
    kind = kinds.HOT if file.kind == kinds.SOUL else "project" if _is_project(file.path) else file.kind
    described = {"path": file.path, "kind": kind, "size": file.size, "private": file.is_private}
    if subject is None:
        return described | {"title": _name_of(view, file.path)}
    return described | {
        "title": clip(subject.title, _LONGEST_TITLE),
        "keywords": subject.all("keywords"),
        "shared": file.is_shared,
    }


def _is_project(path: str) -> bool:
    return path.startswith(f"{places.PROJECTS}/") and path.endswith("/README.md") and path.count("/") == 2


def _name_of(view: View, path: str) -> str:
    if _is_project(path):
        file = view.file_at(path)
        return clip((file and view.title_of(file)) or path.split("/")[1], _LONGEST_TITLE)
    name = path.rpartition("/")[2]
    is_hot = path in (places.SOUL, view.tree.layout.memory_file, view.tree.layout.user_file)
    return name if is_hot else name.removesuffix(".md")


class Bridges:
    """Finds the domains that an entry links to, or whose keywords it says."""

    def __init__(self, view: View, texts: list[str] | None = None) -> None:
        """It is quicker to set up for a few `texts`, if they are all that it will be asked about."""
        self._view = view
        files = view.files(kinds.DOMAIN) if texts is None else _named_in(view, "\n\n".join(texts))
        self._keywords: dict[str, list[tuple[Subject, str]]] = {}
        for domain in view.subjects(files).values():
            for keyword in domain.all("keywords"):
                for key in keyword_keys(keyword):
                    self._keywords.setdefault(key, []).append((domain, keyword))

    def paths_from(self, holder: str, text: str) -> list[str]:
        message = Said(text)
        candidates = (pair for key in message.keys() & self._keywords.keys() for pair in self._keywords[key])
        said = {domain.path for domain, keyword in candidates if message.says(keyword, domain.all("not"))}
        linked = filter(None, map(self._view.subject_named, wikilink_targets(text)))
        return sorted((said | {domain.path for domain in linked}) - {holder})


def _named_in(view: View, text: str) -> list[File]:
    return [file for file, _ in view.triggers(Said(text).keys()) if file.kind == kinds.DOMAIN]


def graph(view: View) -> Json:
    domains, bridges = view.domains(), Bridges(view)
    edges: dict[tuple[str, str], str] = {}
    for domain in domains:
        entries = view.entries_of(domain.path)[: max(_MOST_ENTRIES // len(domains), 5)]
        linked = filter(None, map(view.subject_named, domain.all("links")))
        ends = {path: "bridge" for entry in entries for path in bridges.paths_from(domain.path, entry.text)}
        ends |= {other.path: "link" for other in linked} | dict.fromkeys(paths_used_by(view, domain), "uses")
        for path, kind in ends.items():
            pair = min(domain.path, path), max(domain.path, path)
            edges[pair] = edges.get(pair, kind) if kind == "bridge" else kind
    used = {path for pair in edges for path in pair}
    nodes = [
        file
        for file in listed_files(view)
        if file["kind"] in (kinds.DOMAIN, "project") or (file["kind"] == kinds.SKILL and file["path"] in used)
    ]
    numbers = {node["path"]: number for number, node in enumerate(nodes)}
    drawn = ((a, b, kind) for (a, b), kind in edges.items() if a != b and a in numbers and b in numbers)
    return {"nodes": nodes, "edges": [[numbers[a], numbers[b], kind] for a, b, kind in drawn]}
