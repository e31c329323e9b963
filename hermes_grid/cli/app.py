"""Put the commands together."""

from __future__ import annotations

import click

from hermes_grid.cli import console, domains, hosts, memory, people, per_turn, reading, upkeep, writing
from hermes_grid.cli.common import group
from hermes_grid.cli.help import clicks_own_words_in, translated
from hermes_grid.cli.people import approve, pending, reject
from hermes_grid.cli.reading import view

app = group(
    "hermes-grid",
    "Memory for AI agents that never fills up, in plain markdown.",
    "install hermes",
    upkeep.init,
    hosts.install,
    upkeep.status,
    domains.domain,
    writing.remember,
    writing.import_notes,
    writing.export,
    writing.forget,
    writing.mark,
    writing.move,
    writing.release,
    people.private,
    people.owner,
    reading.route,
    reading.search,
    reading.opening,
    writing.checkpoint,
    reading.resume,
    writing.progress,
    memory.memory,
    upkeep.demote,
    upkeep.tidy,
    upkeep.sync,
    upkeep.check,
    upkeep.log,
    upkeep.undo,
    pending,
    approve,
    reject,
    writing.distill,
    upkeep.watch,
    view,
    hosts.hook,
    hosts.mcp,
    hosts.uninstall,
)


click.version_option(package_name="hermes-grid")(app)


def run(arguments: list[str]) -> int:
    has_extra_words = False
    if {"-h", "--help"}.isdisjoint(arguments):
        try:
            return _main(app, arguments)
        except click.UsageError as error:  # click words it as it parses, so it must parse again
            has_extra_words = "unexpected extra argument" in error.message
    voice = console.open_grid(per_turn.split_home(arguments)[1]).voice
    with clicks_own_words_in(voice.language):
        try:
            return _main(translated(app, voice), arguments)
        except click.UsageError as error:
            error.show()
            if has_extra_words:
                click.echo(voice.say("Put quotes around a text that has spaces in it."), err=True)
            return error.exit_code


def _main(commands: click.Command, arguments: list[str]) -> int:
    try:
        status = commands.main(
            arguments,
            "hermes-grid",
            standalone_mode=False,
            windows_expand_args=False,  # a message with * or ~ in it is not a file pattern
            help_option_names=["-h", "--help"],
            max_content_width=100,
        )
    except click.Abort:
        raise KeyboardInterrupt from None
    return int(status or 0)
