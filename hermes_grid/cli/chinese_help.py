"""Help and usage errors in Chinese. Click has no catalogue of its own, so its phrases are in ours too."""

from __future__ import annotations

import copy
import json
import re
from functools import cache
from pathlib import Path

import click

_EXAMPLE_LEAD = "  hermes-grid "


def translated_command(command: click.Command) -> click.Command:
    """A copy, for printing its help."""
    twin = copy.copy(command)
    twin.help = ours(command.help or "")
    twin.short_help = twin.help.partition("。")[0]
    lead, found, example = (command.epilog or "").partition(_EXAMPLE_LEAD)
    twin.epilog = lead + found + ours(example)
    twin.params = list(map(copy.copy, command.params))
    for option in twin.params:
        if isinstance(option, click.Option) and option.help:
            option.help = ours(option.help)
    if isinstance(twin, click.Group):
        twin.commands = {name: translated_command(child) for name, child in twin.commands.items()}
    return twin


def ours(text: str) -> str:
    return _catalogue()["ours"].get(text, text)


def clicks(text: str) -> str:
    """`{}` in a phrase stands for what click fills in."""
    for english, chinese in _catalogue()["click"].items():
        pattern = re.escape(english).replace(r"\{\}", "(.+?)")
        if english.endswith("."):
            pattern += r"(?!\S)"
        text = re.sub(pattern, chinese.replace("{}", r"\1"), text)
    return text


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    return dict(json.loads(Path(__file__).with_suffix(".json").read_text("utf-8")))
