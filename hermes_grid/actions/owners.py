"""Who the owners are, and in which groups they are alone."""

from __future__ import annotations

from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.errors import GridError, about
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.store import places
from hermes_grid.store.guests import load_guests
from hermes_grid.store.settings import EVERYONE
from hermes_grid.store.writer import Change
from hermes_grid.text.markup import yaml_edit
from hermes_grid.text.plain import preview

_MOST_LISTED = 30


def list_people(view: View) -> Outcome:
    tree, known = view.tree, load_guests(view.tree.home).known
    owners = list(dict.fromkeys(tree.settings.owners + tree.settings.admins))
    guests = [name for name in known if name not in owners and name.partition(":")[2] not in owners]
    first = tree.say(
        "none yet; the first to write in a direct chat will be", "还没有，第一个来私聊的人会成为主人"
    )
    lines = [tree.say("Owners: ", "主人：") + (", ".join(owners) or first)]
    if guests and EVERYONE not in owners:
        lines.append(tree.say("Guests, the latest first:", "访客（新来的在前）："))
        lines += [f"  {name}  {known[name]}".rstrip() for name in guests[::-1][:_MOST_LISTED]]
        english = f"An owner can read and erase everything. To make one: `hermes-grid owner add {guests[-1]}`"
        lines.append(
            tree.say(english, f"主人可以查看和抹掉一切。要添加主人：`hermes-grid owner add {guests[-1]}`")
        )
    return Outcome(lines, [], None, dry_run=False)


def add_owner(view: View, given: str) -> Outcome:
    name = _as_named(view, given)
    with editing(view, "owner add") as change:
        if name not in view.tree.settings.owners:
            edit_list(change, "owners", name, is_wanted=True)
        english, chinese = f"{name} is now an owner", f"{name} 现在是主人"
        if name == EVERYONE:
            english, chinese = (
                "Everyone whom the agent admits is now an owner",
                "所有能和助手对话的人现在都是主人",
            )
        change.note(f"{english}, who can read and erase everything.", f"{chinese}，可以查看和抹掉一切。")
        if name != EVERYONE and name not in load_guests(view.tree.home).known:
            change.note(
                "No guest with that id has written. "
                "It must be a sender's id, as `hermes-grid owner list` shows them, and not a nickname.",
                "还没有这个编号的访客来过。这里要填 `hermes-grid owner list` 列出的那种编号，不是昵称。",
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
                f"'{preview(given)}' is not under `owners` in grid.yaml. "
                "`hermes-grid owner list` shows who is. An admin of Hermes is changed in its config.yaml.",
                f"grid.yaml 的 `owners` 里没有“{preview(given)}”。可以用 `hermes-grid owner list` 查看。"
                "Hermes 的管理员要在它的 config.yaml 里改。",
            )
        if names == settings.owners and not settings.admins:
            raise GridError(
                "that is the only owner. First add another, with `hermes-grid owner add`.",
                "这是唯一的主人。请先用 `hermes-grid owner add` 添加另一位。",
            )
        for name in names:
            edit_list(change, "owners", name, is_wanted=False)
            change.note(f"{name} is no longer an owner.", f"{name} 不再是主人了。")
    return outcome(change)


def mark_as_mine(view: View, is_mine: bool) -> Outcome:
    place = view.caller.place
    if view.tree.speaker.is_direct or not place:
        raise GridError(
            "type this in the group that only you can read.", "请在那个只有你自己能看到的群里输入。"
        )
    with editing(view, "mine") as change:
        if (place in view.tree.settings.mine) != is_mine:
            edit_list(change, "mine", place, is_wanted=is_mine)
        if is_mine:
            change.note(
                "This group now counts as yours alone, so private notes load here too. "
                "Type /grid mine off before anyone else joins.",
                "这个群现在算你一个人的，私密笔记也会在这里加载。别人加入之前，请输入 /grid mine off。",
            )
        else:
            change.note("Private notes no longer load in this group.", "私密笔记不再在这个群里加载。")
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
                f"These people have had direct chats, and stay owners: {listed}. "
                "They can read and erase everything, and anyone else is a guest. "
                "To make one of them a guest: `hermes-grid owner remove ID`",
                f"这些人和助手私聊过，仍然是主人，可以查看和抹掉一切：{listed}。"
                "其他人都是访客。要把其中一位改为访客：`hermes-grid owner remove 编号`",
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
            "give one sender, such as telegram:12345. `hermes-grid owner list` shows those who have written.",
            "请给出一位发送者，例如 telegram:12345。`hermes-grid owner list` 会列出来过的人。",
        )
    known = [name for name in load_guests(view.tree.home).known if name.partition(":")[2] == given]
    return known[0] if len(known) == 1 else given
