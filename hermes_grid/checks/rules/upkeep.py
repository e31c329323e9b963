"""Rules on what time wears out: notes, checkpoints, skills, the opening's room, the plugin and jobs."""

from __future__ import annotations

import datetime
import os
import time
from collections.abc import Iterator
from typing import Any

from hermes_grid import model, places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ADVICE, ERROR, WARNING
from hermes_grid.checks.rule import ALWAYS, RUN_FIX, Edit, Problem, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.edits.work import close_orphaned, is_orphaned
from hermes_grid.formats.headers import skill_folder
from hermes_grid.guess.days import last_coming_day
from hermes_grid.guess.lasting import is_rule_or_limit
from hermes_grid.index import kinds
from hermes_grid.messages import Count, Message
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.given import Given
from hermes_grid.recall.standing import Standing
from hermes_grid.store.jobs import JOB_DAYS, job_file, job_record
from hermes_grid.store.notices import recent_faults
from hermes_grid.store.own_files import load_state
from hermes_grid.store.usage import Usage
from hermes_grid.text.amended import saved_texts

_DAY = 86400
_UNUSED_DAYS = 90
_GRACE_DAYS = 2


@rule(
    "passed-date",
    ADVICE,
    "A note still looks forward to a day that has passed.",
    fails=example.notes("The licence expires on 2021-03-05."),
    passes=example.notes("The licence was bought on 2021-03-05.", "The lease expires on 2121-03-05."),
    guesses=ALWAYS,
)
def passed_date(survey: Survey) -> Iterator[Problem]:
    today = survey.tree.today()
    for path, entry in survey.entries:
        if entry.marks.until or entry.section in (model.TIMELINE, model.OPEN, model.LINKS):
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


@rule(
    "stale-checkpoint",
    WARNING,
    "A checkpoint has been open for more than two weeks.",
    fails="MEMORY.md holds a checkpoint from 20 days ago.",
    passes="It is from 10 days ago.",
)
def stale_checkpoint(survey: Survey) -> Iterator[Problem]:
    for placed in open_checkpoints(survey.view):
        if placed.is_stale:
            name = survey.quote(placed.path, placed.line, placed.label)
            yield Problem(
                placed.path,
                placed.line,
                Message(
                    "This bookmark has been open for {age} days. If it is done, run: "
                    '{command[checkpoint --close --domain]} "{name}"',
                    age=placed.age,
                    name=name,
                ),
            )


@rule(
    "gone-worktree",
    ADVICE,
    "A checkpoint belongs to a worktree that has been removed.",
    fails="A checkpoint was left in a worktree on this machine, and the worktree is gone.",
    passes="It was left on another machine.",
    fix=Edit(lambda repair: close_orphaned(repair.view, repair.change)),
)
def gone_worktree(survey: Survey) -> Iterator[Problem]:
    for file, line, checkpoint in survey.view.checkpoints():
        if checkpoint.next_step and is_orphaned(checkpoint):
            yield Problem(
                file.path, line, Message("The worktree of this bookmark is gone. {remedy}", remedy=RUN_FIX)
            )


@rule(
    "unused-skill",
    WARNING,
    "A skill has been neither used nor routed to for 90 days.",
    fails="Hermes last used a skill 100 days ago.",
    passes="The same, but a domain that names the skill was loaded today.",
)
def unused_skill(survey: Survey) -> Iterator[Problem]:
    ours, hermes = Usage(survey.tree.home), load_state(survey.tree.home, f"{places.SKILLS}/.usage.json")
    for skill in survey.skills:
        names = skill.title, skill_folder(skill.path)
        record: dict[str, Any] = next(
            (hermes[name] for name in names if isinstance(hermes.get(name), dict)), {}
        )
        if record.get("pinned") or skill.path in survey.problems:
            continue
        used = max(_time(record.get(field)) for field in ("last_used_at", "last_viewed_at", "last_patched_at"))
        since = used or _time(record.get("created_at")) or os.path.getmtime(survey.tree.absolute(skill.path))
        days = int((time.time() - max(since, *map(ours.skill_last_used, names))) / _DAY)
        if days >= _UNUSED_DAYS:
            yield Problem(
                skill.path,
                1,
                Message(
                    "It has not been used for {days} days. If it is no longer needed, move it to "
                    "skills/.archive/.",
                    days=days,
                ),
            )


