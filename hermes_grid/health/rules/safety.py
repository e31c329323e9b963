"""Rules that keep keys and passwords from the model and from other users."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ERROR
from hermes_grid.health.fixes import RUN_FIX, ModeChange
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message
from hermes_grid.store import places
from hermes_grid.store.tree import Tree
from hermes_grid.text.signs.sample_passwords import alarming_lines


@rule(
    "credential",
    ERROR,
    "A line holds a key, token or password, other than a stock one in code. The value is never shown.",
    fails=example.notes("The router password is Tr0ub4dor"),
    passes=example.notes("The password is in secrets/router.txt; password: $PW"),
)
def credential(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        for number in alarming_lines(survey.own_text(path)):
            yield Problem(
                path,
                number,
                Message(
                    "This looks like a key or password, and notes are sent to the model. Put it in "
                    "secrets/, then erase it here with `{command[forget]} --purge`. If it is only an "
                    "example, end its line with <!-- hermes-grid:allow credential -->"
                ),
            )


def _close_vault(tree: Tree) -> str:
    path = tree.absolute(places.SECRETS)
    mode = os.stat(path).st_mode & 0o777
    if not tree.dry_run:
        os.chmod(path, 0o700)
    return tree.say("Closed secrets/ to other users (its mode was {mode:o}).", mode=mode)


@rule(
    "open-vault",
    ERROR,
    "Other users may enter `secrets/`.",
    fails="`secrets/` has mode 755.",
    passes="`secrets/` has mode 700, and holds a password.",
    fix=ModeChange(_close_vault),
)
def open_vault(survey: Survey) -> Iterator[Problem]:
    secrets = survey.tree.absolute(places.SECRETS)
    if os.name == "posix" and os.path.isdir(secrets) and os.stat(secrets).st_mode & 0o077:
        yield Problem(
            places.SECRETS,
            1,
            Message("Other users of this computer may enter this folder. {remedy}", remedy=RUN_FIX),
        )
