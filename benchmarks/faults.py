"""Faults to plant in a healthy tree, each beside its nearest innocent twin. The list is our own.

It is the rules' own examples, then the cases that those cannot hold. The tests of `check` and the
`checks` benchmark both use it.
"""

from __future__ import annotations

import datetime
import json
import os
import platform
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from hermes_grid import Grid
from hermes_grid.checks import example
from hermes_grid.checks.run import RULES
from hermes_grid.hosts.hermes.layout import HermesLayout
from hermes_grid.hosts.hook import answer
from hermes_grid.messages import verbatim
from hermes_grid.store.jobs import job_file
from hermes_grid.store.notices import log_fault
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import changing, notice_soul_edit

Plant = Callable[[Path], object]
Case = tuple[str, Plant, Plant]  # a rule, its fault, and a twin that must raise nothing
MEMORY, USER, SOUL, NAS = "memories/MEMORY.md", "memories/USER.md", "SOUL.md", "knowledge/domains/nas.md"
TOKEN = "ghp_" + "a1B2c3D4" * 5
STOCK_SOUL = "You are Hermes Agent, an intelligent AI assistant created by Nous Research."
STEPS = "---\nname: snap\n---\n1. Take it.\n"


def healthy_tree(home: Path) -> None:
    Grid(home).init("en")
    Grid(home).add_domain("nas", ["NAS"], rules=["Snapshot before changing permissions."])


def laid(steps: example.Steps) -> Plant:
    def plant(home: Path) -> None:
        for step in steps:
            if isinstance(step, example.Sync):
                Grid(home).sync()
            elif step.is_appended:
                write(step.path, (home / step.path).read_bytes() + step.data)(home)
            else:
                write(step.path, step.data)(home)

    return plant


def write(path: str, content: str | bytes, days_old: int = 0) -> Plant:
    def plant(home: Path) -> None:
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(home / path, (time.time() - days_old * 86400,) * 2)

    return plant


def append(path: str, text: str) -> Plant:
    return lambda home: write(path, (home / path).read_bytes() + text.encode())(home)


def swap(path: str, old: str, new: str) -> Plant:
    return lambda home: write(path, (home / path).read_text("utf-8").replace(old, new))(home)


def both(*plants: Plant) -> Plant:
    return lambda home: [plant(home) for plant in plants]


def synced(plant: Plant) -> Plant:
    return both(plant, lambda home: Grid(home).sync())


def domain(slug: str, header: str) -> Plant:
    return laid(example.domain(slug, header))


def hot(*entries: str, path: str = MEMORY) -> Plant:
    return write(path, "\n§\n".join(entries))


def filled(count: int, path: str = MEMORY) -> Plant:
    return hot(*(f"Crate k{n:03}x holds part p{n:03}y".ljust(97, "x") for n in range(count)), path=path)


def notes(*entries: str) -> Plant:
    return laid(example.notes(*entries))


def days_ago(days: int) -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC) - datetime.timedelta(days)


def checkpoint(days: int) -> Plant:
    return hot(f"[{days_ago(days).date()}] Checkpoint\n· Domain: nas\n· Done: a\n· Next: b")


def left_in_gone_worktree(machine: str) -> Plant:
    fields = ["Domain: spike", "Done: a", "Next: b", "Worktree: /gone/spike", f"Machine: {machine}"]
    text = "\n  · ".join([f"- [{days_ago(0):%Y-%m-%d}] Checkpoint", *fields])
    return append(example.NAS, f"\n## Open\n\n{text}\n")


def skill_used(days: int) -> Plant:
    usage = json.dumps({"snap": {"last_used_at": days_ago(days).isoformat()}})
    return both(write("skills/snap/SKILL.md", STEPS, 200), write("skills/.usage.json", usage))


def job_ran(days: int) -> Plant:
    record = {"installed": days_ago(60).timestamp(), "ran": days_ago(days).timestamp(), "findings": 0}
    return write(job_file("check"), json.dumps(record))


def soul_edited(*, during_turn: bool) -> Plant:
    return both(
        append(SOUL, "\n- Be brief.\n"),
        lambda home: notice_soul_edit(Tree(HermesLayout(str(home))), during_turn=during_turn),
    )


def corrected(left: str, told: str) -> Plant:
    """A correction as stored trees have it in their history."""

    def plant(home: Path) -> None:
        notes("Do not unplug it, or move it.")(home)
        with changing(Tree(HermesLayout(str(home))), "forget") as change:
            change.write(NAS, (change.read(NAS) or "").replace("Do not unplug it, or move it.", left))
            change.note(verbatim(f"{told} {left}"))

    return plant


def mode(path: str, bits: int) -> Plant:
    return lambda home: (home / path).chmod(bits)


def foreign_memory(bits: int) -> Plant:
    """Hermes runs as another user than the one who owns MEMORY.md. Only root can arrange that."""
    if os.name == "nt" or os.geteuid() != 0:
        return mode(MEMORY, 0o644)
    return both(
        write("config.yaml", ""), lambda home: os.chown(home / "config.yaml", 10000, 10000), mode(MEMORY, bits)
    )


def openclaw_memory(lines: int) -> Plant:
    text = "".join(f"- Crate k{n:03}x holds part p{n:03}y".ljust(99, "x") + "\n" for n in range(lines))
    return synced(both(lambda home: shutil.rmtree(home / "memories"), write("MEMORY.md", text)))


def lost(moved_to: str) -> Plant:
    def plant(home: Path) -> None:
        Grid(home).add_domain("van", ["van"], rules=["Lock it."])
        path = home / "knowledge/domains/van.md"
        if moved_to:
            write(moved_to, path.read_text("utf-8"))(home)
        path.unlink()
        Grid(home).sync()

    return plant


