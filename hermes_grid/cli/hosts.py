"""Commands that connect the tree to an agent or a scheduler. Adapters are imported only when they are used."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from hermes_grid.cli import console, per_turn
from hermes_grid.cli.common import Session, WrongUsageError, command, shared_option
from hermes_grid.messages import verbatim

if TYPE_CHECKING:
    from hermes_grid.hosts.setup_steps import Setup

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
    from hermes_grid.hosts import schedule
    from hermes_grid.hosts.coding_agents import install as install_hooks
    from hermes_grid.hosts.hermes import install as install_hermes
    from hermes_grid.hosts.openclaw import install as install_openclaw

    if target == "openclaw" and not session.is_home_named:
        session.grid = console.open_grid(install_openclaw.find_workspace(), dry_run=session.grid.dry_run)
    setups = _setups(session, target, all_profiles)
    for setup in setups:
        if target == "hermes":
            install_hermes.install(setup, mention_others=not all_profiles, declines_tidying=no_tidy)
        elif target == "cron":
            schedule.install(setup, via, deliver, distill, brief)
        elif target == "openclaw":
            install_openclaw.install(setup)
        else:
            install_hooks.install(setup, target)
    _report(session, setups)


@command("uninstall", "uninstall hermes", writes=True)
@_target
@_all_profiles
def uninstall(session: Session, target: str, all_profiles: bool) -> None:
    """Undo an install. Your notes stay."""
    from hermes_grid.hosts import schedule
    from hermes_grid.hosts.coding_agents import install as install_hooks
    from hermes_grid.hosts.hermes import install as install_hermes
    from hermes_grid.hosts.openclaw import install as install_openclaw

    setups = _setups(session, target, all_profiles)
    for setup in setups:
        if target == "hermes":
            install_hermes.uninstall(setup)
        elif target == "cron":
            schedule.uninstall(setup)
        elif target == "openclaw":
            install_openclaw.uninstall(setup)
        else:
            install_hooks.uninstall(setup, target)
    _report(session, setups)


@command("hook", "hook claude < event.json", reports=False)
@click.argument("host", type=click.Choice(per_turn.HOSTS))
def hook(session: Session, host: str) -> None:
    """Answer one hook event from standard input. Always exits 0."""
    per_turn.hook(host, session.grid.home)


@command("mcp", "mcp --home ~/.hermes", reports=False)
@shared_option
def mcp(session: Session, shared: bool) -> None:
    """Serve the tools over MCP, on standard input and output."""
    from hermes_grid.hosts.mcp_server import serve

    session.grid.tree().require_home()
    serve(session.grid.home, is_shared=shared)


def _setups(session: Session, target: str, all_profiles: bool) -> list[Setup]:
    from hermes_grid.hosts.hermes import install as install_hermes
    from hermes_grid.hosts.setup_steps import Setup

    if all_profiles and target != "hermes":
        raise WrongUsageError("--all-profiles goes with the target `hermes`.")
    homes = install_hermes.profile_homes(session.grid.home) if all_profiles else [session.grid.home]
    return [Setup(console.open_grid(home, dry_run=session.grid.dry_run)) for home in homes]


def _report(session: Session, setups: list[Setup]) -> None:
    first, *others = setups
    for setup in others:
        first.messages += [verbatim(f"{setup.tree.home}:"), *setup.messages]
        first.changed += setup.changed
    session.report(first.outcome())
