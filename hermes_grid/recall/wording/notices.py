"""Upkeep that the owner's opening mentions: what tidying waits for or did, and what the weekly check found."""

from __future__ import annotations

from hermes_grid.index.view import View
from hermes_grid.store import own_files, places
from hermes_grid.store.model_calls import ModelCalls
from hermes_grid.store.notices import take_count, take_findings, take_weekly_turn
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import clip, count, one_line

_WORTH_TIDYING = 20
_FINDINGS_ROOM = 130
_RULES = "rule or safety limit", "rules or safety limits"
_MOST_CUT_RULES, _LONGEST_CUT_RULE = 3, 400


def take_notices(view: View, *, is_chat: bool) -> str:
    if not view.caller.is_alone:
        return ""
    notices = [
        _cut_rules(view, is_chat),
        _restored_rules(view.tree, is_chat),
        _waiting_notes(view, is_chat),
        _tidied_away(view.tree, is_chat),
        _new_findings(view.tree, is_chat),
        _awaiting_approval(view.tree, is_chat),
    ]
    lines = list(filter(None, notices))
    return "\n".join([view.tree.say("## Upkeep", "## 维护"), *lines]) if lines else ""


def _cut_rules(view: View, is_chat: bool) -> str:
    """One whose whole text is known is named until it is restored, and a doubtful one once."""
    tree, command = view.tree, "/grid check --fix" if is_chat else "hermes-grid check --fix"
    if tree.exists(places.NO_CUT_RULES) or view.is_partial:
        return ""
    from hermes_grid.recall.remnants import find_remnants  # needed once, and slow to import

    cut = [remnant for remnant in find_remnants(view) if remnant.is_rule_or_limit]
    if not (tree.dry_run or any(remnant.original for remnant in cut)):
        own_files.save(tree.home, places.NO_CUT_RULES, "")
    lead = tree.say(
        f"Only a piece may be left of {count(len(cut), *_RULES)}, which can change the meaning. "
        f"Go by the whole text, or ask. Tell the user; `{command}` mends it or says how.",
        f"有 {len(cut)} 条规则或安全禁忌可能只剩残片，意思也许变了。"
        f"请以完整原文为准，没有原文就先问。请告诉用户，输入 `{command}` 可修复或查看办法。",
    )
    lines = [
        tree.say(f'- "{entry.text}" was cut from "{original}"', f"- 「{entry.text}」截自「{original}」")
        if original
        else f"- {entry.text}"
        for _, entry, original, _ in cut
        if not entry.is_suspect
    ]
    short = [one_line(line) for line in lines if len(line) <= _LONGEST_CUT_RULE]
    return "\n".join([lead, *short[:_MOST_CUT_RULES]]) if cut else ""


def _restored_rules(tree: Tree, is_chat: bool) -> str:
    number, command = take_count(tree, places.RESTORED), "/grid log" if is_chat else "hermes-grid log"
    if not number:
        return ""
    return tree.say(
        f"Restored, since only a piece was left: {count(number, *_RULES)}. "
        f"Tell the user; `{command}` shows the text.",
        f"有 {number} 条规则或安全禁忌曾只剩残片，现已恢复。请告诉用户，输入 `{command}` 可看详情。",
    )


def _waiting_notes(view: View, is_chat: bool) -> str:
    tree = view.tree
    if len(view.untidied(_WORTH_TIDYING)) < _WORTH_TIDYING:
        return ""
    is_automatic = is_chat and tree.settings.tidy and not ModelCalls(tree.home).error
    if is_automatic or not take_weekly_turn(tree, places.TIDY_REMINDER):
        return ""
    waiting = len(view.untidied())
    english, chinese = "grid_tidy, or `hermes-grid tidy --task`", "grid_tidy，或 `hermes-grid tidy --task`"
    if is_chat:
        english = "grid_tidy; `/grid tidy on` makes it automatic"
        chinese = "用 grid_tidy；用户输入 `/grid tidy on` 则会自动整理"
    return tree.say(
        f"{waiting:,} notes wait for a domain and cues. Offer to tidy them ({english}).",
        f"有 {waiting:,} 条笔记还没归类、没有线索词。可以问问用户要不要整理（{chinese}）。",
    )


def _tidied_away(tree: Tree, is_chat: bool) -> str:
    number, command = take_count(tree, places.TIDIED_AWAY), "/grid log" if is_chat else "hermes-grid log"
    if not number:
        return ""
    return tree.say(
        f"Tidying corrected or time-limited {count(number, 'note')}. Tell the user; `{command}` lists them.",
        f"自动整理把 {number} 条笔记作了更正或设了期限。请告诉用户，输入 `{command}` 可看详情。",
    )


def _new_findings(tree: Tree, is_chat: bool) -> str:
    found = take_findings(tree)
    if not found:
        return ""
    listed = clip(one_line("; ".join(dict.fromkeys(found))), _FINDINGS_ROOM)
    command = "/grid check" if is_chat else "hermes-grid check"
    return tree.say(
        f"The weekly check found {count(len(found), 'new problem')} ({listed}). "
        f"Tell the user; `{command}` has details.",
        f"每周体检发现 {len(found)} 个新问题（{listed}）。请告诉用户，输入 `{command}` 可看详情。",
    )


def _awaiting_approval(tree: Tree, is_chat: bool) -> str:
    number = len(own_files.names_in(tree.home, places.PROPOSALS))
    command = "/grid pending" if is_chat else "hermes-grid pending"
    # With approval off, only a plan's doubts wait, and nothing is held up by them.
    if not number or not (tree.settings.needs_approval or take_weekly_turn(tree, places.PENDING_REMINDER)):
        return ""
    return tree.say(
        f"Waiting for the user's approval: {count(number, 'write')}. Tell them; `{command}` lists them.",
        f"有 {number} 条改动在等用户批准。请告诉用户，输入 `{command}` 可看详情。",
    )
