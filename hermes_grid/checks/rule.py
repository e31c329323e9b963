"""What a rule is made of, and how its fix runs. A fix does only what is safe, and never judges content."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple

from hermes_grid.checks.example import Example
from hermes_grid.checks.finding import Finding, Severity
from hermes_grid.checks.survey import Survey
from hermes_grid.edits.editing import editing
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change

RUN_FIX = Message("Run `{command[check]} --fix`.")


@dataclass(frozen=True)
class Repair:
    """What an edit is given to work with."""

    view: View
    change: Change
    due: list[Finding]  # those that it is to mend
    findings: list[Finding]  # those of every rule

    def is_due(self, path: str) -> bool:
        return any(finding.path == self.view.tree.absolute(path) for finding in self.due)


@dataclass(frozen=True)
class Edit:
    """A fix to the text of files. It runs once, however many rules and findings call for it."""

    apply: Callable[[Repair], None]
    # Whether someone should be there to see the result. If so, a scheduled check leaves the finding alone.
    needs_a_person: Callable[[Finding], bool] = lambda finding: False


@dataclass(frozen=True)
class Apart:
    """A fix that the history cannot record with the edits. It runs after them, and says what it did."""

    apply: Callable[[Tree], list[Message]]


Fix = Edit | Apart


def mend(view: View, due: dict[Fix, list[Finding]], findings: list[Finding]) -> list[str]:
    """All edits are one change, so one `undo` takes them back. One that is refused does not stop the others."""
    notes = []
    edits = [fix for fix in due if isinstance(fix, Edit)]
    while edits:
        running = None
        try:
            with editing(view, "check --fix") as change:
                for running in edits:
                    running.apply(Repair(view, change, due[running], findings))
                running = None
        except GridError as error:
            notes.append(view.tree.say("Could not fix {reason}", reason=error.reason))
            if running is None:  # the change as a whole was refused
                break
            edits.remove(running)
        else:
            if change.record.steps:
                notes += map(view.tree.say, change.messages)
            break
    return notes


def mend_apart(tree: Tree, due: dict[Fix, list[Finding]]) -> list[str]:
    notes: list[str] = []
    for fix in (fix for fix in due if isinstance(fix, Apart)):
        try:
            notes += map(tree.say, fix.apply(tree))
        except GridError as error:
            notes.append(tree.say("Could not fix {reason}", reason=error.reason))
    return notes


class Problem(NamedTuple):
    path: str  # inside the tree
    line: int
    message: Message


Guessing = Literal["always", "in others' notes"]
ALWAYS: Final = "always"
IN_OTHERS_NOTES: Final = "in others' notes"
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
    guesses: Guessing | None  # where its findings are only advice


def rule(
    name: str,
    severity: Severity,
    finds: str,
    *,
    fails: Example,
    passes: Example,
    fix: Fix | None = None,
    guesses: Guessing | None = None,
) -> Callable[[Logic], Rule]:
    """Make a function a rule. `fails` must raise this rule and no other, and `passes` must raise none.

    Names are public. None may hold a word that Hermes' scanner bans in a comment, such as "secret" or "ignore".
    """
    return lambda problems: Rule(name, severity, finds, fails, passes, fix, problems, guesses)
