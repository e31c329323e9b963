"""Folders of notes that are read where they lie, and the parts of them that are not notes."""

from __future__ import annotations

import os

from hermes_grid.store import places
from hermes_grid.store.tree import Tree

VAULT_SETTINGS = ".obsidian"
PROGRAM_FOLDERS = ("node_modules", "venv", "site-packages")
_NEVER_NOTES = ("templates", "template", "模板", places.SECRETS)
# Obsidian's own settings, and those of its Templater plugin.
_TEMPLATE_SETTINGS = {
    "templates.json": "folder",
    "daily-notes.json": "template",
    "plugins/templater-obsidian/data.json": "templates_folder",
}
_OF_A_HOME = (places.KNOWLEDGE, places.PROJECTS, places.SKILLS, places.SOUL, places.DIRECTORY, "memories")


def linked_folders(tree: Tree) -> list[str]:
    return [resolved(tree, written) for written in tree.settings.linked]


def resolved(tree: Tree, written: str) -> str:
    """Absolute, and with forward slashes as all our paths."""
    return os.path.realpath(os.path.join(tree.home, os.path.expanduser(written))).replace(os.sep, "/")


def is_never_notes(name: str) -> bool:
    """Vaults often number their folders, as in "99 Templates"."""
    return name.lower().lstrip("0123456789_-. ") in _NEVER_NOTES


def left_out_of(tree: Tree, folder: str) -> set[str]:
    """Its templates, and whatever in it is the tree's own and so is read already."""
    from hermes_grid.store.state import load_state  # a warm route with no linked folder needs no json

    home, layout = resolved(tree, "."), tree.layout
    paths = {
        f"{home}/{name}" for name in (*_OF_A_HOME, layout.memory_file, layout.user_file, *layout.note_folders)
    }
    if home != folder:
        paths.add(home)
    for file, field in _TEMPLATE_SETTINGS.items():
        named = load_state(folder, f"{VAULT_SETTINGS}/{file}", **{field: str}).get(field, "").strip("/")
        if named:
            paths |= {f"{folder}/{named}", f"{folder}/{named}.md"}
    return paths
