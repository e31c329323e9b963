"""Checks on what time wears out: checkpoints, skills, the plugin and scheduled jobs."""

from __future__ import annotations

import datetime
import os
import time
from collections.abc import Iterator
from typing import Any

from hermes_grid.documents.skill import skill_folder
from hermes_grid.health.finding import Finding
from hermes_grid.health.survey import Survey
from hermes_grid.hermes.config import PLUGIN
from hermes_grid.hermes.home import CONFIG
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.store import faults, places
from hermes_grid.store.jobs import JOB_DAYS, job_file, job_record
from hermes_grid.store.state import load_state
from hermes_grid.store.usage import Usage

_DAY = 86400
_UNUSED_DAYS = 90
_GRACE_DAYS = 2


def checkpoints(survey: Survey) -> Iterator[Finding]:
    for placed in open_checkpoints(survey.view):
        if placed.is_stale:
            name = survey.quote(placed.path, placed.line, placed.name or placed.checkpoint.names[0])
            command = f'hermes-grid checkpoint --domain "{name}" --close'
            english = f"This checkpoint has been open for {placed.age} days. If it is done, run: {command}"
            chinese = f"这个断点已经搁置 {placed.age} 天。如果做完了，请运行：{command}"
            yield survey.finding("stale-checkpoint", placed.path, placed.line, english, chinese)


def unused_skills(survey: Survey) -> Iterator[Finding]:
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
            english = (
                f"It has not been used for {days} days. If it is no longer needed, move it to skills/.archive/."
            )
            yield survey.finding(
                "unused-skill",
                skill.path,
                1,
                english,
                f"已经 {days} 天没用过。不再需要的话，可以移到 skills/.archive/。",
            )


def plugin(survey: Survey) -> Iterator[Finding]:
    home = survey.tree.home
    if survey.tree.layout.plugin_state() in ("absent", "stranded"):
        yield survey.finding(
            "plugin-absent",
            CONFIG,
            survey.line_with(CONFIG, PLUGIN),
            "The plugin is enabled, but it or its command is gone, "
            "so nothing loads. Run `hermes-grid install hermes`.",
            "插件已启用，但它的文件或命令不见了，记忆不会加载。请运行 `hermes-grid install hermes`。",
        )
    elif recent := faults.recent_faults(home):
        when, text = recent[-1]
        minute = survey.tree.minute_of(when)
        if when > load_state(home, places.LAST_TURN, time=float).get("time", 0):
            english = f"A hook failed at {minute}: {text} If it keeps failing, run `hermes-grid install` again."
            chinese = f"钩子在 {minute} 出错：{text} 如果一直出错，请重新运行 `hermes-grid install`。"
            yield survey.finding("plugin-failing", places.FAULTS, 1, english, chinese)


def jobs(survey: Survey) -> Iterator[Finding]:
    for job, period in JOB_DAYS.items():
        record = job_record(survey.tree.home, job)
        days = int((time.time() - max(record.get("installed", 0), record.get("ran", 0))) / _DAY)
        if record.get("installed") and days > period + _GRACE_DAYS:
            english = (
                f"The scheduled {job} has not run for {days} days. "
                "See that cron or Hermes' gateway is running, then run `hermes-grid install cron` again."
            )
            chinese = (
                f"定时的 {job} 已经 {days} 天没运行。请确认 cron 或 Hermes 网关在运行，"
                "再重新运行 `hermes-grid install cron`。"
            )
            yield survey.finding("job-stopped", job_file(job), 1, english, chinese)


def _time(written: Any) -> float:
    try:
        return datetime.datetime.fromisoformat(written).timestamp()
    except (TypeError, ValueError, OverflowError):
        return 0


CHECKS = (checkpoints, unused_skills, plugin, jobs)
