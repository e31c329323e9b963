"""Describe the domains."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.actions.choose import choose_domain
from hermes_grid.documents.records import Subject
from hermes_grid.index.queries import Index
from hermes_grid.recall.domain_text import project_path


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
    entries: int


def list_domains(index: Index) -> list[DomainInfo]:
    domains = index.domains()
    files = index.files(domains)
    return [_info(index, domain, files[number].size) for number, domain in domains.items() if number in files]


def describe_domain(index: Index, name: str) -> DomainInfo:
    file, domain = choose_domain(index, name)
    if problem := index.problems().get(domain.path):
        raise problem.at(index.tree.absolute(domain.path))
    return _info(index, domain, index.files([file])[file].size)


def _info(index: Index, domain: Subject, entries: int) -> DomainInfo:
    return DomainInfo(
        slug=domain.slug,
        title=domain.title,
        path=index.tree.absolute(domain.path),
        keywords=domain.all("keywords"),
        exceptions=domain.all("not"),
        skills=domain.all("skills"),
        projects=[project_path(index.tree, project) for project in domain.all("projects")],
        links=domain.all("links"),
        priority=domain.priority,
        private=domain.is_private,
        entries=entries,
    )
