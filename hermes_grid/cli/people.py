"""Commands about who sees what, and about the writes that wait for the owner's approval."""

from __future__ import annotations

import click

from hermes_grid import edits, hosts
from hermes_grid.cli.common import Session, command, group


@command("private", 'private "biopsy"', writes=True)
@click.argument("text")
def private(session: Session, text: str) -> None:
    """Keep the notes that say TEXT, or the subject of that name, for you alone."""
    session.report(session.grid.make_private(text))


@command("list", "owner list")
def list_people(session: Session) -> None:
    """List the owners, and the guests who have written."""
    session.report(session.grid.run(edits.owners.list_people))


@command("add", "owner add telegram:12345", writes=True)
@click.argument("name", metavar="ID")
def add(session: Session, name: str) -> None:
    """Let a sender, or `all` of them, read and change everything."""
    session.report(session.grid.run(edits.owners.add_owner, name))


@command("remove", "owner remove telegram:12345", writes=True)
@click.argument("name", metavar="ID")
def remove(session: Session, name: str) -> None:
    """Make an owner a guest."""
    session.report(session.grid.run(edits.owners.remove_owner, name))


owner = group("owner", "See and change who the owners are.", "owner list", list_people, add, remove)


@command("pending", "pending")
def pending(session: Session) -> None:
    """List the agent's writes that wait for your approval."""
    session.report(session.grid.run_without_index(hosts.approval.pending))


@command("approve", "approve all", writes=True)
@click.argument("name", metavar="ID")
def approve(session: Session, name: str) -> None:
    """Save a write that waits, or `all` of them."""
    session.report(session.grid.run_without_index(hosts.approval.approve, name))


@command("reject", "reject 3fa91c", writes=True)
@click.argument("name", metavar="ID")
def reject(session: Session, name: str) -> None:
    """Drop a write that waits, or `all` of them."""
    session.report(session.grid.run_without_index(hosts.approval.reject, name))
