"""What the plugin has the host's model do between turns, while `tidy` is on."""

from __future__ import annotations

import time
from typing import NamedTuple

from hermes_grid.actions.tidy.apply import tidy
from hermes_grid.actions.tidy.declined import declined_ids
from hermes_grid.actions.tidy.plan import read_plan
from hermes_grid.actions.tidy.task import tidy_task
from hermes_grid.errors import GridError
from hermes_grid.hermes import distill_by_model
from hermes_grid.index.view import View
from hermes_grid.store import own_files, places, proposals
from hermes_grid.store.model_calls import DAILY_LIMIT, ModelCalls
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import changing
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import masked

_KEPT_FOR_LARGE_TASKS = 8  # of a day's calls
_LARGE_TASK, _WORTH_A_CALL = 20, 8  # notes
_LONGEST_WAIT = 20 * 3600  # seconds; under a day, for someone who chats at about the same hour


class Errand(NamedTuple):
    prompt: str
    distills_to: float = 0.0  # the time of the last message in it, or 0 if it is for tidying


def next_errand(view: View) -> Errand | None:
    """No private text is in it: Hermes may hand a plugin's call to a fallback provider."""
    tree = view.tree
    if not (tree.settings.tidy and ModelCalls(tree.home).may_call):
        return None
    if tree.settings.needs_approval and any(each.action == "tidy" for each in proposals.waiting(tree.home)):
        return None
    errand = Errand(*distill_by_model.background_prompt(view))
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
            distill_by_model.save_answer(view, answer, distills_to)
        elif not error and tree.settings.needs_approval:
            read_plan(answer)
            proposals.propose(tree, "tidy", {"plan": answer})
        elif not error and not tidy(view, answer, is_background=True).changed:
            error = tree.say("the answer was about none of the notes")
    except GridError as refusal:
        error = refusal.message(tree.settings.language)
    with changing(tree, "tidy"):
        ModelCalls(tree.home).end(preview(masked(error), 200), tokens)
    return not error
