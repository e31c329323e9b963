"""Rules on notes whose day has gone."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.documents import records
from hermes_grid.health import example
from hermes_grid.health.finding import ADVICE, WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message
from hermes_grid.text.amended import saved_texts
from hermes_grid.text.signs.coming_days import last_coming_day


@rule(
    "passed-date",
    WARNING,
    "A note still looks forward to a day that has passed.",
    fails=example.notes("The licence expires on 2021-03-05."),
    passes=example.notes("The licence was bought on 2021-03-05.", "The lease expires on 2121-03-05."),
)
def passed_date(survey: Survey) -> Iterator[Problem]:
    today = survey.tree.today()
    for path, entry in survey.entries:
        if entry.marks.until or entry.section in (records.TIMELINE, records.OPEN, records.LINKS):
            continue
        day = last_coming_day(saved_texts(entry.text)[-1], entry.latest_date)
        if day and day < today:
            yield Problem(
                path,
                entry.line,
                Message(
                    "This looks forward to {day}, which has passed. If it is over, use `{command[forget]}`.",
                    day=day,
                ),
            )


@rule(
    "past-until",
    ADVICE,
    "A note is past its `until`, so it no longer loads.",
    fails=example.notes("The loan disk is here. <!-- grid: until: 2021-03-05 -->"),
    passes=example.notes("The loan disk is here. <!-- grid: until: 2121-03-05 -->"),
)
def past_until(survey: Survey) -> Iterator[Problem]:
    for path, entry in survey.entries:
        if entry.is_past(survey.tree.today):
            yield Problem(
                path,
                entry.line,
                Message(
                    "This has not loaded since {until}. If it still holds, save it again.",
                    until=entry.marks.until,
                ),
            )
