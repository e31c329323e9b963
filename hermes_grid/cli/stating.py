"""The options that state what a note is."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click

from hermes_grid.cli.common import WrongUsageError, complete_domain

_KINDS = {
    "fact": "It is a plain fact, however it is worded.",
    "rule": "It is a rule, and opens every conversation.",
    "safety": "It is a safety limit, and comes first in every conversation.",
    "lesson": "It is a lesson, and loads as a warning.",
}
_OPTIONS = [
    click.option(
        "--domain", shell_complete=complete_domain, help="Where to file it. Default: where it fits best."
    ),
    *(click.option(f"--{kind}", is_flag=True, help=meaning) for kind, meaning in _KINDS.items()),
    click.option("--cue", "cues", multiple=True, help="Another word for which it matters. Repeatable."),
    click.option("--until", metavar="YYYY-MM-DD", help="The last day on which it loads."),
    click.option(
        "--private", is_flag=True, help="It stays out of the hot files, and only your own chats get it."
    ),
]


def stating(run: Callable[..., None]) -> Callable[..., None]:
    """The command gets `domain`, `kind`, `cues`, `until` and `private`."""

    @functools.wraps(run)
    def with_kind(*arguments: Any, **options: Any) -> None:
        kinds = [kind for kind in _KINDS if options.pop(kind)]
        if len(kinds) > 1:
            raise WrongUsageError("Give only one of --fact, --rule, --safety and --lesson.")
        run(*arguments, kind="".join(kinds) or None, **options)

    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), with_kind)
