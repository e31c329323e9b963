"""`memory`: edit MEMORY.md and USER.md."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

import click

from hermes_grid.cli.common import Session, command, group, stating
from hermes_grid.text.plain import bullet

if TYPE_CHECKING:
    from hermes_grid.formats.marks import Stated

_user = click.option("--user", is_flag=True, help="USER.md instead of MEMORY.md.")
_text = click.argument("text")


@command("list", "memory list --user")
@_user
def list_entries(session: Session, user: bool) -> None:
    """Print the notes."""
    entries = session.grid.memory_list(user=user)
    lines = [bullet(entry.text) for entry in entries] or [session.say("There are no notes.")]
    session.show({"entries": entries}, lines)


@command("add", 'memory add "The user is away until Friday."', writes=True)
@_text
@_user
@stating
def add(session: Session, text: str, user: bool, **stated: Unpack[Stated]) -> None:
    """Add a note, making room first."""
    session.report(session.grid.memory_add(text, user=user, **stated))


@command("replace", 'memory replace "until Friday" "The user is away until Monday."', writes=True)
@click.argument("old")
@click.argument("new")
@_user
@stating
def replace(session: Session, old: str, new: str, user: bool, **stated: Unpack[Stated]) -> None:
    """Replace the whole note that holds OLD, which is kept as an earlier version."""
    session.report(session.grid.memory_replace(old, new, user=user, **stated))


@command("remove", 'memory remove "away until"', writes=True)
@_text
@_user
@click.option(
    "--why",
    type=click.Choice(["wrong", "room"]),
    default="wrong",
    help="With room, it is still true, and is only moved out.",
)
def remove(session: Session, text: str, user: bool, why: str) -> None:
    """Retire the whole note that holds TEXT."""
    session.report(session.grid.memory_remove(text, user=user, why=why))


@command("pin", 'memory pin "allergic to"', writes=True)
@_text
@_user
def pin(session: Session, text: str, user: bool) -> None:
    """Keep a note from being moved out."""
    session.report(session.grid.memory_pin(text, user=user))


@command("unpin", 'memory unpin "allergic to"', writes=True)
@_text
@_user
def unpin(session: Session, text: str, user: bool) -> None:
    """Let a note be moved out again."""
    session.report(session.grid.memory_unpin(text, user=user))


@command("restore", 'memory restore "rear tray"', writes=True)
@_text
@_user
def restore(session: Session, text: str, user: bool) -> None:
    """Bring back a note that was moved out."""
    session.report(session.grid.memory_restore(text, user=user))


@command("split", "memory split --dry-run", writes=True)
@_user
def split(session: Session, user: bool) -> None:
    """Put a § between notes that have none."""
    session.report(session.grid.memory_split(user=user))


memory = group(
    "memory",
    "Edit MEMORY.md and USER.md.",
    "memory list",
    list_entries,
    add,
    replace,
    remove,
    pin,
    unpin,
    restore,
    split,
)
