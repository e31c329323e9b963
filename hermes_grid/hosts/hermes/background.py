"""What happens between turns: a stand-in checkpoint, and errands for the host's model while `tidy` is on."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import NamedTuple

from hermes_grid import checks, places
from hermes_grid.edits.demote import demote_past
from hermes_grid.edits.outside_edits import notice_edits
from hermes_grid.edits.tidy import tidy
from hermes_grid.edits.tidy_plan import read_plan
from hermes_grid.edits.tidy_task import declined_ids, tidy_task
from hermes_grid.edits.upholding import uphold
from hermes_grid.errors import GridError
from hermes_grid.formats.masking import glimpse
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.hosts import hermes
from hermes_grid.hosts.hermes import turns
from hermes_grid.hosts.hermes.distill import background_prompt, note_finished_turn, save_answer
from hermes_grid.hosts.hermes.own_words import own_words
from hermes_grid.index.cache import run_job
from hermes_grid.index.view import View
from hermes_grid.store import own_files, proposals
from hermes_grid.store.jobs import DAILY_LIMIT, ModelCalls, is_due
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import changing

_KEPT_FOR_LARGE_TASKS = 8  # of a day's calls
_LARGE_TASK, _WORTH_A_CALL = 20, 8  # notes
_LONGEST_WAIT = 20 * 3600  # seconds; under a day, for someone who chats at about the same hour

_LONG_TURN = 5  # tool calls


class Errand(NamedTuple):
    prompt: str
    distills_to: float = 0.0  # the time of the last message in it, or 0 if it is for tidying


def after_turn(tree: Tree, message: str, reply: str, tools: list[str], has_failed: bool) -> None:
    turns.notice_soul_edit(tree, during_turn=True)
    note_finished_turn(tree, message, reply, tools, has_failed)
    _keep_provisional(tree, message, reply, tools)


def upkeep(tree: Tree) -> Errand | None:
    """Run the weekly check if no schedule has, and give what the host's model should do now."""
    if own_files.names_in(tree.home, places.DISPLACED):
        run_job(tree, hermes.displaced.settle)
    with suppress(GridError):  # `check` reports it
        run_job(tree, notice_edits)
        uphold(tree, is_thorough=False)
        run_job(tree, demote_past)
    if is_due(tree.home, "check"):
        checks.run.scheduled_check(tree, fix=True)
    return run_job(tree, _next_errand)


def _next_errand(view: View) -> Errand | None:
    """No private text is in it: Hermes may hand a plugin's call to a fallback provider."""
    tree = view.tree
    if not (tree.settings.tidy and ModelCalls(tree.home).may_call):
        return None
    if tree.settings.needs_approval and any(each.action == "tidy" for each in proposals.waiting(tree.home)):
        return None
    errand = Errand(*background_prompt(view))
    if not errand.prompt:
        task = tidy_task(view.without_private(), set(declined_ids(tree.home)))
        if not _is_worth_a_call(tree, len(task.entries)):
            return None
        errand = Errand(task.prompt)
    with changing(tree, "tidy"):  # the gateway and a terminal may both be asking
        calls = ModelCalls(tree.home)
        return errand if calls.may_call and calls.begin() else None


def _is_worth_a_call(tree: Tree, notes: int) -> bool:
    """A call costs as much as six notes, so a few notes wait a day for more."""
    since = load_state(tree.home, places.TIDY_WAITING, since=float).get("since")
    if not notes:
        own_files.remove(tree.absolute(places.TIDY_WAITING))
    elif since is None:
        save_state(tree.home, places.TIDY_WAITING, {"since": time.time()})
    if len(ModelCalls(tree.home).recent) >= DAILY_LIMIT - _KEPT_FOR_LARGE_TASKS:
        return notes >= _LARGE_TASK
    has_waited = since is not None and abs(time.time() - since) >= _LONGEST_WAIT
    return notes >= (1 if has_waited else _WORTH_A_CALL)


def finish_errand(view: View, distills_to: float, answer: str, error: str, tokens: int) -> bool:
    """True if it went well, so that another may follow."""
    tree = view.tree
    try:
        if not error and distills_to:
            save_answer(view, answer, distills_to)
        elif not error and tree.settings.needs_approval:
            read_plan(answer)
            proposals.propose(tree, "tidy", {"plan": answer})
        elif not error and not tidy(view, answer, is_background=True).changed:
            error = tree.say("the answer was about none of the notes")
    except GridError as refusal:
        error = refusal.message(tree.settings.language)
    with changing(tree, "tidy"):
        ModelCalls(tree.home).end(glimpse(error, 200), tokens)
    return not error


def _keep_provisional(tree: Tree, message: str, answered: str, tools: list[str]) -> None:
    asked = own_words(message)
    if len(tools) < _LONG_TURN or "grid_checkpoint" in tools or not asked or not tree.caller.is_alone_in_person:
        return
    if tree.settings.needs_approval:  # it would carry the model's words into later conversations unasked
        return
    texts = ["…" if holds_credential(text[:1000]) else glimpse(text, 140) for text in (asked, answered)]
    save_state(
        tree.home,
        places.PROVISIONAL,
        {"time": time.time(), "asked": texts[0], "answered": texts[1], "audience": tree.speaker},
    )
