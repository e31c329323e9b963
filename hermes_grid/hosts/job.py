"""A scheduled job, as either scheduler is given it."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.store.tree import Tree


@dataclass(frozen=True)
class Job:
    name: str
    schedule: str
    command: list[str]
    uses_model: bool = False
    brief: bool = False

    def describe(self, tree: Tree) -> str:
        if self.name == "check":
            return tree.say("`check --fix` every Monday at 09:00")
        return tree.say("`distill` every night at 03:30")
