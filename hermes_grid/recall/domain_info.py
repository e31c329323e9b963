"""Find and describe the domains."""

from __future__ import annotations

import difflib
from dataclasses import dataclass

from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Subject
from hermes_grid.store.files import read_text
from hermes_grid.store.tree import project_path
from hermes_grid.text.plain import preview


@dataclass(frozen=True)
class DomainInfo:
    slug: str
    title: str
    path: str
    keywords: list[str]
    exceptions: list[str]
    skills: list[str]
    projects: list[str]
    links: list[str]
    priority: int
    private: bool
    shared: bool
    places: list[str]
    entries: int


def choose_domain(view: View, name: str) -> Subject:
    if domain := view.subject_named(name):
        return domain
    advice = Message("See `{command[domain list]}`, or add it with `domain add`.")
    if close := difflib.get_close_matches(name[:100], [domain.slug for domain in view.domains()], n=1):
        advice = Message("Did you mean '{slug}'?", slug=close[0])
    raise GridError("there is no subject '{name}'. {advice}", name=preview(name), advice=advice)


def list_domains(view: View) -> list[DomainInfo]:
    return [_info(view, domain, file.size) for file, domain in view.subjects(view.files(kinds.DOMAIN)).items()]


def describe_domain(view: View, name: str) -> DomainInfo:
    domain = choose_domain(view, name)
    if problem := view.problems().get(domain.path):
        raise problem.at(view.tree.absolute(domain.path))
    return _info(view, domain, len(view.entries_of(domain.path)))


def _info(view: View, domain: Subject, entries: int) -> DomainInfo:
    return DomainInfo(
        slug=domain.slug,
        title=domain.title,
        path=view.tree.absolute(domain.path),
        keywords=domain.all("keywords"),
        exceptions=domain.all("not"),
        skills=domain.all("skills"),
        projects=[project_path(view.tree, project) for project in domain.all("projects")],
        links=domain.all("links"),
        priority=domain.priority,
        private=domain.is_private,
        shared=domain.is_shared,
        places=domain.places,
        entries=entries,
    )


def domain_text(view: View, name: str) -> str:
    return read_text(view.tree.home, choose_domain(view, name).path) or ""
