"""Every write for the model comes through here, and waits if the user has asked to approve them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from textwrap import indent
from typing import Any

from hermes_grid.edits import domains, forget, remember, tidy, work
from hermes_grid.edits.tidy_plan import read_plan
from hermes_grid.edits.tidy_task import add_declined
from hermes_grid.errors import GridError
from hermes_grid.hosts.hermes.memory_tool import write_hot
from hermes_grid.index.cache import run_job
from hermes_grid.messages import Message, verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.store import proposals
from hermes_grid.store.caller import Caller
from hermes_grid.store.proposals import Proposal
from hermes_grid.store.tree import Tree, require_home
from hermes_grid.text.plain import one_line

_NOTHING_WAITS = Message("None of our writes waits for approval. Hermes lists its own under /memory pending.")
# A waiting write is stored with its name here and those of its arguments, so neither may change.
_JOBS: dict[str, Callable[..., Outcome]] = {
    "remember": remember.remember,
    "forget": forget.forget,
    "checkpoint": work.leave,
    "close_checkpoint": work.close,
    "progress": work.progress,
    "name_domain": domains.name_domain,
    "tidy": tidy.tidy,
    proposals.CHANGE_OF_RULE: partial(tidy.tidy, is_approved=True),
    "write_hot": write_hot,
}


def write_for_model(tree: Tree, action: str, arguments: dict[str, Any]) -> list[str]:
    """Gives what to tell the model."""
    if not tree.settings.needs_approval:
        done = run_job(tree, _JOBS[action], **arguments)
        # Where it was filed can betray a private domain.
        unplaced = [tree.say(revised.message) for revised in done.revised]
        return done.notes if tree.caller.is_alone else unplaced or ["Done."]
    # A rehearsal raises now what would otherwise be refused only after approval.
    _run(tree, Proposal("", 0, action, arguments, tree.speaker), dry_run=True)
    return [proposals.propose(tree, action, arguments)]


def pending(tree: Tree) -> Outcome:
    """Each waiting write in full, with what it would do now."""
    require_home(tree)
    lines = []
    for proposal in proposals.waiting(tree.home):
        asked, *notes = described(tree, proposal)
        lines += [
            f"{proposal.id}  {tree.minute_of(proposal.time)}  {asked}",
            *(indent(n, "    ") for n in notes),
        ]
    advice = Message("Answer with `{command[approve]} ID` or `{command[reject]} ID`. The ID may be `all`.")
    return Outcome([*map(verbatim, lines), advice] if lines else [_NOTHING_WAITS], tree.voice)


def described(tree: Tree, proposal: Proposal) -> list[str]:
    """What was asked, and then what it would do now."""
    asked = " · ".join(map(one_line, proposal.values))
    if proposal.action == "tidy":
        asked = tree.say("A plan for tidying notes")
    elif proposal.action == proposals.CHANGE_OF_RULE:
        asked = tree.say("Tidying would change a rule or a safety limit")
    if Caller(proposal.speaker).settled(tree.settings).is_guest:
        asked = tree.say("From a guest: ") + asked
    try:
        return [asked, tree.say("If you approve:"), *_run(tree, proposal, dry_run=True).notes]
    except GridError as error:
        return [asked, tree.say(error.reason)]


def approve(tree: Tree, name: str) -> Outcome:
    """One that can no longer be made stays, and does not hold up the others."""
    messages, changed = [], []
    chosen = _chosen(tree, name)
    for proposal in chosen:
        try:
            done = _run(tree, proposal, dry_run=tree.dry_run)
        except GridError as error:
            if len(chosen) == 1:
                raise error.at(proposal.id) from None
            messages.append(error.at(proposal.id).reason)
        else:
            proposals.discard(tree, proposal)
            messages += done.messages
            changed += done.changed
    return Outcome(messages or [_NOTHING_WAITS], tree.voice, list(dict.fromkeys(changed)), dry_run=tree.dry_run)


def reject(tree: Tree, name: str) -> Outcome:
    messages = []
    for proposal in _chosen(tree, name):
        proposals.discard(tree, proposal)
        if proposal.action == "tidy" and not tree.dry_run:  # or the background would offer it again
            add_declined(tree.home, list(read_plan(proposal.arguments["plan"]).answers))
        messages.append(Message("Rejected {id}.", id=proposal.id))
    return Outcome(messages or [_NOTHING_WAITS], tree.voice, dry_run=tree.dry_run)


def _chosen(tree: Tree, name: str) -> list[Proposal]:
    waiting = proposals.waiting(tree.home)
    if name.lower() in ("all", "全部"):
        return waiting
    if named := [proposal for proposal in waiting if proposal.id == name.lower()]:
        return named
    raise GridError(
        "nothing called '{name}' waits for approval. `{command[pending]}` lists what does.", name=name
    )


def _run(tree: Tree, proposal: Proposal, *, dry_run: bool) -> Outcome:
    if proposal.action not in _JOBS:
        raise GridError("a newer release left this. Upgrade hermes-grid.")
    asker = Caller(
        proposal.speaker, is_agent=True, patience=tree.caller.patience, commands=tree.caller.commands
    )
    return run_job(Tree(tree.layout, asker, dry_run=dry_run), _JOBS[proposal.action], **proposal.arguments)
