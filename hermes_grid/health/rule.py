"""What a rule is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from hermes_grid.health.example import Example
from hermes_grid.health.finding import Severity
from hermes_grid.health.fixes import Fix
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message


class Problem(NamedTuple):
    path: str  # inside the tree
    line: int
    message: Message


Logic = Callable[[Survey], Iterator[Problem]]


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    finds: str
    fails: Example
    passes: Example
    fix: Fix | None
    problems: Logic


def rule(
    name: str, severity: Severity, finds: str, *, fails: Example, passes: Example, fix: Fix | None = None
) -> Callable[[Logic], Rule]:
    """Make a function a rule. `fails` must raise this rule and no other, and `passes` must raise none.

    Names are public. None may hold a word that Hermes' scanner bans in a comment, such as "secret" or "ignore".
    """
    return lambda problems: Rule(name, severity, finds, fails, passes, fix, problems)
