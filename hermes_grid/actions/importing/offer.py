"""Notice that a home is really someone's folder of notes, most of which we would never read."""

from __future__ import annotations

import os

from hermes_grid.messages import Message
from hermes_grid.store import own_files, places
from hermes_grid.store.linked import VAULT_SETTINGS, linked_folders, resolved
from hermes_grid.store.tree import Tree

_OF_A_HOST = ("config.yaml", "IDENTITY.md", "state.db")
_OURS = (places.SOUL, places.DIRECTORY, "MEMORY.md", "USER.md", "AGENTS.md", "CLAUDE.md", "README.md")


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
