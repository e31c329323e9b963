"""Checks on what the model gets in every conversation."""

from __future__ import annotations

import time
from collections.abc import Iterator

from hermes_grid.documents import hot
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.documents.pointer import pointer_target
from hermes_grid.health.finding import Finding
from hermes_grid.health.survey import Survey
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.store import history, places
from hermes_grid.store.history import Record
from hermes_grid.text.markup.entry_list import SEPARATOR, split_entries
from hermes_grid.text.signs import threats

FIX = "Run `hermes-grid check --fix`.", "运行 `hermes-grid check --fix` 即可修复。"
_WEEK = 7 * 86400


def fullness(survey: Survey) -> Iterator[Finding]:
    for path in survey.hot_files:
        entries, limit = split_entries(survey.text(path)), survey.tree.limit_of(path)
        size, pinned = hot.size_of(entries), hot.size_of([entry for entry in entries if hot.is_pinned(entry)])
        usage = f"{size:,}/{limit:,} ({size / limit:.0%})"
        if size > limit:
            english, chinese = (
                f"It is over its limit, at {usage}, so Hermes cannot add to it.",
                f"已超过上限：{usage}，Hermes 无法再写入。",
            )
            yield survey.finding("over-limit", path, 1, f"{english} {FIX[0]}", chinese + FIX[1])
        elif size > limit * survey.tree.settings.demote_at and path == places.MEMORY:
            english = (
                f"It is nearly full, at {usage}. Run `hermes-grid demote` to move older entries into domains."
            )
            yield survey.finding(
                "memory-full",
                path,
                1,
                english,
                f"快满了：{usage}。运行 `hermes-grid demote` 把较早的条目移进域文件。",
            )
        elif size > limit * survey.tree.settings.demote_at:
            english = (
                f"It is nearly full, at {usage}. Shorten it, or entries will be demoted when room is needed."
            )
            yield survey.finding(
                "profile-full", path, 1, english, f"快满了：{usage}。请精简，否则需要空间时会有条目被降级。"
            )
        if pinned > limit / 2:
            yield survey.finding(
                "too-many-pins",
                path,
                next(entry.line for entry in survey.hot_entries(path) if hot.is_pinned(entry.text)),
                f"Pinned entries take {pinned / limit:.0%} of the room. "
                "Unpin some, or move lasting rules to SOUL.md.",
                f"置顶条目占了 {pinned / limit:.0%} 的空间。请取消一些置顶，或把长期规则移到 SOUL.md。",
            )


def soul(survey: Survey) -> Iterator[Finding]:
    tree, path = survey.tree, places.SOUL
    if path in survey.problems:
        return
    edits = soul_edits(tree.home)
    remedy = (
        "Run `hermes-grid init`, and write your rules in it.",
        "请运行 `hermes-grid init`，再写入你的规则。",
    )
    if edits:
        number = edits[0].id
        remedy = (
            f"`hermes-grid undo {number}` brings back the earlier text.",
            f"运行 `hermes-grid undo {number}` 可以恢复之前的内容。",
        )
    by_agent = [edit for edit in edits if edit.command == history.EDIT_DURING_TURN]
    if not survey.own_text(path).strip():
        english, chinese = (
            "It is missing or empty, so the agent has none of your rules.",
            "文件不存在或是空的，助手读不到你的规则。",
        )
        yield survey.finding("soul-missing", path, 1, f"{english} {remedy[0]}", chinese + remedy[1])
    elif is_reset_soul(survey):
        english, chinese = (
            "It is Hermes' default text, which replaces a lost file.",
            "内容变成了 Hermes 的默认文字，原文件可能丢了。",
        )
        yield survey.finding("soul-reset", path, 1, f"{english} {remedy[0]}", chinese + remedy[1])
    elif by_agent:
        number = by_agent[0].id
        english = (
            f"It changed while the agent was working. If that was not you, run `hermes-grid undo {number}`."
        )
        yield survey.finding(
            "soul-changed",
            path,
            1,
            english,
            f"助手工作期间它被改动过。如果不是你改的，请运行 `hermes-grid undo {number}`。",
        )
    size, limit = len(survey.text(path).strip()), tree.settings.soul_limit
    if size > limit:
        english = (
            f"It has {size:,} characters, over {limit:,}, "
            "and is sent with every message. Move detail into domains."
        )
        yield survey.finding(
            "soul-too-long",
            path,
            1,
            english,
            f"共 {size:,} 字，超过 {limit:,} 字，而且每条消息都会带上。请把细节移进域文件。",
        )


