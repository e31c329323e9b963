"""The options that commands share, and how results are printed."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterable
from typing import Any

import click
from click.shell_completion import CompletionItem

from hermes_grid import places
from hermes_grid.cli import console
from hermes_grid.cli.help import clicks_own_words_in, epilog, translated
from hermes_grid.errors import GridError
from hermes_grid.grid import Grid
from hermes_grid.hosts.hermes.home import find_home
from hermes_grid.messages import Message, Voice
from hermes_grid.outcome import Outcome
from hermes_grid.store import own_files

DRY_RUN = Message("Dry run: nothing was changed. A real run would say:")
Function = Callable[..., Any]
home_option = click.option(
    "--home",
    type=click.Path(),
    metavar="DIR",
    help="The memory folder. Default: HERMES_HOME, else Hermes' active profile.",
)
shared_option = click.option(
    "--shared", is_flag=True, help="Others may read the answer, so give only what a guest in a group gets."
)

_KINDS = {
    "fact": "It is a plain fact, however it is worded.",
    "rule": "It is a rule, and opens every conversation.",
    "safety": "It is a safety limit, and comes first in every conversation.",
    "lesson": "It is a lesson, and loads as a warning.",
}


class WrongUsageError(GridError):
    """Options that do not go together."""


class Session:
    """What a command works with."""

    def __init__(self, grid: Grid, as_json: bool, is_home_named: bool) -> None:
        self.grid = grid
        self.as_json = as_json
        self.is_home_named = is_home_named

    @functools.cached_property
    def voice(self) -> Voice:
        return self.grid.voice

    def say(self, message: Message | str, /, **values: object) -> str:
        return self.voice.say(message, **values)

    def show(self, data: object, lines: Iterable[str]) -> None:
        if self.as_json:
            console.print_json(_plain(data))
        else:
            for line in lines:
                print(line)

    def report(self, outcome: Outcome, *advice: str) -> None:
        self.show(
            outcome, [self.say(DRY_RUN), *outcome.notes] if outcome.dry_run else [*outcome.notes, *advice]
        )


def command(
    name: str, example: str, *, writes: bool = False, reports: bool = True
) -> Callable[[Function], click.Command]:
    """A command whose function takes a Session first, and may return an exit status."""

    def decorate(function: Function) -> click.Command:
        @functools.wraps(function)
        def run(home: str | None, as_json: bool = False, dry_run: bool = False, **arguments: Any) -> None:
            context = click.get_current_context()
            home = home or _outer_home(context)
            grid = console.open_grid(home, dry_run=dry_run)
            try:
                given = {key: _read_dash(context, key, value) for key, value in arguments.items()}
                status = function(Session(grid, as_json, is_home_named=bool(home)), **given)
            except WrongUsageError as error:
                status = _show_usage(context, grid.voice, error)
            except GridError as error:
                status = console.refuse(grid, error)
            context.exit(status or 0)

        built = click.command(name, epilog=epilog(example, Voice()))(run)
        if writes:
            click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")(built)
        if reports:
            click.option("--json", "as_json", is_flag=True, help="Print JSON.")(built)
        return home_option(built)

    return decorate


def group(name: str, summary: str, example: str, *commands: click.Command) -> click.Group:
    built = OrderedGroup(name, commands=commands, help=summary, epilog=epilog(example, Voice()))
    return home_option(built)


class OrderedGroup(click.Group):
    """Lists commands in the order a newcomer needs them."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def complete_domain(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    names = own_files.names_in(find_home(_outer_home(context)), places.DOMAINS)
    return [CompletionItem(name[:-3]) for name in names if name.endswith(".md") and name.startswith(typed)]


def _show_usage(context: click.Context, voice: Voice, error: WrongUsageError) -> int:
    context.command = translated(context.command, voice)
    with clicks_own_words_in(voice.language):
        click.UsageError(voice.say(error.reason), context).show()
    return click.UsageError.exit_code


def _outer_home(context: click.Context | None) -> str | None:
    return (context and (context.params.get("home") or _outer_home(context.parent))) or None


def _read_dash(context: click.Context, name: str, value: Any) -> Any:
    is_text = any(
        parameter.name == name and parameter.type is click.STRING for parameter in context.command.params
    )
    if is_text and isinstance(value, tuple):
        return tuple(map(console.text_or_stdin, value))
    return console.text_or_stdin(value) if is_text and value else value


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _plain(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(_plain, data))
    return dataclasses.asdict(data) if dataclasses.is_dataclass(data) and not isinstance(data, type) else data


_OPTIONS = [
    click.option(
        "--domain", shell_complete=complete_domain, help="Where to file it. Default: where it fits best."
    ),
    click.option("--section", metavar="TOPIC", help="The heading under which it stands on its page."),
    *(click.option(f"--{kind}", is_flag=True, help=meaning) for kind, meaning in _KINDS.items()),
    click.option("--cue", "cues", multiple=True, help="Another word for which it matters. Repeatable."),
    click.option("--until", metavar="YYYY-MM-DD", help="The last day on which it loads."),
    click.option(
        "--private", is_flag=True, help="It stays out of the always-sent files, and only your own chats get it."
    ),
]


def stating(run: Callable[..., None]) -> Callable[..., None]:
    """The command gets `domain`, `section`, `kind`, `cues`, `until` and `private`."""

    @functools.wraps(run)
    def with_kind(*arguments: Any, **options: Any) -> None:
        kinds = [kind for kind in _KINDS if options.pop(kind)]
        if len(kinds) > 1:
            raise WrongUsageError("Give only one of --fact, --rule, --safety and --lesson.")
        run(*arguments, kind="".join(kinds) or None, **options)

    return functools.reduce(lambda command, option: option(command), reversed(_OPTIONS), with_kind)
