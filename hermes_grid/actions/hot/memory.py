"""Edit MEMORY.md and USER.md."""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid.actions.choose import NoMatchError, choose_entry
from hermes_grid.actions.cold.filing import file_one, take_out
from hermes_grid.actions.cold.supersede import (
    note_rest,
    rest_to_keep_hot,
    retire_echoes,
    supersede_cold,
    supersede_hot,
)
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.demote import add_with_room, can_hold, make_room
from hermes_grid.actions.hot.file import HotFile, Part
from hermes_grid.documents import hot, records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError, about
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import Destinations
from hermes_grid.recall.similar import may_replace, older_entries
from hermes_grid.store.files import read_text
from hermes_grid.store.tree import Tree
from hermes_grid.text.division import Division, divide, divide_rewritten
from hermes_grid.text.plain import preview
from hermes_grid.text.signs import threats


@dataclass(frozen=True)
class HotEntry:
    text: str
    path: str
    line: int
    pinned: bool


def list_entries(tree: Tree, user: bool) -> list[HotEntry]:
    tree.layout.require_entry_files()
    path = tree.layout.user_file if user else tree.layout.memory_file
    with about(tree.absolute(path)):
        entries = hot.read_entries(read_text(tree.home, path) or "")
    return [
        HotEntry(entry.text, tree.absolute(path), entry.line, hot.is_pinned(entry.text)) for entry in entries
    ]


def add(view: View, text: str, user: bool) -> Outcome:
    entry = acceptable_entry(view.tree, text)
    with editing(view, "memory add") as change:
        file = HotFile(change, user=user)
        older = []
        if entry in file.entries:
            change.note(f"{file.name} already has this entry.", f"{file.name} 里已经有这一条了。")
        else:
            save_entry(view, file, entry)
            older = older_entries(view, entry)
        file.save()
    return outcome(change, *may_replace(view.tree, older))


def replace(view: View, old: str, new: str | None, user: bool) -> Outcome:
    """With no new text, remove. Either way the part that `old` names is kept as superseded."""
    old = checked_text(old)
    entry = None if new is None else acceptable_entry(view.tree, new)
    with editing(view, "memory replace" if entry else "memory remove") as change:
        file = HotFile(change, user=user)
        try:
            part = _choose_part(file, old)
        except NoMatchError:
            copies = choose_entry(old, view.set_aside_entries())
            division = _divide(copies[0][1].text, old, entry)
            supersede_cold(change, copies, division)
            retire_echoes(view, change, copies[0][1], division.named)
            note_rest(change, division)
            if entry:
                entry = hot.corrected(copies[0][1], entry)
                save_entry(view, file, entry, corrects=copies[0])
        else:
            replace_part(view, file, part, old, entry)
        file.save()
    return outcome(change)


def set_pin(view: View, words: str, user: bool, pinned: bool) -> Outcome:
    words = checked_text(words)
    with editing(view, "memory pin" if pinned else "memory unpin") as change:
        file = HotFile(change, user=user)
        try:
            part = _choose_part(file, words)
        except NoMatchError:
            path = choose_entry(words, view.set_aside_entries())[0][0]
            raise GridError(
                f"that entry has been demoted to {path}. Bring it back first, "
                "with `hermes-grid memory restore`.",
                f"这一条已经降级到 {path}。请先用 `hermes-grid memory restore` 放回来。",
            ) from None
        pin_part(view, file, part, pinned)
    return outcome(change)


def pin_part(view: View, file: HotFile, part: Part, pinned: bool) -> None:
    bare = hot.without_pin(part.text)
    if hot.is_pinned(part.text) != pinned and bare:
        text = f"{hot.PINS[0]} {bare}" if pinned else bare
        file.replace(part, text)
        file.note_arrival(text, file.leaving(part.block))
        if file.size > file.limit:
            make_room(view, file)
        file.save()
    if pinned:
        file.change.note(
            f"Pinned, so it is never demoted: {preview(bare)}", f"已置顶，不会被降级：{preview(bare)}"
        )
    else:
        file.change.note(f"Unpinned: {preview(bare)}", f"已取消置顶：{preview(bare)}")


def restore(view: View, words: str, user: bool) -> Outcome:
    words = checked_text(words)
    with editing(view, "memory restore") as change:
        path, demoted = choose_entry(words, view.set_aside_entries())[0]
        entry = hot.as_entry(hot.under_topic(demoted))
        file = HotFile(change, user=user or demoted.is_from_user_file)
        take_out(change, path, [demoted])
        if entry not in file.entries and not add_with_room(view, file, entry, demoted):
            raise GridError(
                f"this entry cannot fit in {file.name}, "
                f"whose limit is {file.limit:,} characters, so it stays here.",
                f"这一条放不进 {file.name}（上限 {file.limit:,} 字），所以留在原处。",
            ).at(view.tree.absolute(path))
        file.save()
        change.note(f"Restored to {file.name}: {preview(entry)}", f"已放回 {file.name}：{preview(entry)}")
    return outcome(change)