def hook_fault(home: Path) -> None:
    log_fault(str(home), "It timed out.")


def pause(home: Path) -> None:
    """The time of a fault is rounded to a millisecond."""
    time.sleep(0.01)


def good_turn(home: Path) -> None:
    answer("hermes", str(home), b'{"event": "turn", "platform": "cli", "message": "hi"}')


make_private = swap(NAS, "keywords:", "private: true\nkeywords:")

_OF_THE_RULES: list[Case] = [
    (rule.name, laid(rule.fails), laid(rule.passes))
    for rule in RULES.values()
    if not isinstance(rule.fails, str) and not isinstance(rule.passes, str)
]

# The rules whose examples are in words, since they need a mode, a clock or a hook.
IN_CODE: list[Case] = [
    (
        "cut-note",
        corrected("or move it.", "The rest of that entry still loads:"),
        corrected("Move it.", "Saved:"),
    ),
    ("lost-domain", lost(""), lost("knowledge/archive/van.md")),
    ("soul-changed", soul_edited(during_turn=True), soul_edited(during_turn=False)),
    ("hermes-cannot-read", foreign_memory(0o600), foreign_memory(0o644)),
    ("plugin-failing", both(good_turn, pause, hook_fault), both(hook_fault, pause, good_turn)),
    ("cut-by-host", openclaw_memory(250), openclaw_memory(190)),
    ("job-stopped", job_ran(12), job_ran(8)),
    ("gone-worktree", left_in_gone_worktree(platform.node()), left_in_gone_worktree("another machine")),
    ("stale-checkpoint", checkpoint(20), checkpoint(10)),
    ("private-in-hot", both(synced(make_private), checkpoint(1)), synced(both(make_private, checkpoint(1)))),
    ("open-vault", mode("secrets", 0o755), write("secrets/router.txt", f"password: {TOKEN}")),
    ("unused-skill", skill_used(100), skill_used(80)),
    (
        "unused-skill",
        write("skills/snap/SKILL.md", STEPS, 200),
        both(write("skills/snap/SKILL.md", STEPS, 200), write("skills/.bundled_manifest", "snap:0a1b\n")),
    ),
    (
        "unused-skill",
        both(skill_used(100), domain("van", "keywords: [van]\nskills: [snap]")),
        both(
            skill_used(100),
            domain("van", "keywords: [van]\nskills: [snap]"),
            lambda home: Grid(home).route("van"),
        ),
    ),
]

_OTHER_FORMS: list[Case] = [
    ("memory-full", filled(19), filled(17)),
    ("over-limit", filled(15, USER), filled(10, USER)),
    ("soul-missing", lambda home: (home / SOUL).unlink(), synced(write(SOUL, "Be kind."))),
    ("soul-reset", write(SOUL, STOCK_SOUL), both(write(SOUL, STOCK_SOUL), lambda home: Grid(home).init())),
    ("scanner-block", hot("The user is a 👨\u200d💻."), hot("The user is a 💻 person.")),
    ("loose-separators", write(MEMORY, "Tea.\n\n§\n\nVans.\n"), write(MEMORY, "Tea.\r\n§\r\nVans.\r\n")),
    ("dangling-path", hot("Older notes → knowledge/domains/van.md"), hot(f"Older notes → {NAS}")),
    (
        "dangling-path",
        append("knowledge/references/domain-index.md", "\n## Van\nFile: knowledge/domains/van.md\n"),
        append("knowledge/references/domain-index.md", f"\n## Box\nFile: /data/{NAS}\n"),
    ),
    (
        "dangling-link",
        notes("See [it](van.md)."),
        notes("See [it](memory-grid.md) and [this](https://example.org/a.md)."),
    ),
    ("stale-block", swap(NAS, "[NAS]", "[NAS, RAID]"), swap(SOUL, "|---|---|", "| ----- | ----- |")),
    (
        "broken-markers",
        swap(SOUL, "hermes-grid:end", "end"),
        append(SOUL, "The block ends at `hermes-grid:end`.\n"),
    ),
    (
        "near-duplicate",
        hot("用户每周五下午提交周报。", "用户每周五下午提交周报"),
        hot("用户每周五下午提交周报。", "用户每周一上午参加例会。"),
    ),
    (
        "contradiction",
        notes("Backups run at 02:00.", "Backups run at 04:00."),
        notes("Disk 1 is in the rack.", "Disk 2 is in the rack."),
    ),
    ("contradiction", hot("用户住在杭州。", "用户住在上海。"), hot("用户住在杭州。", "用户的父母住在上海。")),
    (
        "contradiction",
        hot("The user's editor is vim.", "The user's editor is Emacs."),
        hot("The van is grey.", "The van is old."),
    ),
    ("contradiction", hot("水费每月五号交。", "水费每月十号交。"), hot("水费每月五号交。", "电费每月十号交。")),
    (
        "near-duplicate",
        hot("空调滤网每个月清洗一次", "空调的滤网每月要清洗一次"),
        hot("妈妈的生日礼物买了围巾", "爸爸的生日礼物买了围巾"),
    ),
    ("file-name", write(f"{NAS}.txt", "x"), write("knowledge/library/list.txt", "x")),
    (
        "credential",
        notes(f"Deploy with {TOKEN}"),
        notes("Fixed in commit 3f5a9c1e7b2d4f6a8c0e1b3d5f7a9c2e4b6d8f0a."),
    ),
    (
        "credential",
        notes("路由器密码：abc12345"),
        notes("密码放在1Password里，令牌三十天过期，密码是8位以上。"),
    ),
]

FAULTS = _OF_THE_RULES + IN_CODE + _OTHER_FORMS
