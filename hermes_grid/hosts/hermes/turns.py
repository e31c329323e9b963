"""What surrounds a turn in Hermes: watching SOUL.md, and the records that `/grid` and `check` read."""

from __future__ import annotations

import json
import time
from contextlib import suppress

from hermes_grid import model, places, store
from hermes_grid.edits.arrivals import arrive
from hermes_grid.errors import GridError
from hermes_grid.hosts import hermes
from hermes_grid.index import kinds
from hermes_grid.index.cache import part_of_a_turn, run_job
from hermes_grid.index.view import View
from hermes_grid.recall.reasons import public_reasons, reasons
from hermes_grid.recall.turn import Conversation, Turn, take_turn
from hermes_grid.store import own_files
from hermes_grid.store.caller import Caller
from hermes_grid.store.notices import log_fault
from hermes_grid.store.own_files import is_soul_edited, load_state, save_state
from hermes_grid.store.tree import Tree

_MOST_SAVED = 8
_MOST_CONVERSATIONS = 30


def catch_up_with_hermes(tree: Tree) -> None:
    """It announces neither an edit to SOUL.md nor a write to a hot file that the user has approved."""
    notice_soul_edit(tree, during_turn=False)
    if own_files.names_in(tree.home, places.DISPLACED):
        with suppress(GridError):
            run_job(Tree(tree.layout, Caller(is_agent=True, patience=1)), hermes.displaced.settle)


@part_of_a_turn
def take_hermes_turn(view: View, message: str, conversation: Conversation, called: str, is_first: bool) -> Turn:
    caller = arrive(view, called)
    with view.reading():
        has_prompt = not (conversation.is_unattended or caller.is_guest)
        rules = _hot_rules_at_start(view, conversation.session, is_first=is_first) if has_prompt else ()
        turn = take_turn(
            view, message, conversation._replace(just_saved=_take_saved(view.tree), hot_rules=rules)
        )
    _record_turn(view.tree, turn)
    return turn


def notice_soul_edit(tree: Tree, *, during_turn: bool) -> None:
    if is_soul_edited(tree.home):
        store.writer.notice_soul_edit(tree, during_turn=during_turn)


def _record_turn(tree: Tree, turn: Turn) -> None:
    context = turn.context
    if context.text or context.selection.domains:
        told = (
            [reason.text for reason in reasons(context)] if tree.speaker.is_local else public_reasons(context)
        )
        last: dict[str, object] = {"reasons": told, "caller": _audience(tree)}
    else:
        last = load_state(tree.home, places.LAST_TURN)
    own_files.overwrite(tree.home, places.LAST_TURN, json.dumps(last | {"time": time.time()}).encode())
    if tree.settings_problem:
        log_fault(tree.home, str(tree.settings_problem))


def last_reasons(tree: Tree) -> list[str]:
    """Why the last context loaded, if it was this caller's."""
    last = load_state(tree.home, places.LAST_TURN, reasons=list, caller=list)
    return last["reasons"] if last and last["caller"] == _audience(tree) else []


def _audience(tree: Tree) -> list[object]:
    return [tree.caller.role, tree.caller.place, tree.caller.is_job]


def _hot_rules_at_start(view: View, session: str, *, is_first: bool) -> tuple[str, ...]:
    """Hermes gives a conversation the hot files once, and never says that they have changed."""
    home = view.tree.home
    known = load_state(home, places.HOT_RULES)
    rules = known.pop(session, [])
    if is_first:
        entries = view.all_entries(kinds.HOT)
        now = [entry.in_full for _, entry in entries if entry.marks.kind == model.RULE]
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


def _take_saved(tree: Tree) -> tuple[str, ...]:
    waiting = load_state(tree.home, places.JUST_SAVED, texts=list).get("texts", [])
    if not (waiting and tree.caller.is_alone_in_person):  # what was saved may be private
        return ()
    own_files.remove(tree.absolute(places.JUST_SAVED))
    return tuple(map(str, waiting))
