"""Checks that every domain can be reached, and has something to give."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hermes_grid.actions.domains.sync import current_domains, index_text, soul_text
from hermes_grid.documents.generated import BLOCKS, GeneratedBlock
from hermes_grid.documents.hand_routes import knowledge_path
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.health.finding import Finding
from hermes_grid.health.hot_files import is_reset_soul
from hermes_grid.health.survey import Survey
from hermes_grid.index import kinds
from hermes_grid.store import places
from hermes_grid.store.projects import project_path
from hermes_grid.text.words.fold import fold, is_han
from hermes_grid.text.words.vocabulary import TOO_COMMON


def hand_written_rows(survey: Survey) -> Iterator[Finding]:
    for path, route in survey.view.loose_routes():
        missing = [
            written for written in route.files if not survey.tree.exists(knowledge_path(written) or "\n")
        ]
        is_domain_row = route.files or (route.is_row and "keywords" in route.fields)
        if not is_domain_row:
            continue
        if not missing and any(survey.view.subject_named(name, kinds.SKILL) for name in route.names):
            continue
        target = (missing or route.files or route.names or [""])[0]
        line = route.line if route.is_row else survey.line_with(path, target)
        name = survey.quote(path, line, target)
        yield survey.finding(
            "dangling-path",
            path,
            line,
            f'"{name}" leads to no domain under knowledge/, so this loads nothing. Correct it or delete it.',
            f"「{name}」对应不到 knowledge/ 下的任何域，所以这一处什么也加载不了。请改正或删掉。",
        )


def domain_basics(survey: Survey) -> Iterator[Finding]:
    for file, domain in survey.view.subjects(survey.view.files(kinds.DOMAIN)).items():
        if domain.path in survey.problems or domain.path == places.INBOX:
            continue
        if not file.size:
            command = f'hermes-grid remember "…" --domain {domain.slug}'
            english = f"The domain has nothing to load. Write what you know in it, or run: {command}"
            yield survey.finding(
                "empty-domain", domain.path, 1, english, f"这个域没有内容可加载。请写入内容，或运行：{command}"
            )
        if not any(fold(keyword).strip() for keyword in domain.all("keywords")):
            command = f"hermes-grid domain suggest {domain.slug} --apply"
            english = f"It has no keywords, so no message loads it. Add some at its top, or run: {command}"
            yield survey.finding(
                "no-keywords",
                domain.path,
                1,
                english,
                f"它没有关键词，任何消息都加载不到它。请在文件开头加上，或运行：{command}",
            )


def keywords(survey: Survey) -> Iterator[Finding]:
    owners: dict[str, Subject] = {}
    for domain in survey.domains:
        for keyword in domain.all("keywords"):
            plain = " ".join(fold(keyword).split())
            owner = owners.setdefault(plain, domain)
            if owner is not domain:
                yield survey.finding(
                    "shared-keyword",
                    *_place(survey, domain, "keywords", keyword),
                    f'"{keyword}" is also a keyword of {owner.slug}, '
                    "so both load. Remove one, or narrow it as `a + b`.",
                    f"「{keyword}」也是 {owner.slug} 的关键词，两个域会一起加载。"
                    "请删掉一个，或写成 `甲 + 乙` 来限定。",
                )
            if plain in TOO_COMMON or (len(plain) == 1 and plain.isalnum() and not is_han(plain)):
                yield survey.finding(
                    "everyday-keyword",
                    *_place(survey, domain, "keywords", keyword),
                    f'"{keyword}" occurs in many unrelated messages. Use a more specific word, or `a + b`.',
                    f"「{keyword}」在很多无关的消息里都会出现。请换个更具体的词，或写成 `甲 + 乙`。",
                )


def skills_and_projects(survey: Survey) -> Iterator[Finding]:
    for domain in survey.domains:
        for skill in domain.all("skills"):
            if not survey.view.subject_named(skill, kinds.SKILL):
                english = f"The skill {skill} is not installed. Install it, or delete its name here."
                chinese = f"技能 {skill} 没有安装。请安装，或删掉这里的技能名。"
                yield survey.finding(
                    "missing-skill", *_place(survey, domain, "skills", skill), english, chinese
                )
        for project in domain.all("projects"):
            if not os.path.exists(project_path(survey.tree, project)):
                english = (
                    f"The project {project} does not exist. "
                    "Create it with `hermes-grid progress`, or correct this."
                )
                chinese = f"项目 {project} 不存在。请用 `hermes-grid progress` 新建，或改正这里。"
                yield survey.finding(
                    "missing-project", *_place(survey, domain, "projects", project), english, chinese
                )


def generated_blocks(survey: Survey) -> Iterator[Finding]:
    domains = current_domains(survey.view)
    for path, render in ((places.INDEX, index_text), (places.SOUL, soul_text)):
        text = survey.text(path) if survey.tree.exists(path) else None
        try:
            block = GeneratedBlock(text or "", BLOCKS[path])
        except GridError as error:
            yield survey.finding("broken-markers", path, error.line, error.english, error.chinese)
            continue
        if (
            path in survey.problems
            or not (block.exists or domains)
            or (path == places.SOUL and is_reset_soul(survey))
        ):
            continue
        if render(survey.tree, text, domains) not in (None, text):
            english = "The generated list of domains is out of date. Run `hermes-grid sync`."
            line = block.start + 1 if block.exists else 1
            yield survey.finding(
                "stale-block", path, line, english, "自动生成的域列表已过时。请运行 `hermes-grid sync`。"
            )


def _place(survey: Survey, domain: Subject, field: str, value: str) -> tuple[str, int]:
    """Where a value is written: in the domain's header, or in a row of the user's."""
    if value in domain.own[field]:
        header = survey.text(domain.path)
        start = max(header.lower().find(f"\n{field}"), 0)
        return domain.path, header.count("\n", 0, max(header.find(value, start), 0)) + 1
    path = places.SOUL if value in survey.own_text(places.SOUL) else places.INDEX
    return path, survey.line_with(path, value)


CHECKS = (hand_written_rows, domain_basics, keywords, skills_and_projects, generated_blocks)
