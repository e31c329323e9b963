"""The files that the page lists, and what it calls them."""

from __future__ import annotations

import os
from typing import Any

from hermes_grid.documents.records import Subject
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.store import places
from hermes_grid.store.projects import project_path
from hermes_grid.text.plain import clip

Json = dict[str, Any]
_LONGEST_TITLE = 200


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
    return described | {"title": clip(subject.title, _LONGEST_TITLE), "keywords": subject.all("keywords")}


def _is_project(path: str) -> bool:
    return path.startswith(f"{places.PROJECTS}/") and path.endswith("/README.md") and path.count("/") == 2


def _name_of(view: View, path: str) -> str:
    if _is_project(path):
        file = view.file_at(path)
        return clip((file and view.title_of(file)) or path.split("/")[1], _LONGEST_TITLE)
    name = path.rpartition("/")[2]
    is_hot = path in (places.SOUL, view.tree.layout.memory_file, view.tree.layout.user_file)
    return name if is_hot else name.removesuffix(".md")
