"""Who the owners are, and in which groups they are alone."""

from __future__ import annotations

from hermes_grid import places
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.errors import GridError, about
from hermes_grid.index.view import View
from hermes_grid.messages import Message, verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.store.notices import load_guests
from hermes_grid.store.settings import EVERYONE
from hermes_grid.store.writer import Change
from hermes_grid.text import yaml_edit
from hermes_grid.text.plain import preview

_MOST_LISTED = 30


def list_people(view: View) -> Outcome:
    tree, known = view.tree, load_guests(view.tree.home).known
    owners = list(dict.fromkeys(tree.settings.owners + tree.settings.admins))
    guests = [name for name in known if name not in owners and name.partition(":")[2] not in owners]
    first = Message("none yet; the first to write in a direct chat will be")
    lines = [Message("Owners: {owners}", owners=", ".join(owners) or first)]
    if guests and EVERYONE not in owners:
        lines.append(Message("Guests, the latest first:"))
        lines += [verbatim(f"  {name}  {known[name]}".rstrip()) for name in guests[::-1][:_MOST_LISTED]]
        lines.append(
            Message(
                "An owner can read and erase everything. To make one: `{command[owner]} add {name}`",
                name=guests[-1],
            )
        )
    return Outcome(lines, tree.voice)


def add_owner(view: View, given: str) -> Outcome:
    name = _as_named(view, given)
    with editing(view, "owner add") as change:
        if name not in view.tree.settings.owners:
            edit_list(change, "owners", name, is_wanted=True)
        if name == EVERYONE:
            change.note("Everyone whom the agent admits is now an owner, who can read and erase everything.")
        else:
            change.note("{name} is now an owner, who can read and erase everything.", name=name)
        if name != EVERYONE and name not in load_guests(view.tree.home).known:
            change.note(
                "No guest with that id has written. It must be a sender's id, as `{command[owner]} list` "
                "shows them, and not a nickname."
            )
    return outcome(change)


def remove_owner(view: View, given: str) -> Outcome:
    with editing(view, "owner remove") as change:
        settings, given = view.tree.settings, _as_named(view, given)
        names = [
            name
            for name in settings.owners
            if given in (name, name.partition(":")[2]) or name == given.partition(":")[2]
        ]
        if not names:
            raise GridError(
                "'{given}' is not under `owners` in grid.yaml. `{command[owner]} list` shows who is. An "
                "admin of Hermes is changed in its config.yaml.",
                given=preview(given),
            )
        if names == settings.owners and not settings.admins:
            raise GridError("that is the only owner. First add another, with `{command[owner]} add`.")
        for name in names:
            edit_list(change, "owners", name, is_wanted=False)
            change.note("{name} is no longer an owner.", name=name)
    return outcome(change)


def mark_as_mine(view: View, is_mine: bool) -> Outcome:
    place = view.caller.place
    if view.tree.speaker.is_direct or not place:
        raise GridError("type this in the group that only you can read.")
    with editing(view, "mine") as change:
        if (place in view.tree.settings.mine) != is_mine:
            edit_list(change, "mine", place, is_wanted=is_mine)
        if is_mine:
            change.note(
                "This group now counts as yours alone, so private notes load here too. Type /grid mine "
                "off before anyone else joins."
            )
        else:
            change.note("Private notes no longer load in this group.")
    return outcome(change)


def keep_earlier_owners(view: View) -> Outcome:
    """For an upgrade from the time when every direct sender was one."""
    tree = view.tree
    with editing(view, "owner add") as change:
        governed = {name.partition(":")[0] for name in tree.settings.admins}
        senders = [] if tree.settings.owners else tree.layout.direct_senders()
        guests = load_guests(tree.home).known
        kept = [name for name in senders if name.partition(":")[0] not in governed and name not in guests]
        for name in kept:
            edit_list(change, "owners", name, is_wanted=True)
        if listed := ", ".join(kept):
            change.note(
                "These people have had direct chats, and stay owners: {listed}. They can read and erase "
                "everything, and anyone else is a guest. To make one of them a guest: `{command[owner]} "
                "remove ID`",
                listed=listed,
            )
    return outcome(change)


def edit_list(change: Change, setting: str, item: str, *, is_wanted: bool) -> None:
    edit = yaml_edit.add_item if is_wanted else yaml_edit.remove_item
    with about(change.tree.absolute(places.SETTINGS)):
        change.write(places.SETTINGS, edit(change.read(places.SETTINGS) or "", [setting], item))


def _as_named(view: View, given: str) -> str:
    """A sender's number alone would match on every platform, so a known guest's is completed."""
    given = checked_text(given).replace("：", ":")
    if given.lower() in (EVERYONE, "全部", "所有人"):
        return EVERYONE
    if len(given.split()) > 1 or "," in given:
        raise GridError(
            "give one sender, such as telegram:12345. `{command[owner]} list` shows those who have written."
        )
    known = [name for name in load_guests(view.tree.home).known if name.partition(":")[2] == given]
    return known[0] if len(known) == 1 else given