def _time(written: Any) -> float:
    try:
        return datetime.datetime.fromisoformat(written).timestamp()
    except (TypeError, ValueError, OverflowError):
        return 0


@shared
def _is_plugin_gone(survey: Survey) -> bool:
    return survey.tree.layout.plugin_state() in ("absent", "stranded")


@rule(
    "plugin-absent",
    ERROR,
    "The plugin is enabled, but its files or its command are gone.",
    fails=example.write(places.CONFIG, "plugins:\n  enabled: [hermes-grid]\n"),
    passes=example.write(places.CONFIG, "plugins:\n  enabled: [other]\n"),
)
def plugin_absent(survey: Survey) -> Iterator[Problem]:
    if _is_plugin_gone(survey):
        yield Problem(
            places.CONFIG,
            survey.line_with(places.CONFIG, "hermes-grid"),
            Message(
                "The plugin is enabled, but it or its command is gone, so nothing loads. Run `hermes-grid "
                "install hermes`."
            ),
        )


@rule(
    "plugin-failing",
    WARNING,
    "A hook has failed since the last turn that worked.",
    fails="A turn works, and then a hook times out.",
    passes="A hook times out, and then a turn works.",
)
def plugin_failing(survey: Survey) -> Iterator[Problem]:
    recent = recent_faults(survey.tree.home)
    if not recent or _is_plugin_gone(survey) or not survey.view.caller.is_alone:  # a fault may quote anything
        return
    when, text = recent[-1]
    if when > load_state(survey.tree.home, places.LAST_TURN, time=float).get("time", 0):
        minute = survey.tree.minute_of(when)
        yield Problem(
            places.FAULTS,
            1,
            Message(
                "A hook failed at {minute}: {text} If it keeps failing, run `hermes-grid install` again.",
                minute=minute,
                text=text,
            ),
        )


@rule(
    "job-stopped",
    WARNING,
    "A scheduled job is more than two days late.",
    fails="The weekly check last ran 12 days ago.",
    passes="It last ran 8 days ago.",
)
def job_stopped(survey: Survey) -> Iterator[Problem]:
    for job, period in JOB_DAYS.items():
        record = job_record(survey.tree.home, job)
        days = int((time.time() - max(record.get("installed", 0), record.get("ran", 0))) / _DAY)
        if record.get("installed") and days > period + _GRACE_DAYS:
            yield Problem(
                job_file(job),
                1,
                Message(
                    "The scheduled {job} has not run for {days} days. See that cron or Hermes' gateway is "
                    "running, then run `hermes-grid install cron` again.",
                    job=job,
                    days=days,
                ),
            )


@rule(
    "future-date",
    WARNING,
    "A note is dated more than a year ahead, so it counts as the newest.",
    fails=example.append(example.NAS, "\n## History\n### 2999-01-05\n- The rent is 900.\n"),
    passes=example.append(example.NAS, "\n## History\n### 2020-01-05\n- The rent is 900.\n"),
)
def future_date(survey: Survey) -> Iterator[Problem]:
    today, told = survey.tree.today(), set()
    limit = f"{int(today[:4]) + 1}{today[4:]}"
    for path, entry in survey.view.all_entries(kinds.DOMAIN):
        if entry.date > limit and entry.section != model.OTHER and (path, entry.date) not in told:
            told.add((path, entry.date))
            message = Message(
                "This is dated {day}, so it counts as the newest note. If a clock was wrong, correct the date "
                "above it.",
                day=entry.date,
            )
            yield Problem(path, entry.line, message)


@rule(
    "too-many-rules",
    WARNING,
    "Some standing rules or safety limits do not fit in the opening.",
    fails=example.write(places.INBOX, "Never skip the checklist. ", times=80),
    passes=example.write(places.INBOX, "Never skip the checklist. ", times=8),
)
def too_many_rules(survey: Survey) -> Iterator[Problem]:
    standing = Standing(survey.view, Given(survey.view.tree, ""))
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
