"""Put the commands together."""

from __future__ import annotations

import click

from hermes_grid.cli import approving, domains, hosts, memory, reading, upkeep, writing
from hermes_grid.cli.common import group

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
    writing.forget,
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
    approving.pending,
    approving.approve,
    approving.reject,
    writing.distill,
    upkeep.watch,
    reading.view,
    hosts.hook,
    hosts.mcp,
    hosts.uninstall,
)
click.version_option(package_name="hermes-grid")(app)


def run(arguments: list[str]) -> int:
    try:
        status = app.main(
            arguments,
            "hermes-grid",
            standalone_mode=False,
            windows_expand_args=False,  # a message with * or ~ in it is not a file pattern
            help_option_names=["-h", "--help"],
            max_content_width=100,
        )
    except click.ClickException as error:
        error.show()
        if "unexpected extra argument" in error.message:
            click.echo("Put quotes around a text that has spaces in it.", err=True)
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    return int(status or 0)
