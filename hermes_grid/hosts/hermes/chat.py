"""The `/grid` command of a chat."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from hermes_grid import approval
from hermes_grid.documents.records import SOURCE_LABELS
from hermes_grid.errors import GridError
from hermes_grid.health.finding import ADVICE
from hermes_grid.hosted import HostedGrid
from hermes_grid.hosts.hermes import chat_people
from hermes_grid.hosts.hermes.chat_advice import for_chat
from hermes_grid.outcome import Outcome
from hermes_grid.text.amended import in_one_line
from hermes_grid.text.plain import count, preview
from hermes_grid.text.words.fold import fold

_MOST_LINES = 10
_MOST_NOTES = 6  # of one change
_QUOTES = {'"': '"', "“": "”", "「": "」", "'": "'"}
_ANYONE, _OWNER, _OWNER_IN_PRIVATE = range(3)


class _Command(NamedTuple):
    run: Callable[[HostedGrid, str], list[str]]
    who: int
    usage: tuple[str, str]  # in English and Chinese
    needs_words: bool = False


def answer(grid: HostedGrid, typed: str) -> str:
    tree = grid.tree()
    name, words = [*typed.split(maxsplit=1), "", ""][:2]
    name = chat_people.IN_CHINESE.get(fold(name), fold(name) or "status")
    command, words, caller = _COMMANDS.get(name), _unquoted(words.strip()), tree.caller
    if command is None:
        offered = (each for each in _COMMANDS.values() if caller.may_decide or each.who == _ANYONE)
        return "\n".join(f"/grid {tree.say(*each.usage)}" for each in offered)
    if not caller.may_decide and (command.who != _ANYONE or name == "status"):
        return chat_people.to_guest(tree)
    if command.who == _OWNER_IN_PRIVATE and not caller.is_alone:
        return tree.say(
            "Others can read this chat, so do that in a direct chat.", "这里别人也看得到，请到私聊里进行。"
        )
    if command.needs_words and not words:
        return f"/grid {tree.say(*command.usage)}"
    try:
        return "\n".join(command.run(grid, words))
    except GridError as error:
        return for_chat(error.message(tree.settings.language))


def _unquoted(words: str) -> str:
    return words[1:-1] if len(words) > 2 and _QUOTES.get(words[0]) == words[-1] else words


def _told(outcome: Outcome) -> list[str]:
    return list(map(for_chat, outcome.notes))


def _status(grid: HostedGrid, words: str) -> list[str]:
    more = grid.tree().say("More commands: /grid help", "更多命令：/grid help")
    return [for_chat(grid.status().text), *(_why(grid, "") if grid.last_reasons() else []), more]


def _why(grid: HostedGrid, words: str) -> list[str]:
    say = grid.tree().say
    reasons = grid.try_message(words).reasons if words else grid.last_reasons()
    if not reasons:
        return [say("Nothing was loaded.", "没有加载任何内容。")]
    lead = (
        say("For that message:", "对这句话：")
        if words
        else say("Why the last context loaded:", "上次加载的原因：")
    )
    return [lead, *(f"- {reason}" for reason in reasons)]


def _search(grid: HostedGrid, words: str) -> list[str]:
    say, lines = grid.tree().say, []
    for hit in grid.search(words, _MOST_LINES):
        marks = [say(*SOURCE_LABELS[hit.source]), say("past", "已过期") * hit.past]
        label = " · ".join(filter(None, [hit.date, os.path.basename(hit.path), *marks]))
        lines.append(f"- [{label}] {in_one_line(hit.text, 300)}")
    return lines or [say("Nothing found.", "没有找到。")]


def _domains(grid: HostedGrid, words: str) -> list[str]:
    say, lines = grid.tree().say, []
    for each in grid.domains()[:50]:
        readers = say(", private", ", 私密") if each.private else say(", shared", ", 共享") * each.shared
        keywords = preview(", ".join(each.keywords))
        lines.append(f"- {each.title} ({each.slug}, {each.entries}{readers}): {keywords}".rstrip(": "))
    return lines or [say("There are no domains to show.", "没有可以显示的域。")]


def _log(grid: HostedGrid, words: str) -> list[str]:
    say, lines = grid.tree().say, []
    for change in grid.log(_MOST_LINES):
        undone = say(" (undone)", "（已撤销）") * change.undone
        lines.append(f"{change.id}  {change.time[:16].replace('T', ' ')}  {change.command}{undone}")
        lines += [f"    {for_chat(preview(note, 200))}" for note in change.notes[:_MOST_NOTES]]
    return lines or [say("Nothing has been changed yet.", "还没有任何改动。")]


def _undo(grid: HostedGrid, words: str) -> list[str]:
    if words and not (words.isdecimal() and len(words) < 10):
        raise GridError(
            "give the number of a change, as /grid log shows it.", "请填写 /grid log 里显示的编号。"
        )
    return _told(grid.undo(int(words) if words else None))


def _forget(grid: HostedGrid, words: str) -> list[str]:
    first, _, rest = re.sub(r"(?<!\S)[—–]+(?=purge|yes)", "--", words).partition(" ")  # phones join two hyphens
    if first != "--purge":
        return _told(grid.forget(words))
    if not grid.tree().caller.is_alone:
        raise GridError("erase an entry in a direct chat.", "彻底抹除请在私聊里进行。")
    if rest.lstrip().startswith("--yes "):
        return _told(grid.forget(_unquoted(rest.lstrip().removeprefix("--yes").strip()), purge=True))
    again = grid.tree().say("It cannot be undone. To go ahead, send:", "抹掉后无法恢复。确定的话，请发送：")
    return [*grid.to_be_purged(_unquoted(rest.strip())), again, f"/grid forget --purge --yes {rest.strip()}"]


def _remember(grid: HostedGrid, words: str) -> list[str]:
    text, *replaces = re.split(r"\s(?:--|[—–]+)replaces\s+", words, maxsplit=1)
    return _told(grid.remember(_unquoted(text.strip()), replaces=_unquoted(replaces[0]) if replaces else None))


def _mark(grid: HostedGrid, words: str) -> list[str]:
    kind, note = [*words.split(maxsplit=1), ""][:2]
    return _told(grid.mark(_unquoted(note), kind))


def _is_in_profile(grid: HostedGrid, words: str) -> bool:
    in_memory, in_profile = (
        any(fold(words) in fold(entry.text) for entry in grid.memory_list(user=user)) for user in (False, True)
    )
    return in_profile and not in_memory


def _check(grid: HostedGrid, words: str) -> list[str]:
    say, report = grid.tree().say, grid.check(fix=words.strip("-—") == "fix")
    found = [finding for finding in report.findings if finding.severity != ADVICE]
    lines = [f"- {os.path.relpath(f.path, grid.home)}:{f.line}: {f.message}" for f in found[:_MOST_LINES]]
    if (more := len(found) - _MOST_LINES) > 0:
        lines.append(say(f"And {more} more.", f"另有 {more} 个。"))
    return list(map(for_chat, [*report.fixed, *lines])) or [say("All is well.", "一切正常。")]


def _tidy(grid: HostedGrid, words: str) -> list[str]:
    tree = grid.tree()
    switch = {"on": True, "开": True, "开启": True, "off": False, "关": False, "关闭": False}.get(fold(words))
    if switch is not None:
        return _told(grid.switch_tidying(switch))
    task = grid.tidy_task()
    waiting = len(task.entries) + task.remaining
    lead = tree.say(f"Waiting to be tidied: {count(waiting, 'note')}.", f"有 {waiting} 条笔记等待整理。")
    if tree.settings.tidy:
        return [
            lead,
            tree.say("It is automatic; /grid tidy off stops it.", "已开启自动整理，/grid tidy off 可关闭。"),
            tree.say(
                'Private notes wait until you ask me to "tidy my notes".',
                "私密笔记要等你说“整理笔记”才会整理。",
            ),
        ]
    english = 'Ask me to "tidy my notes", or make it automatic with /grid tidy on.'
    return [lead, tree.say(english, "可以对我说“整理笔记”，或输入 /grid tidy on 开启自动整理。")]


_COMMANDS = {
    "status": _Command(_status, _ANYONE, ("status: how memory is doing", "status：记忆的现状")),
    "search": _Command(_search, _ANYONE, ("search WORDS: find notes", "search 词语：查找笔记"), True),
    "why": _Command(_why, _ANYONE, ("why [MESSAGE]: why notes load", "why [一句话]：笔记为什么加载")),
    "domains": _Command(_domains, _ANYONE, ("domains: list the subjects", "domains：列出所有的域")),
    "remember": _Command(
        _remember,
        _OWNER_IN_PRIVATE,
        (
            "remember TEXT [--replaces WORDS|ID]: save or correct a note",
            "remember 内容 [--replaces 旧词|编号]：记一条笔记，或更正旧的",
        ),
        True,
    ),
    "keep": _Command(
        lambda grid, words: _told(grid.keep_in_soul(words)),
        _OWNER,
        ("keep RULE: put a rule into SOUL.md", "keep 规则：把规则写进 SOUL.md"),
        True,
    ),
    "forget": _Command(
        _forget,
        _OWNER,
        ("forget WORDS|ID: stop a whole note from loading", "forget 词语|编号：整条笔记不再加载"),
        True,
    ),
    "mark": _Command(
        _mark,
        _OWNER_IN_PRIVATE,
        (
            "mark fact|rule|safety WORDS|ID: say what a note is",
            "mark 事实|规则|禁忌 词语|编号：说明一条笔记是什么",
        ),
        True,
    ),
    "release": _Command(
        lambda grid, words: _told(grid.release(words)),
        _OWNER_IN_PRIVATE,
        (
            "release [ID]: see the notes that are held back, or let one load",
            "release [编号]：查看或放行被扣下的笔记",
        ),
    ),
    "pin": _Command(
        lambda grid, words: _told(grid.memory_pin(words, user=_is_in_profile(grid, words))),
        _OWNER,
        ("pin WORDS: keep an entry in every conversation", "pin 词语：置顶，每次对话都带上"),
        True,
    ),
    "unpin": _Command(
        lambda grid, words: _told(grid.memory_unpin(words, user=_is_in_profile(grid, words))),
        _OWNER,
        ("unpin WORDS: let it be demoted again", "unpin 词语：取消置顶"),
        True,
    ),
    "restore": _Command(
        lambda grid, words: _told(grid.memory_restore(words)),
        _OWNER_IN_PRIVATE,
        ("restore WORDS: bring a demoted entry back", "restore 词语：把降级的条目放回来"),
        True,
    ),
    "close": _Command(
        lambda grid, words: _told(grid.close_checkpoint(words)),
        _OWNER,
        ("close DOMAIN: close its checkpoint", "close 域：关闭它的断点"),
        True,
    ),
    "private": _Command(
        lambda grid, words: _told(grid.make_private(words)),
        _OWNER,
        ("private WORDS|DOMAIN: keep those notes for you alone", "private 词语|域：设为私密，只给你一个人"),
        True,
    ),
    "share": _Command(
        lambda grid, words: _told(grid.set_domain(words, shared=True)),
        _OWNER,
        ("share DOMAIN: let guests read it", "share 域：让访客也能看到"),
        True,
    ),
    "unshare": _Command(
        lambda grid, words: _told(grid.set_domain(words, shared=False)),
        _OWNER,
        ("unshare DOMAIN: stop that", "unshare 域：不再共享"),
        True,
    ),
    "guest": _Command(
        chat_people.as_guest,
        _ANYONE,
        ("guest [MESSAGE]: what a guest here would see", "guest [一句话]：这里的访客能看到什么"),
    ),
    "mine": _Command(
        chat_people.mine, _OWNER, ("mine [off]: only you can read this group", "mine [off]：这个群只有你自己")
    ),
    "owner": _Command(
        chat_people.owner,
        _OWNER,
        ("owner [add|remove ID]: see or change the owners", "owner [add|remove 编号]：查看或增减主人"),
    ),
    "check": _Command(_check, _OWNER_IN_PRIVATE, ("check [--fix]: look for faults", "check [--fix]：体检")),
    "tidy": _Command(_tidy, _OWNER, ("tidy [on|off]: file notes automatically", "tidy [on|off]：自动整理笔记")),
    "pending": _Command(
        lambda grid, words: _told(approval.pending(grid)),
        _OWNER_IN_PRIVATE,
        ("pending: writes that wait for your approval", "pending：等你批准的改动"),
    ),
    "approve": _Command(
        lambda grid, words: _told(approval.approve(grid, words)),
        _OWNER_IN_PRIVATE,
        ("approve ID|all: let them be saved", "approve 编号|all：批准保存"),
        True,
    ),
    "reject": _Command(
        lambda grid, words: _told(approval.reject(grid, words)),
        _OWNER_IN_PRIVATE,
        ("reject ID|all: drop them", "reject 编号|all：拒绝保存"),
        True,
    ),
    "log": _Command(_log, _OWNER_IN_PRIVATE, ("log: the latest changes", "log：最近的改动")),
    "undo": _Command(_undo, _OWNER_IN_PRIVATE, ("undo [NUMBER]: take a change back", "undo [编号]：撤销改动")),
}
