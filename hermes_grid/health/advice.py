"""Advice on wording. None of it makes `check` fail."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hermes_grid.documents import hot
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.health.finding import Finding
from hermes_grid.health.survey import Survey
from hermes_grid.store import places
from hermes_grid.text.markup.front_matter import find_header
from hermes_grid.text.plain import sentences

_MANY_FACTS = 4
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`')
_FIRST_PERSON = re.compile(r"(?:^|[.:;,]\s+)(?:I|I'm|I've|[Mm]y|We)\s|(?<!自)我(?![国方])")
_ORDER = re.compile(
    r"(?:please|use|run|send|ask|keep|write|reply|answer|make sure"
    r"|remember to|avoid|be|you (?:must|should))\s|请|记得|你要",
    re.IGNORECASE,
)
_STEP = re.compile(r"^\s*(?:\d+[.)、]|[-*+] |```|#+ *(?:step|第.步|步骤))", re.IGNORECASE | re.MULTILINE)


def entry_wording(survey: Survey) -> Iterator[Finding]:
    for path, entry in survey.entries:
        if path not in survey.hot_files or find_checkpoints(entry.text):
            continue
        text = _QUOTED.sub("", hot.without_pin(entry.text))
        if path == places.MEMORY and hot.is_standing_rule(text) and not hot.is_pinned(entry.text):
            english = (
                "This reads like a lasting rule, and here it can be demoted. Move it to SOUL.md, or pin it."
            )
            yield survey.finding(
                "standing-rule",
                path,
                entry.line,
                english,
                "这像是一条长期规则，放在这里可能被降级。建议移到 SOUL.md，或者置顶。",
            )
        if _FIRST_PERSON.search(text):
            english = '"I" could mean the user or the agent. Write "The user…".'
            yield survey.finding(
                "first-person", path, entry.line, english, "“我”既可能指用户，也可能指助手。建议写成“用户……”。"
            )
        if _ORDER.match(text):
            english = 'An order may be obeyed at the wrong moment. State it as a fact: "The user prefers…".'
            yield survey.finding(
                "worded-as-order",
                path,
                entry.line,
                english,
                "命令句可能在不合适的时候被照做。建议写成事实：“用户希望……”。",
            )
        if (facts := sum(bool(piece.strip()) for piece in sentences(text))) >= _MANY_FACTS:
            english = f"This holds about {facts} facts. With one an entry, each can be corrected alone."
            yield survey.finding(
                "many-facts",
                path,
                entry.line,
                english,
                f"这一条里大约有 {facts} 件事。一条只记一件，才好单独修改。",
            )


def skill_steps(survey: Survey) -> Iterator[Finding]:
    for skill in survey.skills:
        text = survey.text(skill.path)
        if skill.path not in survey.problems and not _STEP.search(text, find_header(text).body):
            english = (
                "This skill has no steps. List them, or keep the text in a domain if it is only knowledge."
            )
            yield survey.finding(
                "skill-without-steps",
                skill.path,
                1,
                english,
                "这个技能没有步骤。请列出步骤；如果只是知识，放进域文件更合适。",
            )


CHECKS = (entry_wording, skill_steps)
