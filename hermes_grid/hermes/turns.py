"""What surrounds a turn in Hermes: watching SOUL.md, and the records that `/grid` and `check` read."""

from __future__ import annotations

import json
import time

from hermes_grid.documents import records
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.turn import Turn
from hermes_grid.recall.wording.reasons import public_reasons, reasons
from hermes_grid.store import backlog, own_files, places
from hermes_grid.store.faults import log_fault
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.tree import Tree

_MOST_SAVED = 8
_MOST_CONVERSATIONS = 30


def notice_soul_edit(tree: Tree, *, during_turn: bool) -> None:
    if backlog.is_soul_edited(tree.home):
        from hermes_grid.store import writer  # rare, and slow to import

        writer.notice_soul_edit(tree, during_turn=during_turn)


def record_turn(tree: Tree, turn: Turn) -> None:
    context = turn.context
    if context.text or context.selection.domains:
        told = (
            [reason.text for reason in reasons(context)] if tree.speaker.is_local else public_reasons(context)
        )
        last: dict[str, object] = {"reasons": told, "caller": tree.caller}
    else:
        last = load_state(tree.home, places.LAST_TURN)
    own_files.overwrite(tree.home, places.LAST_TURN, json.dumps(last | {"time": time.time()}).encode())
    if tree.settings_problem:
        log_fault(tree.home, str(tree.settings_problem))


def last_reasons(tree: Tree) -> list[str]:
    """Why the last context loaded, if it was this caller's."""
    last = load_state(tree.home, places.LAST_TURN, reasons=list, caller=list)
    return last["reasons"] if last and last["caller"] == list(tree.caller) else []


def hot_rules_at_start(view: View, session: str, *, is_first: bool) -> tuple[str, ...]:
    """Hermes gives a conversation the hot files once, and never says that they have changed."""
    home = view.tree.home
    known = load_state(home, places.HOT_RULES)
    rules = known.pop(session, [])
    if is_first:
        entries = view.all_entries(kinds.HOT)
        now = [entry.in_full for _, entry in entries if entry.marks.kind == records.RULE]
        if now != rules:
            save_state(
                home, places.HOT_RULES, dict(list(known.items())[-_MOST_CONVERSATIONS:]) | {session: now}
            )
        return tuple(now)
    return tuple(map(str, rules)) if isinstance(rules, list) else ()


def note_saved(tree: Tree, texts: list[str]) -> None:
    """Hermes writes the result of its own tool, so what these may replace is said with the next turn."""
    if texts and tree.caller.may_decide:
        waiting = load_state(tree.home, places.JUST_SAVED, texts=list).get("texts", [])
        save_state(tree.home, places.JUST_SAVED, {"texts": [*waiting, *texts][-_MOST_SAVED:]})


def take_saved(tree: Tree) -> tuple[str, ...]:
    waiting = load_state(tree.home, places.JUST_SAVED, texts=list).get("texts", [])
    if not (waiting and tree.caller.is_alone_in_person):  # what was saved may be private
        return ()
    own_files.remove(tree.absolute(places.JUST_SAVED))
    return tuple(map(str, waiting))
