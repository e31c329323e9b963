"""Which checkpoints are open, wherever they are written."""

import datetime
import os
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Checkpoint
from hermes_grid.store.repository import short_name
from hermes_grid.store.tree import Tree

NAMELESS = "last"  # what a one-line checkpoint with no label is called
_STALE_DAYS = 14


class Placed(NamedTuple):
    """A checkpoint with the place it is written and the domain it belongs to."""

    checkpoint: Checkpoint
    path: str
    line: int
    domain: str  # a path, or nothing
    name: str
    age: int  # in days
    is_a_repositorys: bool

    @property
    def is_stale(self) -> bool:
        return self.age > _STALE_DAYS

    @property
    def label(self) -> str:
        """The words by which it is closed."""
        return self.name or self.checkpoint.names[0] or NAMELESS

    def describe(self, tree: Tree) -> str:
        c = self.checkpoint
        parts = [
            c.next_step and tree.say("Next: {next_step}", next_step=c.next_step),
            c.done and tree.say("Done: {done}", done=c.done),
            c.paths and tree.say("Paths: {paths}", paths=c.paths),
        ]
        age = tree.say(", {age} days old", age=self.age) if self.is_stale else ""
        lead = f"[{c.date}{age}] {self.name}" if c.date else self.name
        whose = ""
        if c.workplace not in ("", tree.caller.workplace):
            whose = tree.say("from a scheduled job") if c.job else tree.say("in {folder}", folder=c.worktree)
        return " · ".join(filter(None, [lead.strip(), whose, *parts]))


def is_stale(tree: Tree, checkpoint: Checkpoint) -> bool:
    return _age_of(tree, checkpoint) > _STALE_DAYS


def domain_of(view: View, checkpoint: Checkpoint) -> str:
    """The path of the domain that it names, be that private or not. Empty if it names none."""
    named = (view.for_owner().subject_named(name) for name in checkpoint.names if name)
    return next((domain.path for domain in named if domain), "")


def open_checkpoints(view: View) -> list[Placed]:
    """Newest first, and one for each domain. A worktree or a job has its own, and sees no other's."""
    newest: dict[object, tuple[tuple[str, bool, int], Placed]] = {}
    own = view.caller.workplace
    for file, line, checkpoint in view.checkpoints():
        is_anothers = checkpoint.workplace not in ("", own) or view.is_bound_elsewhere(file)
        if (own and is_anothers) or lacks_worktree(checkpoint):
            continue
        is_at_home = file.kind == kinds.DOMAIN and file.path != places.INBOX
        domain = file.path if is_at_home else domain_of(view, checkpoint)
        name = checkpoint.label or (view.subjects([file])[file].title if is_at_home else "")
        is_free_text = not (checkpoint.label or checkpoint.is_line or checkpoint.done)
        owner = file.path if is_at_home and not checkpoint.is_line else owner_of(view, checkpoint)
        key: object = (checkpoint.workplace, checkpoint.label.casefold()) if checkpoint.workplace else owner
        key = (file, line) if is_free_text else key
        order = checkpoint.date, file.kind == kinds.HOT, line
        if key not in newest or order > newest[key][0]:
            newest[key] = (
                order,
                Placed(
                    checkpoint,
                    file.path,
                    line,
                    domain,
                    name,
                    _age_of(view.tree, checkpoint),
                    bool(file.repositories),
                ),
            )
    ranked = sorted(
        newest.values(), key=lambda pair: (not pair[1].is_stale, pair[0], pair[1].path), reverse=True
    )
    return [placed for _, placed in ranked if placed.checkpoint.next_step]


def opens_here(view: View, placed: Placed) -> bool:
    """A repository opens with one from elsewhere only if that bears its name."""
    caller, checkpoint = view.caller, placed.checkpoint
    if not caller.repositories:
        return checkpoint.workplace == caller.workplace and not placed.is_a_repositorys
    names = {short_name(name).casefold() for name in (*caller.repositories, caller.workplace)}
    return placed.is_a_repositorys or checkpoint.label.casefold() in names


def lacks_worktree(checkpoint: Checkpoint) -> bool:
    """It was removed, or is on another machine."""
    return bool(checkpoint.worktree) and not os.path.exists(os.path.join(checkpoint.worktree, ".git"))


def home_of(view: View, checkpoint: Checkpoint) -> str:
    path = domain_of(view, checkpoint)
    file = view.for_owner().file_at(path)
    return path if file and not file.places and path not in view.for_owner().problems() else places.INBOX


def owner_of(view: View, checkpoint: Checkpoint) -> str:
    """Equal for checkpoints of which only the newest counts."""
    return "" if checkpoint.is_line else domain_of(view, checkpoint) or checkpoint.label.casefold()


def _age_of(tree: Tree, checkpoint: Checkpoint) -> int:
    day = datetime.date.fromisoformat
    return (day(tree.today()) - day(checkpoint.date)).days if checkpoint.date else 0
