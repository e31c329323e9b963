"""Commands about who sees what."""

from __future__ import annotations

import click

from hermes_grid.cli.common import Session, command, group


@command("private", 'private "biopsy"', writes=True)
@click.argument("text")
def private(session: Session, text: str) -> None:
    """Keep the notes that say TEXT, or the domain of that name, for you alone."""
    session.report(session.grid.make_private(text))


@command("list", "owner list")
def list_people(session: Session) -> None:
    """List the owners, and the guests who have written."""
    session.report(session.grid.people())


@command("add", "owner add telegram:12345", writes=True)
@click.argument("name", metavar="ID")
def add(session: Session, name: str) -> None:
    """Let a sender, or `all` of them, read and change everything."""
    session.report(session.grid.set_owner(name, is_owner=True))


@command("remove", "owner remove telegram:12345", writes=True)
@click.argument("name", metavar="ID")
def remove(session: Session, name: str) -> None:
    """Make an owner a guest."""
    session.report(session.grid.set_owner(name, is_owner=False))


owner = group("owner", "See and change who the owners are.", "owner list", list_people, add, remove)
