"""Upkeep that the owner's opening mentions: what tidying waits for or did, and what the weekly check found."""

from __future__ import annotations

from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.store import own_files, places
from hermes_grid.store.model_calls import ModelCalls
from hermes_grid.store.notices import take_count, take_findings, take_weekly_turn
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import clip, one_line

_WORTH_TIDYING = 20
_FINDINGS_ROOM = 130
_MOST_CUT_RULES, _LONGEST_CUT_RULE = 3, 400


def take_notices(view: View) -> str:
    if not view.caller.is_alone:
        return ""
    notices = [
        _cut_rules(view),
        _restored_rules(view.tree),
        _waiting_notes(view),
        _tidied_away(view.tree),
        _new_findings(view.tree),
        _awaiting_approval(view.tree),
    ]
    lines = list(filter(None, notices))
    return "\n".join([view.tree.say("## Upkeep"), *lines]) if lines else ""


def _cut_rules(view: View) -> str:
    """One whose whole text is known is named until it is restored, and a doubtful one once."""
    tree = view.tree
    if tree.exists(places.NO_CUT_RULES) or view.is_partial:
        return ""
    from hermes_grid.recall.remnants import find_remnants  # needed once, and slow to import

    cut = [remnant for remnant in find_remnants(view) if remnant.is_rule_or_limit]
    if not (tree.dry_run or any(remnant.original for remnant in cut)):
        own_files.save(tree.home, places.NO_CUT_RULES, "")
    lead = tree.say(
        "Only a piece may be left of {rules}, which can change the meaning. "
        "Go by the whole text, or ask. Tell the user; `{command[check]} --fix` mends it or says how.",
        rules=_rules(len(cut)),
    )
    lines = [
        tree.say('- "{text}" was cut from "{original}"', text=entry.text, original=original)
        if original
        else f"- {entry.text}"
        for _, entry, original, _ in cut
        if not entry.is_suspect
    ]
    short = [one_line(line) for line in lines if len(line) <= _LONGEST_CUT_RULE]
    return "\n".join([lead, *short[:_MOST_CUT_RULES]]) if cut else ""


def _rules(number: int) -> Count:
    return Count(number, "rule or safety limit", "rules or safety limits")


def _restored_rules(tree: Tree) -> str:
    number = take_count(tree, places.RESTORED)
    if not number:
        return ""
    return tree.say(
        "Restored, since only a piece was left: {rules}. Tell the user; `{command[log]}` shows the text.",
        rules=_rules(number),
    )


def _waiting_notes(view: View) -> str:
    tree = view.tree
    if len(view.untidied(_WORTH_TIDYING)) < _WORTH_TIDYING:
        return ""
    is_automatic = tree.is_in_chat and tree.settings.tidy and not ModelCalls(tree.home).error
    if is_automatic or not take_weekly_turn(tree, places.TIDY_REMINDER):
        return ""
    how = Message("grid_tidy, or `hermes-grid tidy --task`")
    if tree.is_in_chat:
        how = Message("grid_tidy; `/grid tidy on` makes it automatic")
    return tree.say(
        "{number:,} notes wait for a domain and cues. Offer to tidy them ({how}).",
        number=len(view.untidied()),
        how=how,
    )


def _tidied_away(tree: Tree) -> str:
    number = take_count(tree, places.TIDIED_AWAY)
    if not number:
        return ""
    return tree.say(
        "Tidying corrected or time-limited {notes}. Tell the user; `{command[log]}` lists them.",
        notes=Count(number, "note", "notes"),
    )


def _new_findings(tree: Tree) -> str:
    found = take_findings(tree)
    if not found:
        return ""
    listed = clip(one_line("; ".join(dict.fromkeys(found))), _FINDINGS_ROOM)
    return tree.say(
        "The weekly check found {problems} ({listed}). Tell the user; `{command[check]}` has details.",
        problems=Count(len(found), "new problem", "new problems"),
        listed=listed,
    )


def _awaiting_approval(tree: Tree) -> str:
    number = len(own_files.names_in(tree.home, places.PROPOSALS))
    # With approval off, only a plan's doubts wait, and nothing is held up by them.
    if not number or not (tree.settings.needs_approval or take_weekly_turn(tree, places.PENDING_REMINDER)):
        return ""
    return tree.say(
        "Waiting for the user's approval: {writes}. Tell them; `{command[pending]}` lists them.",
        writes=Count(number, "write", "writes"),
    )
