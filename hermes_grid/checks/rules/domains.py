"""Rules that every domain can be reached, and has something to give."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hermes_grid import places
from hermes_grid.checks import example
from hermes_grid.checks.finding import WARNING
from hermes_grid.checks.rule import Problem, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.index import kinds
from hermes_grid.messages import Message
from hermes_grid.model import Subject
from hermes_grid.store.tree import project_path
from hermes_grid.text.fold import fold
from hermes_grid.text.vocabulary import is_everyday_keyword

_USES_SKILL = example.domain("van", "keywords: [van]\nskills: [snap]")
_HAS_PROJECT = example.domain("van", "keywords: [van]\nprojects: [shed]")


@rule(
    "empty-domain",
    WARNING,
    "A domain has nothing to load.",
    fails=example.domain("van", "keywords: [van]", "# Van\n## History\n"),
    passes=example.domain("van", "keywords: [van]", "Grey."),
)
def empty_domain(survey: Survey) -> Iterator[Problem]:
    empty = {file.path for file in survey.view.files(kinds.DOMAIN) if not file.size}
    for domain in _ordinary_domains(survey):
        if domain.path in empty:
            yield Problem(
                domain.path,
                1,
                Message(
                    "The subject has nothing to load. Write what you know in it. Or run: "
                    '{command[remember]} "…" --domain {slug}',
                    slug=domain.slug,
                ),
            )


@rule(
    "no-keywords",
    WARNING,
    "Nothing routes to a domain.",
    fails=example.domain("van", "title: Van"),
    passes=example.write(places.INBOX, "- Tea is at four.\n"),
)
def no_keywords(survey: Survey) -> Iterator[Problem]:
    for domain in _ordinary_domains(survey):
        if not (domain.places or any(fold(keyword).strip() for keyword in domain.all("keywords"))):
            yield Problem(
                domain.path,
                1,
                Message(
                    "It has no keywords, so no message loads it. Add some at its top, or run: hermes-grid "
                    "domain suggest {slug} --apply",
                    slug=domain.slug,
                ),
            )


@rule(
    "shared-keyword",
    WARNING,
    "Two domains have the same keyword.",
    fails=example.domain("van", "keywords: [ｎａｓ]"),
    passes=example.domain("van", "keywords: [NAS + van]"),
)
def shared_keyword(survey: Survey) -> Iterator[Problem]:
    owners: dict[str, Subject] = {}
    for domain, keyword, plain in _keywords(survey):
        owner = owners.setdefault(plain, domain)
        if owner is not domain:
            message = Message(
                '"{keyword}" is also a keyword of {slug}, so both load. Remove one, or narrow it as `a + b`.',
                keyword=keyword,
                slug=owner.slug,
            )
            yield Problem(*_place(survey, domain, "keywords", keyword), message)


@rule(
    "everyday-keyword",
    WARNING,
    "A keyword is so common that it would fire on most messages.",
    fails=example.domain("van", "keywords: [今天]"),
    passes=example.domain("van", "keywords: [今天 + 货车, 猫, AI]"),
)
def everyday_keyword(survey: Survey) -> Iterator[Problem]:
    for domain, keyword, _ in _keywords(survey):
        if is_everyday_keyword(keyword):
            message = Message(
                '"{keyword}" occurs in many unrelated messages. Use a more specific word, or `a + b`.',
                keyword=keyword,
            )
            yield Problem(*_place(survey, domain, "keywords", keyword), message)


@rule(
    "missing-skill",
    WARNING,
    "A domain names a skill that is not installed.",
    fails=_USES_SKILL,
    passes=example.write("skills/ops/snap/SKILL.md", "---\nname: snap\n---\n1. Take it.\n") + _USES_SKILL,
)
def missing_skill(survey: Survey) -> Iterator[Problem]:
    for domain in survey.domains:
        for skill in domain.all("skills"):
            if not survey.view.subject_named(skill, kinds.SKILL):
                message = Message(
                    "The skill {skill} is not installed. Install it, or delete its name here.", skill=skill
                )
                yield Problem(*_place(survey, domain, "skills", skill), message)


@rule(
    "missing-project",
    WARNING,
    "A domain names a project that does not exist.",
    fails=_HAS_PROJECT,
    passes=example.write("projects/shed/README.md", "# Shed\n") + _HAS_PROJECT,
)
def missing_project(survey: Survey) -> Iterator[Problem]:
    for domain in survey.domains:
        for project in domain.all("projects"):
            if not os.path.exists(project_path(survey.tree, project)):
                message = Message(
                    "The project {project} does not exist. Create it with `hermes-grid progress`, or "
                    "correct this.",
                    project=project,
                )
                yield Problem(*_place(survey, domain, "projects", project), message)


def _ordinary_domains(survey: Survey) -> list[Subject]:
    """Without the inbox, which needs neither keywords nor entries, and those that could not be read."""
    return [d for d in survey.domains if d.path != places.INBOX and d.path not in survey.problems]


@shared
def _keywords(survey: Survey) -> list[tuple[Subject, str, str]]:
    """Each domain's keywords, as written and as compared."""
    return [
        (domain, keyword, " ".join(fold(keyword).split()))
        for domain in survey.domains
        for keyword in domain.all("keywords")
    ]


def _place(survey: Survey, domain: Subject, field: str, value: str) -> tuple[str, int]:
    """Where a value is written: in the domain's header, or in a row of the user's."""
    if value in domain.own[field]:
        header = survey.text(domain.path)
        start = max(header.lower().find(f"\n{field}"), 0)
        return domain.path, header.count("\n", 0, max(header.find(value, start), 0)) + 1
    path = places.SOUL if value in survey.own_text(places.SOUL) else places.INDEX
    return path, survey.line_with(path, value)
