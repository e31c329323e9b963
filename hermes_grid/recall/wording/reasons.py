"""Why a message loaded what it did."""

from __future__ import annotations

from hermes_grid.index import kinds
from hermes_grid.recall.match import Match
from hermes_grid.recall.wording.context import Context
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview


def reasons(context: Context) -> list[str]:
    say = context.tree.say
    lines = [line for match in context.selection.matches for line in _of_match(context.tree, match)]
    for item in context.revived:
        text, words = preview(item.entry.text, 50), ", ".join(item.words)
        place = f"{item.path}:{item.entry.line}"
        lines.append(
            say(f'Revived "{text}" ({place}): shares {words}', f"唤回「{text}」（{place}）：都提到了 {words}")
        )
    for path, entry in context.suspects:
        place = f"{path}:{entry.line}"
        lines.append(
            say(f"Withheld {place}: it reads like a prompt injection", f"未加载 {place}：疑似提示注入")
        )
    return lines or [
        say(
            "Nothing loads: no keyword was said and no older note fits.",
            "没有加载：消息里没有关键词，也没有相符的旧记忆。",
        )
    ]


def public_reasons(context: Context) -> list[str]:
    """Those that may be kept and shown later to someone else."""
    matches = (match for match in context.selection.matches if not match.file.is_private)
    return [line for match in matches for line in _of_match(context.tree, match)]


def _of_match(tree: Tree, match: Match) -> list[str]:
    say, subject = tree.say, match.subject
    name = subject.slug if match.file.kind == kinds.DOMAIN else say("skill ", "技能 ") + subject.title
    lines = []
    if said := ", ".join(match.keywords):
        lines.append(say(f"{name}: the message says {said}", f"{name}：消息里有关键词 {said}"))
    if words := ", ".join(match.fitting_words):
        lines.append(
            say(f"{name}: no keyword, but its text fits: {words}", f"{name}：没有关键词，但内容相符：{words}")
        )
    if excepted := ", ".join(match.excepted):
        phrases = ", ".join(subject.all("not"))
        english = f"{name}: {excepted} does not count inside a `not` phrase ({phrases})"
        lines.append(say(english, f"{name}：{excepted} 只出现在排除短语里（{phrases}），不算命中"))
    return lines
