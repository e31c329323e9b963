"""Which repository a coding agent's instructions or memory folder are about."""

from __future__ import annotations

import os
import re
from pathlib import Path

from hermes_grid.store.own_files import load_text, names_in
from hermes_grid.store.repository import checkout_at
from hermes_grid.store.tree import VAULT_SETTINGS

INSTRUCTIONS = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md", ".claude/CLAUDE.md", ".claude/rules/")
_AGENTS_FOLDERS = (".claude", ".codex", ".gemini")
_MEMORY_FOLDERS = ("memory", "memory-bank")


def repository_described(path: str, documents: list[str]) -> tuple[str, ...]:
    """Its names. Other notes that happen to be kept in git describe none."""
    full = Path(os.path.abspath(os.path.expanduser(path)))
    if project := next(filter(None, map(_project_of_memory, (full, *full.parents))), ""):
        return checkout_at(project).names
    if any(full.is_relative_to(Path.home() / name) for name in _AGENTS_FOLDERS):  # for all projects
        return ()
    folder = full if full.is_dir() else full.parent
    names, root = checkout_at(str(folder))
    inside = Path(os.path.relpath(folder.resolve(), root)).parts if root else ()
    is_memory = not {*_AGENTS_FOLDERS, *_MEMORY_FOLDERS}.isdisjoint(inside)
    has_instructions = any(name.startswith(INSTRUCTIONS) for name in documents)
    return names if is_memory or (has_instructions and not (folder / VAULT_SETTINGS).exists()) else ()


def is_projects_memory(path: str) -> bool:
    return bool(
        re.search(r"/(?:projects|\.gemini/tmp)/[^/]+/memory(?:/|$)", Path(os.path.abspath(path)).as_posix())
    )


def _project_of_memory(folder: Path) -> str:
    """Gemini CLI writes the project's path beside its memory. Claude Code spells it in a folder's name."""
    if folder.name != "memory":
        return ""
    if written := load_text(str(folder.parent), ".project_root").strip():
        return written
    return _spelt_as(folder.parent.name, folder.anchor) if folder.parent.parent.name == "projects" else ""


def _spelt_as(name: str, folder: str) -> str:
    """The one folder of a repository whose path gives the name. Several may, as a-b and a/b do."""
    found, waiting = [], [folder]
    while waiting:
        spelt = re.sub("[^A-Za-z0-9]", "-", path := waiting.pop())
        if spelt == name:
            found.append(path)
        elif name.startswith(spelt):
            waiting += [os.path.join(path, child) for child in names_in(path, "")]
    found = [path for path in found if checkout_at(path).names]
    return found[0] if len(found) == 1 else ""
