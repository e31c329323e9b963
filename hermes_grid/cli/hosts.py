"""Commands that connect the tree to an agent or a scheduler. Adapters are imported only when they are used."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from hermes_grid import hosts
from hermes_grid.cli import console, per_turn
from hermes_grid.cli.common import Session, WrongUsageError, command, shared_option

if TYPE_CHECKING:
    from hermes_grid.hosts.setup import Setup

_target = click.argument("target", type=click.Choice([*per_turn.HOSTS, "cron"]))
_all_profiles = click.option("--all-profiles", is_flag=True, help="hermes: every profile, not just this one.")


@command("install", "install cron --deliver telegram", writes=True)
@_target
@_all_profiles
@click.option("--no-tidy", is_flag=True, help="hermes: make no calls to your model to file notes.")
@click.option(
    "--via", type=click.Choice(["system", "hermes"]), help="cron: the system's crontab, or Hermes' scheduler."
)
@click.option("--deliver", metavar="TARGET", help="cron: where Hermes sends findings, such as telegram.")
@click.option(
    "--distill",
    type=click.Choice(["rules", "prompt"]),
    is_flag=False,
    flag_value="rules",
    help="cron: also distill each night, by rule or with Hermes' model.",
)
@click.option("--brief", is_flag=True, help="cron: report in one line what the nightly distill kept.")
def install(
    session: Session,
    target: str,
    all_profiles: bool,
    no_tidy: bool,
    via: str | None,
    deliver: str | None,
    distill: str | None,
    brief: bool,
) -> None:
    """Connect to an agent, or schedule the weekly check."""
    if target != "cron" and (via or deliver or distill or brief):
        raise WrongUsageError("--via, --deliver, --distill and --brief go with `install cron`.")
    if no_tidy and target != "hermes":
        raise WrongUsageError("--no-tidy goes with the target `hermes`.")
    if brief and not distill:
        raise WrongUsageError("--brief goes with --distill.")
    steps: dict[str, Callable[[Setup], None]] = {
        "hermes": lambda setup: hosts.hermes.install.install(
            setup, mention_others=not all_profiles, declines_tidying=no_tidy
        ),
        "openclaw": lambda setup: hosts.openclaw.install.install(setup),
        "cron": lambda setup: hosts.schedule.install(setup, via, deliver, distill, brief),
    }
    homes = _homes(session, target, all_profiles)
    if target == "openclaw" and not session.is_home_named:
        homes = [hosts.openclaw.install.find_workspace()]
    _set_up(session, homes, steps.get(target, lambda setup: hosts.agents.install.install(setup, target)))


@command("uninstall", "uninstall hermes", writes=True)
@_target
@_all_profiles
def uninstall(session: Session, target: str, all_profiles: bool) -> None:
    """Undo an install. Your notes stay."""
    steps: dict[str, Callable[[Setup], None]] = {
        "hermes": hosts.hermes.install.uninstall,
        "openclaw": hosts.openclaw.install.uninstall,
        "cron": hosts.schedule.uninstall,
    }
    homes = _homes(session, target, all_profiles)
    _set_up(session, homes, steps.get(target, lambda setup: hosts.agents.install.uninstall(setup, target)))


@command("hook", "hook claude < event.json", reports=False)
@click.argument("host", type=click.Choice(per_turn.HOSTS))
def hook(session: Session, host: str) -> None:
    """Answer one hook event from standard input. Always exits 0."""
    per_turn.hook(host, session.grid.home)


@command("mcp", "mcp --home ~/.hermes", reports=False)
@shared_option
def mcp(session: Session, shared: bool) -> None:
    """Serve the tools over MCP, on standard input and output."""
    hosts.mcp.serve(session.grid.home, is_shared=shared)


def _homes(session: Session, target: str, all_profiles: bool) -> list[str]:
    if all_profiles and target != "hermes":
        raise WrongUsageError("--all-profiles goes with the target `hermes`.")
    return hosts.hermes.install.profile_homes(session.grid.home) if all_profiles else [session.grid.home]


def _set_up(session: Session, homes: list[str], steps: Callable[[Setup], None]) -> None:
    grids = [console.open_grid(home, dry_run=session.grid.dry_run) for home in homes]
    first, *others = (grid.run_without_index(hosts.setup.set_up, steps) for grid in grids)
    for home, outcome in zip(homes[1:], others, strict=True):
        first.notes.extend([f"{home}:", *outcome.notes])
        first.changed.extend(outcome.changed)
    session.report(first)
