"""Put a text into a hot file exactly as it was written, or into the cold layer if it cannot go there."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import file_one
from hermes_grid.actions.editing import checked_text
from hermes_grid.actions.hot.demote import add_with_room, can_hold, make_room
from hermes_grid.actions.hot.file import HotFile
from hermes_grid.documents import hot, records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.signs import threats


def acceptable_entry(tree: Tree, text: str) -> str:
    entry = hot.as_entry(checked_text(text))
    if objection := tree.layout.objection(entry, threats.MEMORY):
        raise GridError(
            f'Hermes would hide this entry because of "{objection}". Reword it, or use `hermes-grid remember`.',
            f"这一条含有「{objection}」，会被 Hermes 屏蔽。请换个说法，或改用 `hermes-grid remember`。",
        )
    return entry


def add_entry(view: View, file: HotFile, entry: Entry) -> None:
    tree, text = view.tree, entry.text
    if text in file.entries or add_with_room(view, file, text, entry._replace(date=tree.today())):
        file.save()
        file.change.note(f"Added to {file.name}: {preview(text)}", f"已写入 {file.name}：{preview(text)}")
        return
    file.save()
    destinations = Destinations(view)
    cold = entry._replace(section=records.DEMOTED, date=tree.today(), is_from_user_file=file.is_user)
    path, cold = destinations.for_guest(*destinations.of(cold)) if tree.is_guest else destinations.of(cold)
    file_one(file.change, path, cold)
    file.change.note(
        f"The entry cannot fit in {file.name}, so it was saved in {tree.absolute(path)}. "
        "It comes back when its subject does.",
        f"这一条放不进 {file.name}，已存到 {tree.absolute(path)}。提到相关内容时它会自动回来。",
    )


def replace_in_place(view: View, file: HotFile, old: Entry, new: Entry) -> None:
    part, text = file.part_for(old), acceptable_entry(view.tree, new.text)
    if not can_hold(file, [text], among=[entry for entry in file.entries if entry != part.text]):
        file.remove([part])
        add_entry(view, file, new)
        return
    file.replace(part, text)
    file.note_arrival(text, new._replace(date=view.tree.today()))
    make_room(view, file, spare=[text])
    file.save()
    file.change.note(f"{file.name} now says: {preview(text)}", f"{file.name} 现在写的是：{preview(text)}")
