"""Tell the model who is listening, and tell the owner who has been."""

from __future__ import annotations

from hermes_grid.messages import Message, verbatim
from hermes_grid.store.caller import ALONE, GUEST, IN_COMPANY
from hermes_grid.store.guests import load_guests, save_guests
from hermes_grid.store.tree import Tree
from hermes_grid.text.envelope import FOR_GUEST
from hermes_grid.text.plain import preview

_MOST_NAMED = 3
_LINES = {
    ALONE: verbatim(""),
    IN_COMPANY: Message(
        "Others can read this chat. Do not repeat the user's notes unless the user asks for them here."
    ),
    GUEST: Message(
        "{for_guest}This person is not the owner. You have only shared notes, and this chat's own. Name the "
        "person in what you save.",
        for_guest=FOR_GUEST,
    ),
}


def company_line(tree: Tree) -> str:
    if tree.caller.is_guest and tree.settings.are_owners_unreadable:
        return FOR_GUEST + tree.say(
            "The settings cannot be read, so no owner is known. Say that memory is off for that reason."
        )
    return tree.say(_LINES[tree.caller.role])


def take_news_of_guests(tree: Tree) -> str:
    if not tree.caller.is_alone_in_person:
        return ""
    guests = load_guests(tree.home)
    new = [preview(name, 100) for name in guests.new if name not in tree.settings.owners]
    lines = [terminal_warning(tree, guests.new_terminals)] if guests.new_terminals else []
    if new:
        named = ", ".join(new[:_MOST_NAMED]) + ", …" * (len(new) > _MOST_NAMED)
        lines.append(
            tree.say(
                "Someone new wrote to you: {named}. A guest gets only what the user has shared. If "
                "it was the user, or someone who may see everything, the user can type "
                "`{command[owner]} add {new}`.",
                named=named,
                new=new[0],
            )
        )
    if not (lines and (tree.dry_run or save_guests(tree.home, guests._replace(new=[], new_terminals=[])))):
        return ""
    return "\n".join([tree.say("## Guests: tell the user"), *lines])


def terminal_warning(tree: Tree, platforms: list[str]) -> str:
    named = ", ".join(platforms)
    return tree.say(
        "Guests on {named} have had the terminal or code tool, which can read every note. `hermes tools` "
        "switches those off for a platform.",
        named=named,
    )