def split(view: View, user: bool) -> Outcome:
    with editing(view, "memory split") as change:
        file = HotFile(change, user=user)
        before = len(file.entries)
        pieces = {entry: hot.separated(entry, is_alone=before == 1) for entry in file.entries}
        dated = [file.leaving(part.block) for part in file.parts()]
        file.entries = [piece for listed in pieces.values() for piece in listed]
        for piece in file.entries:
            if piece not in pieces:
                file.note_arrival(piece, next((old for old in dated if old.text in piece), Entry("")))
        after = len(file.entries)
        if after == before:
            change.note(f"{file.name} needs no splitting.", f"{file.name} 不需要拆分。")
        else:
            change.note(f"Split {file.name} into {after} entries.", f"已把 {file.name} 拆成 {after} 条。")
            if file.size > file.limit:
                change.note(
                    "It is over its limit. Run `hermes-grid demote` next.",
                    "它已超过上限，请接着运行 `hermes-grid demote`。",
                )
        file.save(tidy=True)
    return outcome(change)


def acceptable_entry(tree: Tree, text: str) -> str:
    entry = hot.as_entry(checked_text(text))
    if objection := tree.layout.objection(entry, threats.MEMORY):
        raise GridError(
            f'Hermes would hide this entry because of "{objection}". Reword it, or use `hermes-grid remember`.',
            f"这一条含有「{objection}」，会被 Hermes 屏蔽。请换个说法，或改用 `hermes-grid remember`。",
        )
    return entry


def save_entry(view: View, file: HotFile, entry: str, *, corrects: tuple[str, Entry] | None = None) -> None:
    """Into the hot file, or the cold layer if it can never fit or corrects an entry of a private domain."""
    is_private = corrects is not None and is_private_entry(view, *corrects)
    if not is_private and add_with_room(view, file, entry):
        file.change.note(f"Added to {file.name}: {preview(entry)}", f"已写入 {file.name}：{preview(entry)}")
        return
    cold = Entry(entry, records.DEMOTED, view.tree.today(), is_from_user_file=file.is_user)
    destinations = Destinations(view)
    if corrects and is_private:
        path, cold = corrects[0], cold._replace(marks=corrects[1].marks.of_audience)
    else:
        path, cold = destinations.of(cold)
    if view.tree.is_guest:
        path, cold = destinations.for_guest(path, cold)
    file_one(file.change, path, cold)
    why = ("is private", "是私密内容") if is_private else (f"cannot fit in {file.name}", f"放不进 {file.name}")
    file.change.note(
        f"The entry {why[0]}, so it was saved in {view.tree.absolute(path)}. "
        "It comes back when its subject does.",
        f"这一条{why[1]}，已存到 {view.tree.absolute(path)}。提到相关内容时它会自动回来。",
    )


def is_private_entry(view: View, path: str, entry: Entry) -> bool:
    file = view.for_owner().file_at(path)
    return entry.marks.is_private or (file is not None and file.is_private)


def _choose_part(file: HotFile, words: str) -> Part:
    parts = file.parts()
    try:
        chosen = choose_entry(words, ((file.name, part.block) for part in parts))[0][1]
        return next(part for part in parts if part.block is chosen)
    except NoMatchError:
        other = HotFile(file.change, user=not file.is_user)
        choose_entry(words, ((other.name, part.block) for part in other.parts()))
    english, chinese = ("Leave out", "去掉") if file.is_user else ("Add", "加上")
    raise GridError(
        f"that entry is in {other.name}. {english} --user.", f"这一条在 {other.name} 里，请{chinese} --user。"
    )


def _divide(text: str, words: str, entry: str | None) -> Division:
    return divide_rewritten(text, words, entry) if entry else divide(text, words)


def replace_part(view: View, file: HotFile, part: Part, words: str, entry: str | None) -> None:
    if entry and hot.is_pinned(part.text) and not hot.is_pinned(entry):
        entry = f"{hot.PINS[0]} {entry}"
    if entry == part.text:
        file.change.note("The entry already says that.", "这一条本来就是这样写的。")
        return
    division = _divide(part.text, words, entry)
    supersede_hot(view, file.change, file.leaving(part.block), division)
    retire_echoes(view, file.change, part.block, division.named)
    note_rest(file.change, division)
    if entry and not division.rest and can_hold(file, [entry]):
        file.replace(part, entry)
        file.note_arrival(entry)
        make_room(view, file, spare=[entry])
        file.change.note(f"{file.name} now says: {preview(entry)}", f"{file.name} 现在写的是：{preview(entry)}")
        return
    file.cut_down(part, rest_to_keep_hot(view, file.change, file.leaving(part.block), division))
    if entry:
        save_entry(view, file, hot.corrected(part.block, entry))
