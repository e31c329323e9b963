"""Commands for the writes that wait while Hermes' `memory.write_approval` is on."""

from __future__ import annotations

import click

from hermes_grid import approval
from hermes_grid.cli.common import Session, command


@command("pending", "pending")
def pending(session: Session) -> None:
    """List the agent's writes that wait for your approval."""
    session.report(approval.pending(session.grid))


@command("approve", "approve all", writes=True)
@click.argument("name", metavar="ID")
def approve(session: Session, name: str) -> None:
    """Save a write that waits, or `all` of them."""
    session.report(approval.approve(session.grid, name))


@command("reject", "reject 3fa91c", writes=True)
@click.argument("name", metavar="ID")
def reject(session: Session, name: str) -> None:
    """Drop a write that waits, or `all` of them."""
    session.report(approval.reject(session.grid, name))
