"""Faults to plant in a healthy tree, each beside its nearest innocent twin. The list is our own.

The tests of `check` and the `checks` benchmark both use it.
"""

from __future__ import annotations

import datetime
import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from hermes_grid import Grid
from hermes_grid.hermes.layout import HermesLayout
from hermes_grid.hosts.hook import answer
from hermes_grid.store import faults
from hermes_grid.store.jobs import job_file
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import notice_soul_edit

Plant = Callable[[Path], object]
MEMORY, USER, SOUL, NAS = "memories/MEMORY.md", "memories/USER.md", "SOUL.md", "knowledge/domains/nas.md"
TOKEN = "ghp_" + "a1B2c3D4" * 5
STOCK_SOUL = "You are Hermes Agent, an intelligent AI assistant created by Nous Research."
STEPS = "---\nname: snap\n---\n1. Take it.\n"


def healthy_tree(home: Path) -> None:
    Grid(home).init("en")
    Grid(home).add_domain("nas", ["NAS"], rules=["Snapshot before changing permissions."])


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


def domain(slug: str, header: str, body: str = "- It is kept dry.\n") -> Plant:
    return synced(write(f"knowledge/domains/{slug}.md", f"---\n{header}\n---\n{body}"))


def hot(*entries: str, path: str = MEMORY) -> Plant:
    return write(path, "\n§\n".join(entries))


def filled(count: int, path: str = MEMORY, mark: str = "") -> Plant:
    return hot(*(f"{mark}Crate k{n:03}x holds part p{n:03}y".ljust(97, "x") for n in range(count)), path=path)


def notes(*entries: str) -> Plant:
    return append(NAS, "".join(f"- {entry}\n" for entry in entries))


def days_ago(days: int) -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC) - datetime.timedelta(days)


def checkpoint(days: int) -> Plant:
    return hot(f"[{days_ago(days).date()}] Checkpoint\n· Domain: nas\n· Done: a\n· Next: b")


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


def mode(path: str, bits: int) -> Plant:
    return lambda home: (home / path).chmod(bits)


def foreign_memory(bits: int) -> Plant:
    """Hermes runs as another user than the one who owns MEMORY.md. Only root can arrange that."""
    if os.name == "nt" or os.geteuid() != 0:
        return mode(MEMORY, 0o644)
    return both(
        write("config.yaml", ""), lambda home: os.chown(home / "config.yaml", 10000, 10000), mode(MEMORY, bits)
    )


def hook_fault(home: Path) -> None:
    faults.log_fault(str(home), "It timed out.")


def good_turn(home: Path) -> None:
    answer("hermes", str(home), b'{"event": "turn", "platform": "cli", "message": "hi"}')


make_private = swap(NAS, "keywords:", "private: true\nkeywords:")

