"""Someone writes to the agent: record the first owner, or a new guest."""

from __future__ import annotations

from contextlib import suppress

from hermes_grid import edits
from hermes_grid.errors import GridError
from hermes_grid.index.cache import despite_broken_settings, part_of_a_turn
from hermes_grid.index.view import View
from hermes_grid.store.caller import MESSENGERS, Caller
from hermes_grid.store.notices import note_guest
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview


@part_of_a_turn
@despite_broken_settings
def caller_of(view: View) -> Caller:
    """With the role that the settings give it."""
    return view.caller


@part_of_a_turn
@despite_broken_settings
def arrive(view: View, called: str = "") -> Caller:
    """Before a person's message or command is answered. `called` is the name that they go by."""
    tree = view.tree
    # Broken settings may have named the owners, so they let nobody become one.
    if not (tree.caller.is_guest and tree.speaker.name) or tree.settings.problem or tree.dry_run:
        return tree.caller
    if _new_owner(tree):
        with suppress(GridError):
            _record_owner(view)
    if tree.caller.is_guest:
        note_guest(tree.home, tree.speaker.name, preview("".join(filter(str.isprintable, called)), 40))
    return tree.caller


def _record_owner(view: View) -> None:
    with edits.editing.editing(view, "owner add") as change:
        change.record.is_kept = False  # or the user's first `undo` would take this back
        if view.caller.is_guest and (name := _new_owner(view.tree)):  # another may have been quicker
            edits.owners.edit_list(change, "owners", name, is_wanted=True)
    view.refresh()


def _new_owner(tree: Tree) -> str:
    """The only sender that a platform admits is recorded, since pairing will add others to that list."""
    speaker, settings, sole = tree.speaker, tree.settings, _sole_senders(tree)
    if speaker.platform not in MESSENGERS:
        return ""
    # A list may have the phone number of a sender who goes by an address.
    spellings = (speaker.sender, speaker.sender.partition("@")[0], speaker.chat if speaker.is_direct else "")
    if sole.get(speaker.platform) in {each.lstrip("+") for each in spellings}:
        return speaker.name
    if settings.owners or settings.admins or speaker.host_owners or sole or not speaker.is_direct:
        return ""
    return [*tree.layout.direct_senders(), speaker.name][0]


def _sole_senders(tree: Tree) -> dict[str, str]:
    admitted: dict[str, set[str]] = {}
    for name in tree.settings.admitted + tree.layout.admitted_by_environment():
        platform, _, sender = name.partition(":")
        admitted.setdefault(platform, set()).add(sender.lstrip("+"))
    return {platform: min(ids) for platform, ids in admitted.items() if len(ids) == 1 and ids != {"*"}}
