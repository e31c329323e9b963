"""Put the commands together."""

from __future__ import annotations

import io

import click

from hermes_grid.cli import (
    approving,
    chinese_help,
    console,
    domains,
    hosts,
    memory,
    page,
    people,
    per_turn,
    reading,
    upkeep,
    writing,
)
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
    writing.mark,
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
    approving.pending,
    approving.approve,
    approving.reject,
    writing.distill,
    upkeep.watch,
    page.view,
    hosts.hook,
    hosts.mcp,
    hosts.uninstall,
)
click.version_option(package_name="hermes-grid")(app)


def run(arguments: list[str]) -> int:
    def is_chinese() -> bool:
        return console.open_grid(per_turn.split_home(arguments)[1]).tree().settings.language == "zh"

    try:
        status = app.main(
            arguments,
            "hermes-grid",
            standalone_mode=False,
            windows_expand_args=False,  # a message with * or ~ in it is not a file pattern
            help_option_names=["-h", "--help"],
            max_content_width=100,
            obj=is_chinese,
        )
    except click.ClickException as error:
        click.echo(_usage_error(error, is_chinese()), err=True)
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    return int(status or 0)


def _usage_error(error: click.ClickException, is_chinese: bool) -> str:
    if isinstance(error, click.exceptions.NoArgsIsHelpError):
        return error.message
    shown = io.StringIO()
    error.show(shown)
    text, advice = shown.getvalue().rstrip(), "Put quotes around a text that has spaces in it."
    if is_chinese:
        text = chinese_help.clicks(text.replace(error.message, chinese_help.ours(error.message)))
        advice = chinese_help.ours(advice)
    return f"{text}\n{advice}" if "unexpected extra argument" in error.message else text