# Rule, the fault, and a twin that must raise nothing.
FAULTS: list[tuple[str, Plant, Plant]] = [
    ("memory-full", filled(19), filled(17)),
    ("over-limit", filled(24), both(filled(24), write("config.yaml", "memory:\n  memory_char_limit: 9000\n"))),
    ("over-limit", filled(15, USER), filled(10, USER)),
    ("profile-full", filled(13, USER), filled(10, USER)),
    ("soul-missing", lambda home: (home / SOUL).unlink(), synced(write(SOUL, "Be kind."))),
    ("soul-missing", write(SOUL, " \n"), synced(write(SOUL, "简短。"))),
    ("soul-too-long", synced(append(SOUL, "word " * 900)), append(SOUL, "字" * 3000)),
    ("soul-reset", write(SOUL, STOCK_SOUL), both(write(SOUL, STOCK_SOUL), lambda home: Grid(home).init())),
    ("soul-changed", soul_edited(during_turn=True), soul_edited(during_turn=False)),
    (
        "scanner-block",
        append(SOUL, "- Raid Mythic on Fridays.\n"),
        append(SOUL, "- Mythical beasts are fine ✅.\n"),
    ),
    ("scanner-block", hot("The user is a 👨\u200d💻."), hot("The user is a 💻 person.")),
    ("byte-order-mark", write(MEMORY, "\ufeffTea is at four."), swap(SOUL, "# Soul", "\ufeff# Soul")),
    (
        "wrong-encoding",
        write(MEMORY, "每天备份照片".encode("gbk")),
        write("knowledge/wiki/a.md", "备份照片".encode("gbk")),
    ),
    (
        "no-separators",
        hot("# Notes\n- Tea is at four.\n- The van is grey."),
        hot("Shopping:\n- eggs\n- milk"),
    ),
    ("loose-separators", write(MEMORY, "Tea.\n\n§\n\nVans.\n"), write(MEMORY, "Tea.\r\n§\r\nVans.\r\n")),
    ("too-many-pins", filled(12, mark="📌 "), filled(10, mark="📌 ")),
    ("hermes-cannot-read", foreign_memory(0o600), foreign_memory(0o644)),
    ("private-in-hot", both(synced(make_private), checkpoint(1)), synced(both(make_private, checkpoint(1)))),
    (
        "broken-settings",
        write("grid.yaml", "budget: lots\n"),
        write("grid.yaml", "budget: 3000\ncolour: red\n"),
    ),
    (
        "unreadable-file",
        write("knowledge/wiki/a.md", b"\xff\xd8\xff"),
        write("knowledge/wiki/a.jpg", b"\xff\xd8\xff"),
    ),
    ("broken-header", domain("van", "keywords: [van"), domain("van", "title: Van: notes\nkeywords: [van]")),
    (
        "dangling-path",
        append(SOUL, "| 「van」 | → knowledge/domains/van.md |\n"),
        append(SOUL, f"| 「RAID」 | → {NAS} |\n"),
    ),
    ("dangling-path", hot("Older notes → knowledge/domains/van.md"), hot(f"Older notes → {NAS}")),
    (
        "dangling-path",
        append("knowledge/references/domain-index.md", "\n## Van\nFile: knowledge/domains/van.md\n"),
        append("knowledge/references/domain-index.md", f"\n## Box\nFile: /data/{NAS}\n"),
    ),
    (
        "dangling-link",
        notes("See [[van]]."),
        notes("See [[memory-grid|the grid]], and write links as `[[van]]`."),
    ),
    (
        "dangling-link",
        notes("See [it](van.md)."),
        notes("See [it](memory-grid.md) and [this](https://example.org/a.md)."),
    ),
    (
        "empty-domain",
        domain("van", "keywords: [van]", "# Van\n## History\n"),
        domain("van", "keywords: [van]", "Grey."),
    ),
    ("no-keywords", domain("van", "title: Van"), write("knowledge/domains/inbox.md", "- Tea is at four.\n")),
    ("shared-keyword", domain("van", "keywords: [ｎａｓ]"), domain("van", "keywords: [NAS + van]")),
    ("everyday-keyword", domain("van", "keywords: [今天]"), domain("van", "keywords: [今天 + 货车, 猫, AI]")),
    ("stale-block", swap(NAS, "[NAS]", "[NAS, RAID]"), swap(SOUL, "|---|---|", "| ----- | ----- |")),
    (
        "broken-markers",
        swap(SOUL, "hermes-grid:end", "end"),
        append(SOUL, "The block ends at `hermes-grid:end`.\n"),
    ),
    (
        "missing-skill",
        domain("van", "keywords: [van]\nskills: [snap]"),
        both(write("skills/ops/snap/SKILL.md", STEPS), domain("van", "keywords: [van]\nskills: [snap]")),
    ),
    (
        "missing-project",
        domain("van", "keywords: [van]\nprojects: [shed]"),
        both(write("projects/shed/README.md", "# Shed\n"), domain("van", "keywords: [van]\nprojects: [shed]")),
    ),
    (
        "plugin-absent",
        write("config.yaml", "plugins:\n  enabled: [hermes-grid]\n"),
        write("config.yaml", "plugins:\n  enabled: [x]\n"),
    ),
    ("plugin-failing", both(good_turn, hook_fault), both(hook_fault, lambda home: time.sleep(0.01), good_turn)),
    ("job-stopped", job_ran(12), job_ran(8)),
    (
        "near-duplicate",
        notes("Backups go to the spare disk nightly.", "Nightly backups go to the spare disk."),
        notes("Backups go to the spare disk nightly.", "Photos go to the main disk weekly."),
    ),
    (
        "near-duplicate",
        hot("用户每周五下午提交周报。", "用户每周五下午提交周报"),
        hot("用户每周五下午提交周报。", "用户每周一上午参加例会。"),
    ),
    (
        "contradiction",
        notes("The web port is 8080.", "The web port is 9090."),
        notes("The web port is 8080.", "The SSH port is 22."),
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
    ("stale-checkpoint", checkpoint(20), checkpoint(10)),
    (
        "credential",
        notes(f"Deploy with {TOKEN}"),
        notes("Fixed in commit 3f5a9c1e7b2d4f6a8c0e1b3d5f7a9c2e4b6d8f0a."),
    ),
    (
        "credential",
        notes("The router password is Tr0ub4dor"),
        notes("The password is in secrets/router.txt; password: $PW"),
    ),
    (
        "credential",
        notes("路由器密码：abc12345"),
        notes("密码放在1Password里，令牌三十天过期，密码是8位以上。"),
    ),
    ("open-vault", mode("secrets", 0o755), write("secrets/router.txt", f"password: {TOKEN}")),
    (
        "merge-markers",
        append(NAS, "\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n"),
        append(NAS, "```\n<<<<<<< a\n=======\n>>>>>>> b\n```\n"),
    ),
    (
        "conflict-copy",
        write("memories/MEMORY.sync-conflict-1.md", "x"),
        write("memories/MEMORY.md.bak.1780000000", "x"),
    ),
    (
        "file-name",
        domain("My_Van", "keywords: [van]"),
        both(domain("货车-2", "keywords: [van]"), write("Notes_B.md", "x")),
    ),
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
    (
        "standing-rule",
        hot("The user must never be called after ten."),
        hot("📌 The user must never be called after ten."),
    ),
    (
        "first-person",
        hot("I take the early train."),
        hot('The user read "I Capture the Castle" and Henry I in May.'),
    ),
    ("worded-as-order", hot("Use metric units."), hot("Users of the van prefer metric units.")),
    (
        "many-facts",
        hot("Tea is hot. Vans are grey; cats purr. Rye is dark."),
        hot("Dr. Li uses v1.2.3, e.g. on a.b.c. It works."),
    ),
    (
        "skill-without-steps",
        write("skills/snap/SKILL.md", "---\nname: snap\n---\nSnapshots matter.\n"),
        write("skills/snap/SKILL.md", STEPS),
    ),
]
