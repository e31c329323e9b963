"""Help and usage errors in the user's language."""

from __future__ import annotations

import copy
import gettext
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

import click

from hermes_grid.messages import CATALOGUE, LOCALES, Voice

_EXAMPLE_LEAD = "\n  hermes-grid "


def epilog(example: str, voice: Voice) -> str:
    return f"\b\n{voice.say('Example:')}{_EXAMPLE_LEAD}{voice.translated(example)}"


def example_of(command: click.Command) -> str:
    return (command.epilog or "").partition(_EXAMPLE_LEAD)[2]


def translated(command: click.Command, voice: Voice) -> click.Command:
    """A copy that works the same."""
    twin = copy.copy(command)
    twin.help = voice.translated(command.help or "")
    if twin.help != command.help:  # click knows only the English full stop
        twin.short_help = re.split(r"。|\. ", twin.help)[0]
    twin.epilog = epilog(example_of(command), voice)
    twin.options_metavar = voice.say("[OPTIONS]")
    twin.params = list(map(copy.copy, command.params))
    for option in twin.params:
        if isinstance(option, click.Option) and option.help:
            option.help = voice.translated(option.help)
    if isinstance(twin, click.Group):
        twin.subcommand_metavar = voice.say("COMMAND [ARGS]...")
        twin.commands = {name: translated(child, voice) for name, child in twin.commands.items()}
    return twin


@contextmanager
def clicks_own_words_in(language: str) -> Iterator[None]:
    """Click asks gettext's default catalogue, whose language can be chosen only through the environment."""
    domain, variable = gettext.textdomain(), os.environ.get("LANGUAGE")
    gettext.bindtextdomain(gettext.textdomain(CATALOGUE), LOCALES)
    os.environ["LANGUAGE"] = language
    try:
        yield
    finally:
        gettext.textdomain(domain)
        if variable is None:
            del os.environ["LANGUAGE"]
        else:
            os.environ["LANGUAGE"] = variable
