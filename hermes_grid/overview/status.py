"""How full the hot files are, what the tree holds, and whether the automatic parts are working."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.documents import hot, records
from hermes_grid.health.survey import Survey, soul_edits
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.wording.company import terminal_warning
from hermes_grid.store import faults, places, proposals
from hermes_grid.store.guests import load_guests
from hermes_grid.store.jobs import JOB_DAYS, job_record
from hermes_grid.store.model_calls import DAILY_LIMIT, ModelCalls
from hermes_grid.store.tree import Tree
from hermes_grid.text.markup.entry_list import split_entries
from hermes_grid.text.plain import count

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


def status(view: View) -> Status:
    tree, survey = view.tree, Survey(view.for_owner())
    hot_files = gauges(view)
    files = view.files(kinds.DOMAIN)
    domains, entries = sum(f.path != places.INBOX for f in files), sum(f.size for f in files)
    demoted = sum(entry.section == records.DEMOTED for _, entry in view.set_aside_entries())
    checkpoints = len(open_checkpoints(view))
    plugin = tree.layout.plugin_state()
    jobs = {job: record for job in JOB_DAYS if (record := job_record(tree.home, job))}
    last_runs = {job: tree.minute_of(record["ran"]) if record["ran"] else None for job, record in jobs.items()}
    troubles, calls = _troubles(survey), ModelCalls(tree.home)
    counts = tree.say(
        f"{count(domains, 'domain')}, {count(entries, 'entry', 'entries')} ({demoted:,} demoted), "
        f"{count(checkpoints, 'open checkpoint')}",
        f"{domains} 个域，{entries:,} 条记忆（其中 {demoted:,} 条是降级来的），{checkpoints} 个待接续的断点",
    )
    lines = [*(_gauge_line(tree, gauge) for gauge in hot_files), counts]
    if tree.layout.has_plugin:
        lines.append(_plugin_line(tree, plugin))
    lines += [_job_line(tree, job, last_runs[job], record["findings"]) for job, record in jobs.items()]
    if tree.layout.has_plugin:
        lines.append(_tidy_line(view, calls))
        last_runs |= {"tidy": tree.minute_of(calls.ran)} if calls.ran else {}
    if "check" not in jobs and plugin == "on":
        lines.append(tree.say("Weekly check: runs after your next message", "每周体检：下次对话之后运行"))
    elif "check" not in jobs:
        lines.append(
            tree.say(
                "Weekly check: off (hermes-grid install cron)", "每周体检：未设置（hermes-grid install cron）"
            )
        )
    if waiting := len(proposals.waiting(tree.home)):
        english = f"Waiting for your approval: {count(waiting, 'write')} (hermes-grid pending)"
        lines.append(tree.say(english, f"等你批准的改动：{waiting} 条（hermes-grid pending）"))
    if view.caller.is_alone and (terminals := load_guests(tree.home).terminals):
        lines.append(terminal_warning(tree, terminals))
    if troubles and not view.caller.is_alone:
        troubles = [
            tree.say(
                "There are faults. Run `hermes-grid status` to see them.",
                "有故障，详情请运行 `hermes-grid status`。",
            )
        ]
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
        return f"{gauge.name:<10} " + tree.say("cannot be read", "无法读取")
    filled = min(round(_GAUGE_WIDTH * gauge.used / gauge.limit), _GAUGE_WIDTH)
    bar = "█" * filled + "░" * (_GAUGE_WIDTH - filled)
    return f"{gauge.name:<10} {bar} {gauge.used / gauge.limit:>4.0%}  {gauge.used:,}/{gauge.limit:,}"


def _plugin_line(tree: Tree, state: str) -> str:
    english, chinese = {
        "on": ("on", "已启用"),
        "off": ("off (hermes-grid install hermes)", "未启用（hermes-grid install hermes）"),
        "absent": (
            "enabled, but its files are missing (hermes-grid install hermes)",
            "已启用，但文件丢失（hermes-grid install hermes）",
        ),
        "stranded": (
            "enabled, but its command is missing (hermes-grid install hermes)",
            "已启用，但找不到命令（hermes-grid install hermes）",
        ),
    }[state]
    return tree.say(f"Hermes plugin: {english}", f"Hermes 插件：{chinese}")


def _job_line(tree: Tree, job: str, last_run: str | None, findings: int) -> str:
    name = (
        tree.say("Weekly check: ", "每周体检：")
        if job == "check"
        else tree.say("Nightly distill: ", "每晚提炼：")
    )
    if last_run is None:
        return name + tree.say("scheduled, not run yet", "已设置，还没运行过")
    found = tree.say(f", {count(findings, 'finding')}", f"，发现 {findings} 个问题") if job == "check" else ""
    return name + tree.say(f"last run {last_run}", f"上次运行 {last_run}") + found


def _tidy_line(view: View, calls: ModelCalls) -> str:
    tree, waiting = view.tree, len(view.untidied())
    parts = [
        tree.say("on", "已开启")
        if tree.settings.tidy
        else tree.say("off (/grid tidy on)", "未开启（/grid tidy on）")
    ]
    if waiting:
        parts.append(tree.say(f"{count(waiting, 'note')} waiting", f"{waiting} 条等待整理"))
    if calls.ran:
        when, used = tree.minute_of(calls.ran), f"{len(calls.recent)}/{DAILY_LIMIT}"
        parts.append(
            tree.say(f"last run {when}, {used} calls in 24 hours", f"上次运行 {when}，24 小时内调用 {used} 次")
        )
        english = f"in all {count(calls.total, 'call')} and {count(calls.tokens, 'token')}"
        parts.append(tree.say(english, f"累计调用 {calls.total:,} 次、{calls.tokens:,} token"))
    if calls.error and tree.settings.tidy and view.caller.is_alone:
        parts.append(tree.say(f"it failed and will retry: {calls.error}", f"上次失败，稍后重试：{calls.error}"))
    return tree.say("Tidying: ", "自动整理：") + tree.say(", ", "，").join(parts)


def _troubles(survey: Survey) -> list[str]:
    tree = survey.tree
    broken = [
        (path, error) for path, error in survey.problems.items() if not path.startswith(f"{places.SKILLS}/")
    ]
    lines = [error.at(path).message(tree.settings.language) for path, error in broken[:5]]
    lines += [f"{tree.minute_of(when)} {text}" for when, text in faults.recent_faults(tree.home)[-3:]]
    if tree.settings_problem:
        lines.append(tree.settings_problem.message(tree.settings.language))
    return [tree.say("Fault: ", "故障：") + line for line in lines]


def _soul_notice(tree: Tree) -> list[str]:
    return [
        tree.say(
            f"SOUL.md was edited on {tree.minute_of(edit.time)}. "
            f"`hermes-grid undo {edit.id}` restores the earlier text.",
            f"SOUL.md 在 {tree.minute_of(edit.time)} 被修改过。"
            f"运行 `hermes-grid undo {edit.id}` 可以恢复之前的内容。",
        )
        for edit in soul_edits(tree.home)[:1]
    ]
