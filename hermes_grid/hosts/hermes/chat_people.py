"""The `/grid` commands about who sees what."""

from __future__ import annotations

from hermes_grid.errors import GridError
from hermes_grid.hosted import HostedGrid
from hermes_grid.store.tree import Tree
from hermes_grid.text.words.fold import fold

IN_CHINESE = {
    "私密": "private",
    "共享": "share",
    "取消共享": "unshare",
    "访客": "guest",
    "我的": "mine",
    "主人": "owner",
}
_VERBS = {"add": True, "添加": True, "remove": False, "移除": False, "删除": False}
_SWITCHES = {"": True, "on": True, "开": True, "off": False, "关": False, "关闭": False}


def to_guest(tree: Tree) -> str:
    if tree.settings.problem:
        return tree.say(
            "The settings cannot be read, so no owner is known. `hermes-grid check` shows what to mend."
        )
    name = tree.speaker.name or "ID"
    return tree.say(
        "You are a guest here: you get what the owner has shared, and this chat's own notes. Only the "
        "owner can do more. They can make you one with `/grid owner add {name}`, or `hermes-grid owner "
        "add` in a terminal.",
        name=name,
    )


def as_guest(grid: HostedGrid, words: str) -> list[str]:
    say, guest = grid.tree().say, grid.as_guest()
    if words:
        context = guest.try_message(words).context
        return [context or say("A guest here would get no note for that.")]
    titles = [f"- {domain.title}" for domain in guest.domains()]
    lead = say("A guest here can read these domains:")
    return [
        *([lead, *titles] if titles else [say("A guest here gets no notes.")]),
        say("Every guest also gets your own text in SOUL.md. To try a message: /grid guest MESSAGE"),
    ]


def mine(grid: HostedGrid, words: str) -> list[str]:
    if fold(words) not in _SWITCHES:
        raise GridError("type /grid mine, or /grid mine off.")
    return grid.mark_as_mine(_SWITCHES[fold(words)]).notes


def owner(grid: HostedGrid, words: str) -> list[str]:
    verb, name = [*words.split(maxsplit=1), "", ""][:2]
    if fold(verb) in _VERBS and name:
        return grid.set_owner(name, is_owner=_VERBS[fold(verb)]).notes
    if not grid.caller().is_alone:
        raise GridError("the list of people is shown only in a direct chat.")
    return grid.people().notes
