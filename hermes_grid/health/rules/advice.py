"""Advice on wording. None of it makes `check` fail."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hermes_grid.documents import hot
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.documents.lasting import grade_of
from hermes_grid.documents.records import Entry, without_pin
from hermes_grid.health import example
from hermes_grid.health.finding import ADVICE
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared
from hermes_grid.messages import Message
from hermes_grid.store import places
from hermes_grid.text.markup.front_matter import find_header
from hermes_grid.text.plain import sentences
from hermes_grid.text.signs.urgency import RULE

_MANY_FACTS = 4
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`')
_FIRST_PERSON = re.compile(r"(?:^|[.:;,]\s+)(?:I|I'm|I've|[Mm]y|We)\s|(?<!自)我(?![国方])")
_ORDER = re.compile(
    r"(?:please|use|run|send|ask|keep|write|reply|answer|make sure"
    r"|remember to|avoid|be|you (?:must|should))\s|请|记得|你要",
    re.IGNORECASE,
)
_STEP = re.compile(r"^\s*(?:\d+[.)、]|[-*+] |```|#+ *(?:step|第.步|步骤))", re.IGNORECASE | re.MULTILINE)


@shared
def _wordings(survey: Survey) -> list[tuple[str, Entry, str]]:
    """Each hot entry that is no checkpoint, with its words outside quotation marks."""
    return [
        (path, entry, _QUOTED.sub("", without_pin(entry.text)))
        for path, entry in survey.entries
        if path in survey.hot_files and not find_checkpoints(entry.text)
    ]


@rule(
    "standing-rule",
    ADVICE,
    "A lasting rule sits in MEMORY.md, where it can be demoted.",
    fails=example.memory("The user must never be called after ten."),
    passes=example.memory("📌 The user must never be called after ten."),
)
def standing_rule(survey: Survey) -> Iterator[Problem]:
    for path, entry, _ in _wordings(survey):
        if path == places.MEMORY and grade_of(entry) == RULE and not hot.is_pinned(entry.text):
            yield Problem(
                path,
                entry.line,
                Message(
                    "This reads like a lasting rule, and here it can be demoted. Move it to SOUL.md, or pin it."
                ),
            )


@rule(
    "first-person",
    ADVICE,
    'A hot entry says "I", which could mean the user or the agent.',
    fails=example.memory("I take the early train."),
    passes=example.memory('The user read "I Capture the Castle" and Henry I in May.'),
)
def first_person(survey: Survey) -> Iterator[Problem]:
    for path, entry, text in _wordings(survey):
        if _FIRST_PERSON.search(text):
            yield Problem(path, entry.line, Message('"I" could mean the user or the agent. Write "The user…".'))


@rule(
    "worded-as-order",
    ADVICE,
    "A hot entry is an order and not a fact.",
    fails=example.memory("Use metric units."),
    passes=example.memory("Users of the van prefer metric units."),
)
def worded_as_order(survey: Survey) -> Iterator[Problem]:
    for path, entry, text in _wordings(survey):
        if _ORDER.match(text):
            yield Problem(
                path,
                entry.line,
                Message('An order may be obeyed at the wrong moment. State it as a fact: "The user prefers…".'),
            )


@rule(
    "many-facts",
    ADVICE,
    "A hot entry holds many facts.",
    fails=example.memory("Tea is hot. Vans are grey; cats purr. Rye is dark."),
    passes=example.memory("Dr. Li uses v1.2.3, e.g. on a.b.c. It works."),
)
def many_facts(survey: Survey) -> Iterator[Problem]:
    for path, entry, text in _wordings(survey):
        facts = len([piece for piece in sentences(text) if piece.strip()])
        if facts >= _MANY_FACTS:
            yield Problem(
                path,
                entry.line,
                Message(
                    "This holds about {facts} facts. With one an entry, each can be corrected alone.",
                    facts=facts,
                ),
            )


@rule(
    "skill-without-steps",
    ADVICE,
    "A skill has no list of steps and no command.",
    fails=example.skill("snap", "Snapshots matter."),
    passes=example.skill("snap", "1. Take it."),
)
def skill_without_steps(survey: Survey) -> Iterator[Problem]:
    for skill in survey.skills:
        text = survey.text(skill.path)
        if skill.path not in survey.problems and not _STEP.search(text, find_header(text).body):
            yield Problem(
                skill.path,
                1,
                Message(
                    "This skill has no steps. List them, or keep the text in a domain if it is only knowledge."
                ),
            )
