"""Put a text into a hot file exactly as it was written, or into the cold layer if it cannot go there."""

from __future__ import annotations

from hermes_grid import model
from hermes_grid.edits.demote import add_with_room, can_hold, make_room
from hermes_grid.edits.editing import checked_text
from hermes_grid.edits.filing import file_one
from hermes_grid.edits.hot_file import HotFile, keep_marks
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.masking import glimpse
from hermes_grid.guess import threats
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Entry, Marks
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.tree import Tree


def acceptable_entry(tree: Tree, text: str) -> str:
    entry = hot.as_entry(checked_text(text))
    if objection := tree.layout.objection(entry, threats.MEMORY):
        raise GridError(
            'Hermes would hide this note because of "{objection}". Reword it, or use `{command[remember]}`.',
            objection=objection,
        )
    return entry


def stays_cold(view: View, marks: Marks) -> bool:
    """A group with the owner in it receives the hot files, and takes them for the owner's own words."""
    if marks.is_private or marks.is_hearsay:
        return True
    return bool(marks.domain) and (found := Destinations(view)).is_private(found.stated(marks))


def add_entry(view: View, file: HotFile, entry: Entry) -> None:
    text, entry = entry.text, entry._replace(date=view.tree.today())
    is_cold = stays_cold(view, entry.marks)
    is_added = not is_cold and (text in file.entries or add_with_room(view, file, text, entry))
    file.save()
    if is_added:
        file.change.note("Added to {file}: {text}", file=file.name, text=glimpse(text))
    elif is_cold:
        _set_aside(view, file, entry, Message("The note is kept out of {file}", file=file.name))
    else:
        _set_aside(view, file, entry, Message("The note cannot fit in {file}", file=file.name))


def restate(view: View, file: HotFile, entry: Entry, stated: Marks) -> None:
    """For an entry that the file has already. Only the owner's word adds to its marks."""
    old = file.leaving(entry)
    marks = old.marks.joined(stated)._replace(until=stated.until or old.marks.until)
    if marks == old.marks or not view.caller.may_decide:
        file.change.note("{file} already has this note.", file=file.name)
    elif stays_cold(view, marks):
        file.remove([part for part in file.parts() if entry.text in (part.whole, part.text)])
        file.save()
        _set_aside(view, file, old._replace(marks=marks), Message("The note has left {file}", file=file.name))
    else:
        keep_marks(file.change, hot.under_topic(entry), marks, old.date)
        file.change.note("{file} already has this note. Its marks were updated.", file=file.name)


def _set_aside(view: View, file: HotFile, entry: Entry, why: Message) -> None:
    tree = view.tree
    cold = entry._replace(section=model.DEMOTED, is_from_user_file=file.is_user)
    path, cold = Destinations(view).of(cold)
    file_one(file.change, path, cold)
    file.change.note(
        "{why}, so it was saved in {path}. It comes back when its subject does.",
        why=why,
        path=tree.absolute(path),
    )


def replace_in_place(view: View, file: HotFile, old: Entry, new: Entry) -> None:
    part, text = file.part_for(old), acceptable_entry(view.tree, new.text)
    others = [entry for entry in file.entries if entry != part.text]
    if stays_cold(view, new.marks) or not can_hold(file, [text], among=others):
        file.remove([part])
        add_entry(view, file, new)
        return
    file.replace(part, text)
    file.note_arrival(text, new._replace(date=view.tree.today()))
    make_room(view, file, spare=[text])
    file.save()
    file.change.note("{file} now says: {text}", file=file.name, text=glimpse(text))
