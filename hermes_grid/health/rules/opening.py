"""Rules on what a conversation starts with."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.documents.lasting import is_rule_or_limit
from hermes_grid.health import example
from hermes_grid.health.finding import WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Count, Message
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.recall.wording.standing import Standing
from hermes_grid.store import places


@rule(
    "too-many-rules",
    WARNING,
    "Some standing rules or safety limits do not fit in the opening.",
    fails=example.write(places.INBOX, "Never skip the checklist. ", times=80),
    passes=example.write(places.INBOX, "Never skip the checklist. ", times=8),
)
def too_many_rules(survey: Survey) -> Iterator[Problem]:
    standing = Standing(survey.view, Sent(""))
    guessed = [note for note in standing.guesses.left_out if is_rule_or_limit(note.entry)]
    for left_out, kind in (
        (standing.limits.left_out + standing.earlier.left_out, Message("safety limits")),
        (standing.rules.left_out, Message("standing rules")),
        (guessed, Message("notes that are only worded like rules or limits")),
    ):
        if left_out:
            message = Message(
                "The opening's room for {kind} is used up. Left out: at least {notes}, this one first. "
                "They load only when a message shares their words. Retire old ones with "
                "`{command[forget]}`, or say which are plain facts with `{command[mark]} fact`.",
                kind=kind,
                notes=Count(len(left_out), "note", "notes"),
            )
            yield Problem(left_out[0].path, left_out[0].entry.line, message)
