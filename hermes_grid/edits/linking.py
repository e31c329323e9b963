"""Have a folder of notes read where it lies."""

from __future__ import annotations

import os

from hermes_grid import places
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.sources import named
from hermes_grid.errors import GridError, about
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.outcome import Outcome
from hermes_grid.store import own_files
from hermes_grid.store.settings import Settings
from hermes_grid.store.tree import VAULT_SETTINGS, Tree, linked_folders, resolved
from hermes_grid.store.writer import Change
from hermes_grid.text.yaml_edit import add_item, remove_item

_SETTING = "linked"

_OF_A_HOST = ("config.yaml", "IDENTITY.md", "state.db")
_OURS = (places.SOUL, places.DIRECTORY, "MEMORY.md", "USER.md", "AGENTS.md", "CLAUDE.md", "README.md")


def link(view: View, path: str) -> Outcome:
    tree, folder = view.tree, _folder_at(view.tree, path)
    with about(path):
        _require_linkable(tree, folder)
    with editing(view, "import --link") as change:
        if holder := next((other for other in linked_folders(tree) if _is_inside(folder, other)), ""):
            change.note("{holder} is already linked.", holder=holder)
        else:
            written = _portable(folder)
            change.write(places.SETTINGS, add_item(_settings(change), [_SETTING], written))
            tree.settings = Settings(
                tree.settings.values | {_SETTING: "\n".join([*tree.settings.linked, written])}
            )
            change.note(
                "Linked {folder}. It is read where it lies, for you alone, and nothing there is ever changed.",
                folder=folder,
            )
        advice = _what_is_read(view, folder)
    return outcome(change, *advice)


def unlink(view: View, path: str) -> Outcome:
    tree, folder = view.tree, _folder_at(view.tree, path)
    with editing(view, "import --unlink") as change:
        written = [each for each in tree.settings.linked if resolved(tree, each) == folder]
        if not written:
            linked = ", ".join(tree.settings.linked) or "—"
            raise GridError("it is not linked. These are: {linked}", linked=linked).at(path)
        for each in written:
            change.write(places.SETTINGS, remove_item(_settings(change), [_SETTING], each))
        change.note("{folder} is no longer read. Its files are untouched.", folder=folder)
    return outcome(change)


def _folder_at(tree: Tree, path: str) -> str:
    return resolved(tree, os.path.abspath(os.path.expanduser(path)))


def _require_linkable(tree: Tree, folder: str) -> None:
    if not os.path.isdir(folder):
        raise GridError("there is no such folder. Check the path. To bring in one file, leave out --link.")
    if any(_is_inside(folder, resolved(tree, name)) for name in (places.KNOWLEDGE, places.PROJECTS)):
        raise GridError("it is part of the memory, and is read already.")
    if any(_is_inside(folder, resolved(tree, name)) for name in (places.SECRETS, places.OWN)):
        raise GridError("this folder is never read. Name a folder of notes.")


def _is_inside(folder: str, other: str) -> bool:
    return f"{folder}/".startswith(f"{other}/")


def _portable(folder: str) -> str:
    """The settings may be synced to a machine where the user's home folder is elsewhere."""
    user = os.path.realpath(os.path.expanduser("~")).replace(os.sep, "/")
    return "~" + folder.removeprefix(user) if _is_inside(folder, user) else folder


def _settings(change: Change) -> str:
    return change.read(places.SETTINGS) or ""


def _what_is_read(view: View, folder: str) -> list[Message]:
    view.prepare_linked()
    notes = [file.path for file in view.files(kinds.LINKED) if _is_inside(file.path, folder)]
    if not notes:
        raise GridError("it holds no markdown notes. Name the folder that has your .md files.").at(folder)
    problems = [error.at(path) for path, error in view.problems().items() if _is_inside(path, folder)]
    readable = len(notes) - len(problems)
    lines = [Message("{notes} can now be found.", notes=Count(readable, "note", "notes"))]
    lines += [Message("Not read: {reason}", reason=error.reason) for error in problems]
    withheld = [
        (f"{path.removeprefix(folder + '/')}:{entry.line}", holds_credential(entry.in_full))
        for path, entry in view.all_entries(kinds.LINKED)
        if entry.is_suspect and _is_inside(path, folder)
    ]
    if spots := named([place for place, is_credential in withheld if is_credential]):
        lines.append(
            Message("Never sent to the agent, since they look like passwords or keys: {spots}", spots=spots)
        )
    if spots := named([place for place, is_credential in withheld if not is_credential]):
        lines.append(
            Message("Never sent to the agent, since they read like attacks on it: {spots}", spots=spots)
        )
    return lines


def offer_to_link(tree: Tree) -> list[Message]:
    if resolved(tree, ".") in linked_folders(tree) or not _holds_other_notes(tree):
        return []
    return [
        Message(
            "This folder holds notes of your own, as an Obsidian vault or Claude Code's memory does. They are "
            "not read yet. To have them searched and recalled where they lie, run:\n  hermes-grid --home "
            '"{home}" import --link "{home}"',
            home=tree.home,
        )
    ]


def _holds_other_notes(tree: Tree) -> bool:
    if tree.exists(VAULT_SETTINGS):
        return any(_is_note(name) or _has_notes(tree, name) for name in own_files.names_in(tree.home, ""))
    return not any(map(tree.exists, _OF_A_HOST)) and any(map(_is_note, own_files.names_in(tree.home, "")))


def _is_note(name: str) -> bool:
    return name.endswith(".md") and name not in _OURS


def _has_notes(tree: Tree, folder: str) -> bool:
    if folder in (places.KNOWLEDGE, places.PROJECTS, places.SKILLS, "memories", *tree.layout.note_folders):
        return False
    return any(name.endswith(".md") for _, _, names in os.walk(tree.absolute(folder)) for name in names)
