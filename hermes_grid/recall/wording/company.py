"""Tell the model who is listening, and tell the owner who has been."""

from __future__ import annotations

from hermes_grid.store.caller import ALONE, GUEST, IN_COMPANY
from hermes_grid.store.guests import load_guests, save_guests
from hermes_grid.store.tree import Tree
from hermes_grid.text.envelope import FOR_GUEST
from hermes_grid.text.plain import preview

_MOST_NAMED = 3
_LINES = {
    ALONE: ("", ""),
    IN_COMPANY: (
        "Others can read this chat. Do not repeat the user's notes unless the user asks for them here.",
        "这个聊天别人也看得到。除非用户在这里问起，不要复述用户的笔记。",
    ),
    GUEST: (
        f"{FOR_GUEST}This person is not the owner. You have only shared notes, and this chat's own. "
        "Name the person in what you save.",
        f"{FOR_GUEST}说话的不是主人。你只有共享的笔记和这个聊天自己的笔记。保存时请写明是谁。",
    ),
}


def company_line(tree: Tree) -> str:
    if tree.caller.is_guest and tree.settings.are_owners_unreadable:
        english = "The settings cannot be read, so no owner is known. Say that memory is off for that reason."
        return FOR_GUEST + tree.say(
            english, "设置文件读不了，所以认不出主人。请告诉对方：改正之前，记忆无法使用。"
        )
    return tree.say(*_LINES[tree.caller.role])


def take_news_of_guests(tree: Tree, *, is_chat: bool) -> str:
    if not tree.caller.is_alone_in_person:
        return ""
    guests, command = load_guests(tree.home), "/grid owner" if is_chat else "hermes-grid owner"
    new = [preview(name, 100) for name in guests.new if name not in tree.settings.owners]
    lines = [terminal_warning(tree, guests.new_terminals)] if guests.new_terminals else []
    if new:
        named = ", ".join(new[:_MOST_NAMED]) + ", …" * (len(new) > _MOST_NAMED)
        english = (
            f"Someone new wrote to you: {named}. A guest gets only what the user has shared. If it was the "
            f"user, or someone who may see everything, the user can type `{command} add {new[0]}`."
        )
        chinese = (
            f"有新的人和你说过话：{named}。访客只能看到用户共享的内容。"
            f"如果那是用户自己，或可以看到一切的人，用户可以输入 `{command} add {new[0]}`。"
        )
        lines.append(tree.say(english, chinese))
    if not (lines and (tree.dry_run or save_guests(tree.home, guests._replace(new=[], new_terminals=[])))):
        return ""
    return "\n".join([tree.say("## Guests: tell the user", "## 访客：请告诉用户"), *lines])


def terminal_warning(tree: Tree, platforms: list[str]) -> str:
    named = ", ".join(platforms)
    return tree.say(
        f"Guests on {named} have had the terminal or code tool, which can read every note. "
        "`hermes tools` switches those off for a platform.",
        f"{named} 上的访客用得到终端或代码工具，借此能读到所有笔记。运行 `hermes tools` 可以按平台关掉它们。",
    )
