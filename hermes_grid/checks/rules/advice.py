"""Advice on wording. None of it makes `check` fail."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid import places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ADVICE
from hermes_grid.checks.rule import Problem, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.guess.lasting import grade_of
from hermes_grid.guess.style import facts_if_many, has_steps, is_an_order, says_i
from hermes_grid.guess.urgency import RULE
from hermes_grid.messages import Message
from hermes_grid.model import Placed
from hermes_grid.text.front_matter import find_header


@shared
def _hot_notes(survey: Survey) -> list[Placed]:
    """Those that are no checkpoint."""
    return [
        (path, e) for path, e in survey.entries if path in survey.hot_files and not find_checkpoints(e.text)
    ]


@rule(
    "standing-rule",
    ADVICE,
    "A lasting rule sits in MEMORY.md, where it can be demoted.",
    fails=example.memory("The user must never be called after ten."),
    passes=example.memory("📌 The user must never be called after ten."),
)
def standing_rule(survey: Survey) -> Iterator[Problem]:
    for path, entry in _hot_notes(survey):
        if path == places.MEMORY and grade_of(entry) == RULE and not hot.is_pinned(entry.text):
            yield Problem(
                path,
                entry.line,
                Message(
                    "This reads like a lasting rule, and it can be moved out. Move it to SOUL.md, or pin it."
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
    for path, entry in _hot_notes(survey):
        if says_i(entry.text):
            yield Problem(path, entry.line, Message('"I" could mean the user or the agent. Write "The user…".'))


@rule(
    "worded-as-order",
    ADVICE,
    "A hot entry is an order and not a fact.",
    fails=example.memory("Use metric units."),
    passes=example.memory("Users of the van prefer metric units."),
)
def worded_as_order(survey: Survey) -> Iterator[Problem]:
    for path, entry in _hot_notes(survey):
        if is_an_order(entry.text):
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
    for path, entry in _hot_notes(survey):
        if facts := facts_if_many(entry.text):
            yield Problem(
                path,
                entry.line,
                Message(
                    "This holds about {facts} facts. As separate notes, each can be corrected alone.",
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
        if skill.path not in survey.problems and not has_steps(text[find_header(text).body :]):
            yield Problem(
                skill.path,
                1,
                Message(
                    "This skill has no steps. List them, or keep the text in a subject if it is only knowledge."
                ),
            )