def soul_edits(home: str) -> list[Record]:
    """Others' edits to SOUL.md in the last week that still stand, newest first."""
    records = history.read_records(home)
    undone = history.undone_ids(records)
    return [r for r in records if r.is_observed and r.id not in undone and time.time() - r.time < _WEEK]


def is_reset_soul(survey: Survey) -> bool:
    was_set_up = survey.tree.exists(places.DIRECTORY) or survey.tree.exists(places.INDEX)
    return was_set_up and survey.tree.layout.is_stock_soul(survey.text(places.SOUL))


def scanner_hits(survey: Survey) -> Iterator[Finding]:
    if not survey.tree.layout.strict_files:
        return
    scanner, text = survey.tree.layout, survey.text(places.SOUL)
    if objection := scanner.objection(text, threats.SOUL):
        numbered = enumerate(text.split("\n"), 1)
        line = next((number for number, content in numbered if scanner.objection(content, threats.SOUL)), 1)
        words = survey.quote(places.SOUL, line, objection)
        english = f'Hermes drops the whole file because of "{words}". Reword or delete that.'
        yield survey.finding(
            "scanner-block",
            places.SOUL,
            line,
            english,
            f"因为「{words}」，Hermes 会屏蔽整个文件。请改写或删掉。",
        )
    for path in survey.hot_files:
        for entry in survey.hot_entries(path):
            if objection := scanner.objection(entry.text, threats.MEMORY):
                lines = enumerate(entry.text.split("\n"), entry.line)
                line = next(
                    (n for n, content in lines if scanner.objection(content, threats.MEMORY)), entry.line
                )
                words = survey.quote(path, line, objection)
                english = f'Hermes hides this entry because of "{words}". Reword it, or move it to a domain.'
                yield survey.finding(
                    "scanner-block",
                    path,
                    line,
                    english,
                    f"因为「{words}」，Hermes 会屏蔽这一条。请改写，或移进域文件。",
                )


def encodings(survey: Survey) -> Iterator[Finding]:
    for path in [places.SOUL, *survey.hot_files]:
        decoded = survey.decoded(path)
        if decoded and decoded.encoding != "utf-8":
            name = decoded.encoding.upper()
            english, chinese = (
                f"It is saved as {name}, and Hermes reads only UTF-8.",
                f"它是 {name} 编码，而 Hermes 只认 UTF-8。",
            )
            yield survey.finding("wrong-encoding", path, 1, f"{english} {FIX[0]}", chinese + FIX[1])
        elif decoded and decoded.mark and path != places.SOUL:
            english, chinese = (
                "A byte order mark makes Hermes hide the first entry.",
                "文件开头的 BOM 会让 Hermes 屏蔽第一条。",
            )
            yield survey.finding("byte-order-mark", path, 1, f"{english} {FIX[0]}", chinese + FIX[1])


def separators(survey: Survey) -> Iterator[Finding]:
    for path in survey.hot_files:
        entries, text = survey.hot_entries(path), survey.text(path)
        command = "hermes-grid memory split" + " --user" * (path == places.USER)
        for entry in entries:
            if (notes := len(hot.parts_of(entry.text, is_alone=len(entries) == 1))) > 1:
                english = (
                    f"Hermes sees these {notes} notes as one entry, "
                    f"so one edit could erase them all. Run `{command}`."
                )
                yield survey.finding(
                    "no-separators",
                    path,
                    entry.line,
                    english,
                    f"这 {notes} 条在 Hermes 看来是一条，改一处就可能全部丢失。请运行 `{command}`。",
                )
        if text.strip() != SEPARATOR.join(entry.text for entry in hot.read_entries(text)):
            english, chinese = (
                "Blank space around § makes Hermes refuse edits.",
                "§ 前后多余的空白会让 Hermes 拒绝修改。",
            )
            yield survey.finding(
                "loose-separators", path, survey.line_with(path, "§"), f"{english} {FIX[0]}", chinese + FIX[1]
            )


def private_traces(survey: Survey) -> Iterator[Finding]:
    private = {d.path for d in survey.domains if d.is_private and d.path not in survey.problems}
    for path in survey.hot_files if private else []:
        text = survey.text(path)
        lines = [n for n, line in enumerate(text.split("\n"), 1) if pointer_target(line) in private]
        lines += [start + 1 for c, start, _ in find_checkpoints(text) if domain_of(survey.view, c) in private]
        for line in lines:
            english, chinese = (
                "This belongs to a private domain, and group chats receive this file.",
                "这属于私密域，而群聊也会收到这个文件。",
            )
            yield survey.finding("private-in-hot", path, line, f"{english} {FIX[0]}", chinese + FIX[1])


CHECKS = (fullness, soul, scanner_hits, encodings, separators, private_traces)
