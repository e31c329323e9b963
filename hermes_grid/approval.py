"""Every write for the model comes through here, and waits if the user has asked to approve them."""

from __future__ import annotations

from collections.abc import Callable
from textwrap import indent
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hosted import HostedGrid
from hermes_grid.messages import Message, verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.store import proposals
from hermes_grid.store.proposals import Proposal
from hermes_grid.text.plain import one_line

_NOTHING_WAITS = Message("None of our writes waits for approval. Hermes lists its own under /memory pending.")
_ACTIONS: dict[str, Callable[..., Outcome]] = {
    "remember": HostedGrid.remember,
    "forget": HostedGrid.forget,
    "checkpoint": HostedGrid.checkpoint,
    "close_checkpoint": HostedGrid.close_checkpoint,
    "progress": HostedGrid.progress,
    "name_domain": HostedGrid.name_domain,
    "tidy": HostedGrid.tidy,
    proposals.CHANGE_OF_RULE: HostedGrid.apply_approved,
    "write_hot": HostedGrid.write_hot,
}


def write_for_model(grid: HostedGrid, action: str, **arguments: Any) -> list[str]:
    """Gives what to tell the model."""
    tree = grid.tree()
    if not tree.settings.needs_approval:
        done = _ACTIONS[action](grid, **arguments)
        # Where it was filed can betray a private domain.
        unplaced = [tree.say(revised.message) for revised in done.revised]
        return done.notes if tree.caller.is_alone else unplaced or ["Done."]
    # A rehearsal raises now what would otherwise be refused only after approval.
    _run(grid, Proposal("", 0, action, arguments, tree.speaker), dry_run=True)
    return [proposals.propose(tree, action, arguments)]


def pending(grid: HostedGrid) -> Outcome:
    """Each waiting write in full, with what it would do now."""
    tree, lines = grid.tree(), []
    tree.require_home()
    for proposal in proposals.waiting(grid.home):
        asked = " · ".join(map(one_line, proposal.values))
        if proposal.action == "tidy":
            asked = tree.say("A plan for tidying notes")
        elif proposal.action == proposals.CHANGE_OF_RULE:
            asked = tree.say("Tidying would change a rule or a safety limit")
        is_guests = proposal.speaker.as_caller(tree.settings).is_guest
        asked = tree.say("From a guest: ") + asked if is_guests else asked
        lines += [f"{proposal.id}  {tree.minute_of(proposal.time)}  {asked}"]
        try:
            notes = [tree.say("If you approve:"), *_run(grid, proposal, dry_run=True).notes]
        except GridError as error:
            notes = [tree.say(error.reason)]
        lines += [indent(note, "    ") for note in notes]
    advice = Message("Answer with `{command[approve]} ID` or `{command[reject]} ID`. The ID may be `all`.")
    return Outcome([*map(verbatim, lines), advice] if lines else [_NOTHING_WAITS], tree.voice)


def approve(grid: HostedGrid, name: str) -> Outcome:
    """One that can no longer be made stays, and does not hold up the others."""
    tree, notes, changed = grid.tree(), [], []
    chosen = _chosen(grid, name)
    for proposal in chosen:
        try:
            done = _run(grid, proposal, dry_run=grid.dry_run)
        except GridError as error:
            if len(chosen) == 1:
                raise error.at(proposal.id) from None
            notes.append(error.at(proposal.id).reason)
        else:
            proposals.discard(tree, proposal)
            notes += done.messages
            changed += done.changed
    return Outcome(notes or [_NOTHING_WAITS], tree.voice, list(dict.fromkeys(changed)), None, grid.dry_run)


def reject(grid: HostedGrid, name: str) -> Outcome:
    tree, notes = grid.tree(), []
    for proposal in _chosen(grid, name):
        proposals.discard(tree, proposal)
        if proposal.action == "tidy":
            grid.decline_plan(**proposal.arguments)
        notes.append(Message("Rejected {id}.", id=proposal.id))
    return Outcome(notes or [_NOTHING_WAITS], tree.voice, [], None, grid.dry_run)


def _chosen(grid: HostedGrid, name: str) -> list[Proposal]:
    waiting = proposals.waiting(grid.home)
    if name.lower() in ("all", "全部"):
        return waiting
    if named := [proposal for proposal in waiting if proposal.id == name.lower()]:
        return named
    raise GridError(
        "nothing called '{name}' waits for approval. `{command[pending]}` lists what does.", name=name
    )


def _run(grid: HostedGrid, proposal: Proposal, *, dry_run: bool) -> Outcome:
    if proposal.action not in _ACTIONS:
        raise GridError("a newer release left this. Upgrade hermes-grid.")
    as_asked = HostedGrid(
        grid.home,
        dry_run=dry_run,
        speaker=proposal.speaker,
        is_for_agent=True,
        patience=grid.patience,
        commands=grid.commands,
    )
    return _ACTIONS[proposal.action](as_asked, **proposal.arguments)
