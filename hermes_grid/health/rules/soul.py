"""Rules on SOUL.md. All are silent if it cannot be read, which `unreadable-file` reports."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared, soul_edits
from hermes_grid.messages import Message
from hermes_grid.store import history, places

_STOCK = "You are Hermes Agent, an intelligent AI assistant."


@shared
def _state(survey: Survey) -> str:
    """'broken', 'missing', 'reset' or 'own'."""
    if places.SOUL in survey.problems:
        return "broken"
    if not survey.own_text(places.SOUL).strip():
        return "missing"
    return "reset" if survey.is_soul_reset else "own"


def _way_back(survey: Survey) -> Message:
    if edits := soul_edits(survey.tree.home):
        return Message("`{command[undo]} {id}` brings back the earlier text.", id=edits[0].id)
    return Message("Run `hermes-grid init`, and write your rules in it.")


@rule(
    "soul-missing",
    ERROR,
    "SOUL.md is missing or empty.",
    fails=example.write(places.SOUL, " \n"),
    passes=example.write(places.SOUL, "简短。") + example.SYNC,
)
def soul_missing(survey: Survey) -> Iterator[Problem]:
    if _state(survey) == "missing":
        message = Message(
            "It is missing or empty, so the agent has none of your rules. {remedy}", remedy=_way_back(survey)
        )
        yield Problem(places.SOUL, 1, message)


@rule(
    "soul-reset",
    ERROR,
    "SOUL.md of a tree that was set up is Hermes' default again.",
    fails=example.write(places.SOUL, _STOCK),
    passes=example.write(places.SOUL, f"{_STOCK}\nBe kind.") + example.SYNC,
)
def soul_reset(survey: Survey) -> Iterator[Problem]:
    if _state(survey) == "reset":
        message = Message(
            "It is Hermes' default text, which replaces a lost file. {remedy}", remedy=_way_back(survey)
        )
        yield Problem(places.SOUL, 1, message)


@rule(
    "soul-changed",
    WARNING,
    "SOUL.md changed while the agent was working, in the last week.",
    fails="A line is added to SOUL.md during one of the agent's turns.",
    passes="The same line is added between turns.",
)
def soul_changed(survey: Survey) -> Iterator[Problem]:
    if _state(survey) != "own":
        return
    by_agent = [edit for edit in soul_edits(survey.tree.home) if edit.command == history.EDIT_DURING_TURN]
    if by_agent:
        yield Problem(
            places.SOUL,
            1,
            Message(
                "It changed while the agent was working. If that was not you, run `{command[undo]} {id}`.",
                id=by_agent[0].id,
            ),
        )


@rule(
    "soul-too-long",
    WARNING,
    "SOUL.md is longer than `soul_limit`.",
    fails=example.append(places.SOUL, "word ", times=1100) + example.SYNC,
    passes=example.append(places.SOUL, "字", times=3000),
)
def soul_too_long(survey: Survey) -> Iterator[Problem]:
    size, limit = len(survey.text(places.SOUL).strip()), survey.tree.settings.soul_limit
    if size > limit and _state(survey) != "broken":
        yield Problem(
            places.SOUL,
            1,
            Message(
                "It has {size:,} characters, over {limit:,}, and is sent with every message. Move detail "
                "into domains.",
                size=size,
                limit=limit,
            ),
        )
