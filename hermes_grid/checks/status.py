"""How full the hot files are, what the tree holds, and whether the automatic parts are working."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid import model, places
from hermes_grid.checks.survey import Survey, soul_edits
from hermes_grid.formats import hot
from hermes_grid.index import kinds
from hermes_grid.index.cache import despite_broken_settings
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.notices import terminal_warning
from hermes_grid.store import proposals
from hermes_grid.store.jobs import DAILY_LIMIT, JOB_DAYS, ModelCalls, job_record
from hermes_grid.store.notices import load_guests, recent_faults
from hermes_grid.store.tree import Tree
from hermes_grid.text.chinese import NO_DICTIONARY
from hermes_grid.text.markdown import split_entries

_GAUGE_WIDTH = 20


@dataclass(frozen=True)
class Gauge:
    name: str
    path: str
    used: int | None  # None if the file cannot be read
    limit: int


@dataclass(frozen=True)
class Status:
    home: str
    language: str
    hot: list[Gauge]
    domains: int
    entries: int
    demoted: int
    checkpoints: int
    plugin: str
    last_runs: dict[str, str | None]  # by scheduled job
    tidy_calls: int  # to the host's model, in all
    tidy_tokens: int
    faults: list[str]
    text: str


@despite_broken_settings
def status(view: View) -> Status:
    tree, survey = view.tree, Survey(view.for_owner())
    hot_files = gauges(view)
    domains, entries = counts_of(view)
    demoted = sum(entry.section == model.DEMOTED for _, entry in view.set_aside_entries())
    checkpoints = len(open_checkpoints(view))
    plugin = tree.layout.plugin_state()
    jobs = {job: record for job in JOB_DAYS if (record := job_record(tree.home, job))}
    last_runs = {job: tree.minute_of(record["ran"]) if record["ran"] else None for job, record in jobs.items()}
    troubles, calls = _troubles(survey), ModelCalls(tree.home)
    counts = tree.say(
        "{domains}, {entries} ({demoted:,} moved out to make room), {checkpoints}",
        domains=Count(domains, "subject", "subjects"),
        entries=Count(entries, "note", "notes"),
        demoted=demoted,
        checkpoints=Count(checkpoints, "open bookmark", "open bookmarks"),
    )
    lines = [*(_gauge_line(tree, gauge) for gauge in hot_files), counts]
    if tree.layout.has_plugin:
        lines.append(
            _plugin_line(tree, "outdated" if plugin == "on" and tree.layout.is_plugin_outdated() else plugin)
        )
    lines += [_job_line(tree, job, last_runs[job], record["findings"]) for job, record in jobs.items()]
    if tree.layout.has_plugin:
        lines.append(_tidy_line(view, calls))
        last_runs |= {"tidy": tree.minute_of(calls.ran)} if calls.ran else {}
    if "check" not in jobs and plugin == "on":
        lines.append(tree.say("Weekly check: runs after your next message"))
    elif "check" not in jobs:
        lines.append(tree.say("Weekly check: off ({command[install cron]})"))
    if waiting := len(proposals.waiting(tree.home)):
        lines.append(
            tree.say(
                "Waiting for your approval: {writes} ({command[pending]})",
                writes=Count(waiting, "write", "writes"),
            )
        )
    if view.caller.is_alone and (terminals := load_guests(tree.home).terminals):
        lines.append(terminal_warning(tree, terminals))
    if troubles and not view.caller.is_alone:
        troubles = [tree.say("There are faults. Run `{command[status]}` to see them.")]
    text = "\n".join(lines + troubles + _soul_notice(tree))
    language = tree.settings.language
    return Status(
        tree.home,
        language,
        hot_files,
        domains,
        entries,
        demoted,
        checkpoints,
        plugin,
        last_runs,
        calls.total,
        calls.tokens,
        troubles,
        text,
    )


def counts_of(view: View) -> tuple[int, int]:
    """Of the domains, which the inbox is not, and of their notes."""
    files = view.files(kinds.DOMAIN)
    return sum(file.path != places.INBOX for file in files), sum(file.size for file in files)


def gauges(view: View) -> list[Gauge]:
    survey, layout = Survey(view.for_owner()), view.tree.layout  # of which only sizes are shown to others
    return [_gauge(survey, path) for path in (places.SOUL, layout.memory_file, layout.user_file)]


def _gauge(survey: Survey, path: str) -> Gauge:
    tree, text = survey.tree, survey.text(path)
    limit = tree.settings.soul_limit if path == places.SOUL else tree.limit_of(path)
    used = hot.size_of(split_entries(text)) if path in survey.hot_files else len(text.strip())
    is_unreadable = path in survey.problems and survey.decoded(path) is None
    return Gauge(path.rpartition("/")[2], tree.absolute(path), None if is_unreadable else used, limit)


def _gauge_line(tree: Tree, gauge: Gauge) -> str:
    if gauge.used is None:
        return f"{gauge.name:<10} " + tree.say("cannot be read")
    filled = min(round(_GAUGE_WIDTH * gauge.used / gauge.limit), _GAUGE_WIDTH)
    bar = "█" * filled + "░" * (_GAUGE_WIDTH - filled)
    return f"{gauge.name:<10} {bar} {gauge.used / gauge.limit:>4.0%}  {gauge.used:,}/{gauge.limit:,}"


def _plugin_line(tree: Tree, state: str) -> str:
    lines = {
        "on": Message("Hermes plugin: on"),
        "outdated": Message("Hermes plugin: on, but from an older release (hermes-grid install hermes)"),
        "off": Message("Hermes plugin: off (hermes-grid install hermes)"),
        "absent": Message("Hermes plugin: enabled, but its files are missing (hermes-grid install hermes)"),
        "stranded": Message("Hermes plugin: enabled, but its command is missing (hermes-grid install hermes)"),
    }
    return tree.say(lines[state])


def _job_line(tree: Tree, job: str, last_run: str | None, findings: int) -> str:
    name = tree.say("Weekly check: ") if job == "check" else tree.say("Nightly distill: ")
    if last_run is None:
        return name + tree.say("scheduled, not run yet")
    found = tree.say(", {findings}", findings=Count(findings, "finding", "findings")) if job == "check" else ""
    return name + tree.say("last run {last_run}", last_run=last_run) + found


def _tidy_line(view: View, calls: ModelCalls) -> str:
    tree, waiting = view.tree, len(view.untidied())
    parts = [tree.say("on") if tree.settings.tidy else tree.say("off (/grid tidy on)")]
    if waiting:
        parts.append(tree.say("{notes} waiting", notes=Count(waiting, "note", "notes")))
    if calls.ran:
        when, used = tree.minute_of(calls.ran), f"{len(calls.recent)}/{DAILY_LIMIT}"
        parts.append(tree.say("last run {when}, {used} calls in 24 hours", when=when, used=used))
        parts.append(
            tree.say(
                "in all {calls} and {tokens}",
                calls=Count(calls.total, "call", "calls"),
                tokens=Count(calls.tokens, "token", "tokens"),
            )
        )
    if calls.error and tree.settings.tidy and view.caller.is_alone:
        parts.append(tree.say("it failed and will retry: {error}", error=calls.error))
    return tree.say("Tidying: {state}", state=parts[0]) + "".join(
        tree.say(", {clause}", clause=c) for c in parts[1:]
    )


def _troubles(survey: Survey) -> list[str]:
    tree = survey.tree
    broken = [
        (path, error) for path, error in survey.problems.items() if not path.startswith(f"{places.SKILLS}/")
    ]
    lines = [tree.say(error.at(path).reason) for path, error in broken[:5]]
    lines += [f"{tree.minute_of(when)} {text}" for when, text in recent_faults(tree.home)[-3:]]
    if survey.view.lacks_dictionary:
        lines.append(tree.say(NO_DICTIONARY))
    if tree.settings_problem:
        lines.append(tree.say(tree.settings_problem.reason))
    return [tree.say("Fault: ") + line for line in lines]


def _soul_notice(tree: Tree) -> list[str]:
    return [
        tree.say(
            "SOUL.md was edited on {time}. `{command[undo]} {id}` restores the earlier text.",
            time=tree.minute_of(edit.time),
            id=edit.id,
        )
        for edit in soul_edits(tree.home)[:1]
    ]


def has_broken_settings(tree: Tree) -> bool:
    return bool(tree.settings.problem)
