"""The `/grid` commands about who sees what."""

from __future__ import annotations

from hermes_grid.errors import GridError
from hermes_grid.hosted import HostedGrid
from hermes_grid.hosts.hermes.chat_advice import for_chat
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
            "The settings cannot be read, so no owner is known. `hermes-grid check` shows what to mend.",
            "设置文件读不了，所以认不出主人。运行 `hermes-grid check` 可看到要改哪里。",
        )
    name = tree.speaker.name or "ID"
    return tree.say(
        "You are a guest here: you get what the owner has shared, and this chat's own notes. "
        f"Only the owner can do more. They can make you one with `/grid owner add {name}`, "
        "or `hermes-grid owner add` in a terminal.",
        "你在这里是访客：能看到主人共享的内容，以及这个聊天自己的笔记。其他的事只有主人能做。"
        f"主人可以输入 `/grid owner add {name}`，或在终端运行 `hermes-grid owner add`，把你也设为主人。",
    )


def as_guest(grid: HostedGrid, words: str) -> list[str]:
    say, guest = grid.tree().say, grid.as_guest()
    if words:
        context = guest.try_message(words).context
        return [
            context or say("A guest here would get no note for that.", "这里的访客说这句话，不会带出任何笔记。")
        ]
    titles = [f"- {domain.title}" for domain in guest.domains()]
    lead = say("A guest here can read these domains:", "这里的访客能看到这些域：")
    return [
        *([lead, *titles] if titles else [say("A guest here gets no notes.", "这里的访客看不到任何笔记。")]),
        say(
            "Every guest also gets your own text in SOUL.md. To try a message: /grid guest MESSAGE",
            "所有访客还会收到你写在 SOUL.md 里的文字。想试一句话：/grid guest 一句话",
        ),
    ]


def mine(grid: HostedGrid, words: str) -> list[str]:
    if fold(words) not in _SWITCHES:
        raise GridError("type /grid mine, or /grid mine off.", "请输入 /grid mine 或 /grid mine off。")
    return grid.mark_as_mine(_SWITCHES[fold(words)]).notes


def owner(grid: HostedGrid, words: str) -> list[str]:
    verb, name = [*words.split(maxsplit=1), "", ""][:2]
    if fold(verb) in _VERBS and name:
        return list(map(for_chat, grid.set_owner(name, is_owner=_VERBS[fold(verb)]).notes))
    if not grid.caller().is_alone:
        raise GridError("the list of people is shown only in a direct chat.", "名单只在私聊里显示。")
    return list(map(for_chat, grid.people().notes))
