"""`route` and `hook`, which run before every reply and so must start fast."""

from __future__ import annotations

import sys

from hermes_grid import hosts, recall
from hermes_grid.cli import console
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.store.caller import STRANGER

HOSTS = ("hermes", "claude", "codex", "gemini", "openclaw")
_ROUTE_FLAGS = ("--load", "--explain", "--json")


def split_home(arguments: list[str]) -> tuple[list[str], str | None]:
    """The other words, and the value of --home."""
    words, home = list(arguments), None
    if "--home" in words[:-1]:
        home = words.pop(words.index("--home") + 1)
        words.remove("--home")
    elif joined := next((word for word in words if word.startswith("--home=")), None):
        home = joined.removeprefix("--home=")
        words.remove(joined)
    return words, home


def try_run(arguments: list[str]) -> int | None:
    """None for anything but the plainest forms, which click then handles."""
    words, home = split_home(arguments)
    if words[:1] == ["hook"] and not {"--help", "-h"}.intersection(words):
        return hook("".join(words[1:2]), home)  # even wrong usage must not exit 2, which discards a prompt
    texts = [word for word in words[1:] if word not in _ROUTE_FLAGS]
    if words[:1] != ["route"] or len(texts) != 1 or (texts[0].startswith("-") and texts[0] != "-"):
        return None
    grid = console.open_grid(home)
    try:
        route(grid, console.text_or_stdin(texts[0]), *(flag in words for flag in _ROUTE_FLAGS))
    except GridError as error:
        return console.refuse(grid, error)
    return 0


def route(
    grid: Grid,
    message: str,
    load: bool,
    explain: bool,
    as_json: bool,
    *,
    budget: int | None = None,
    previous: str | None = None,
    shared: bool = False,
) -> None:
    grid = Grid(grid.home, grid.caller._replace(speaker=STRANGER)) if shared else grid
    result = grid.run(recall.route.route, message, previous or "", budget, explains=explain or as_json)
    for warning in result.warnings[:3]:
        console.warn(warning)
    if as_json:
        console.print_json(result.as_json())
        return
    lines = (result.reasons if explain else []) + ([result.context] if load and result.context else [])
    if not (load or explain):
        lines = [domain.path for domain in result.domains] + [skill.path for skill in result.skills]
    if lines:
        print("\n".join(lines))


def hook(host: str, home: str | None) -> int:
    if host == "hermes-worker":
        hosts.hermes.worker.work()
    elif host not in HOSTS or sys.stdin is None or sys.stdin.isatty():
        console.warn(f"`hook` reads an event from standard input, for one of: {', '.join(HOSTS)}.")
    elif response := hosts.hook.answer(host, home, sys.stdin.buffer.read(hosts.hook.LARGEST_EVENT + 1)):
        print(response)
    return 0
