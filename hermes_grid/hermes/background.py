"""What the plugin has the host's model do between turns, once the owner has set `tidy: true`."""

from __future__ import annotations

from typing import NamedTuple

from hermes_grid.actions.tidy.apply import tidy
from hermes_grid.actions.tidy.declined import declined_ids
from hermes_grid.actions.tidy.plan import read_plan
from hermes_grid.actions.tidy.task import tidy_task
from hermes_grid.errors import GridError
from hermes_grid.hermes import distill_by_model
from hermes_grid.index.view import View
from hermes_grid.store import proposals
from hermes_grid.store.model_calls import DAILY_LIMIT, ModelCalls
from hermes_grid.store.writer import changing
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import masked

_KEPT_FOR_LARGE_TASKS = 8  # of a day's calls
_LARGE_TASK = 20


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
        is_scarce = len(ModelCalls(tree.home).recent) >= DAILY_LIMIT - _KEPT_FOR_LARGE_TASKS
        if len(task.entries) < (_LARGE_TASK if is_scarce else 1):
            return None
        errand = Errand(task.prompt)
    with changing(tree, "tidy"):  # the gateway and a terminal may both be asking
        calls = ModelCalls(tree.home)
        return errand if calls.may_call and calls.begin() else None


def finish_errand(view: View, distills_to: float, answer: str, error: str) -> bool:
    """True if it went well, so that another may follow."""
    tree = view.tree
    try:
        if not error and distills_to:
            distill_by_model.save_answer(view, answer, distills_to)
        elif not error and tree.settings.needs_approval:
            read_plan(answer)
            proposals.propose(tree, "tidy", {"plan": answer})
        elif not error and not tidy(view, answer, is_background=True).changed:
            error = tree.say("the answer was about none of the notes", "回答里没有一条对得上的笔记")
    except GridError as refusal:
        error = refusal.message(tree.settings.language)
    with changing(tree, "tidy"):
        ModelCalls(tree.home).end(preview(masked(error), 200))
    return not error
