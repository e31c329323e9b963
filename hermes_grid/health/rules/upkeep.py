"""Rules on what time wears out: checkpoints, skills, the plugin and scheduled jobs."""

from __future__ import annotations

import datetime
import os
import time
from collections.abc import Iterator
from typing import Any

from hermes_grid.documents.skill import skill_folder
from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared
from hermes_grid.hermes.config import PLUGIN
from hermes_grid.hermes.home import CONFIG
from hermes_grid.messages import Message
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.store import faults, places
from hermes_grid.store.jobs import JOB_DAYS, job_file, job_record
from hermes_grid.store.state import load_state
from hermes_grid.store.usage import Usage

_DAY = 86400
_UNUSED_DAYS = 90
_GRACE_DAYS = 2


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
            name = survey.quote(placed.path, placed.line, placed.name or placed.checkpoint.names[0])
            yield Problem(
                placed.path,
                placed.line,
                Message(
                    "This checkpoint has been open for {age} days. If it is done, run: "
                    '{command[checkpoint --close --domain]} "{name}"',
                    age=placed.age,
                    name=name,
                ),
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
    fails=example.write(CONFIG, "plugins:\n  enabled: [hermes-grid]\n"),
    passes=example.write(CONFIG, "plugins:\n  enabled: [other]\n"),
)
def plugin_absent(survey: Survey) -> Iterator[Problem]:
    if _is_plugin_gone(survey):
        yield Problem(
            CONFIG,
            survey.line_with(CONFIG, PLUGIN),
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
    recent = faults.recent_faults(survey.tree.home)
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
