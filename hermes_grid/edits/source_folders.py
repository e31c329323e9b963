"""Which files of a folder are memories, by the tool that wrote it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.edits.project_files import INSTRUCTIONS
from hermes_grid.guess.copies import is_leftover
from hermes_grid.store.own_files import load_text
from hermes_grid.store.tree import PROGRAM_FOLDERS, VAULT_SETTINGS, Tree, is_never_notes, left_out_of

READABLE = (".md", ".markdown", ".txt", ".json", ".jsonl", ".ndjson")
_OF_OPENCLAW = ("MEMORY.md", "memory", "USER.md", "IDENTITY.md", places.SOUL)
_CODEX_SUMMARY, _CODEX_DRAFTS = "memory_summary.md", "raw_memories.md"


class Choice(NamedTuple):
    """Paths inside the folder. One that ends in a slash stands for all below it."""

    chosen: list[str]
    others: list[str]
    is_grid: bool = False  # so its domains and pages can be taken over as they are


def choose_files(tree: Tree, folder: str) -> Choice:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    is_grid, is_vault = has(places.DOMAINS), has(VAULT_SETTINGS)
    ours = places.PAGE_FOLDERS if is_grid else ()
    if has(places.MEMORY) or has(places.USER):
        return _among(tree, folder, (*places.ENTRY_LISTS, *ours))._replace(is_grid=is_grid)
    if has(_CODEX_SUMMARY) or has(_CODEX_DRAFTS):  # it makes these two from the rest, and forgets only in them
        return _among(tree, folder, ("MEMORY.md", _CODEX_SUMMARY))
    if _is_workspace(folder):
        # OpenClaw itself reads only markdown. The rest is its agent's state, prompts and logs.
        wanted = ("MEMORY.md", "USER.md", "memory/", *ours)
        return _among(tree, folder, wanted, (".md",))._replace(is_grid=is_grid)
    if any(map(has, INSTRUCTIONS)) and not (is_vault or has("MEMORY.md")):
        return _among(tree, folder, INSTRUCTIONS)
    return _among(tree, folder, ("",))


def is_kept_from_groups(path: str) -> bool:
    """OpenClaw's memory is, and a vault was never meant for them."""
    parts = path.split("/")
    above = ["/".join(parts[:length]) for length in range(len(parts), 1, -1)]
    is_in_vault = any(os.path.isdir(f"{folder}/{VAULT_SETTINGS}") for folder in above)
    is_memory = not {"MEMORY.md", "USER.md", "memory"}.isdisjoint(parts[-2:])
    return is_in_vault or any(map(_is_workspace, above[: 3 if is_memory else 1]))


def _is_workspace(folder: str) -> bool:
    return sum(os.path.exists(f"{folder}/{name}") for name in _OF_OPENCLAW) > 1


def _among(tree: Tree, folder: str, wanted: tuple[str, ...], endings: tuple[str, ...] = READABLE) -> Choice:
    paths = dict.fromkeys(_walk(folder, "", wanted, left_out_of(tree, folder)))
    choice = Choice([], [])
    for path in paths:
        is_note = (
            path.lower().endswith(endings)
            and places.DREAMS not in f"{folder}/{path}"
            and not is_leftover(path, paths, partial(load_text, folder))
        )
        if path not in (places.INDEX, places.STARTER) and not path.endswith(".lock"):
            (choice.chosen if is_note and path.startswith(wanted) else choice.others).append(path)
    return choice


def _walk(root: str, inside: str, wanted: tuple[str, ...], left_out: set[str]) -> Iterator[str]:
    try:
        items = sorted(os.scandir(os.path.join(root, inside)), key=lambda item: item.name)
    except OSError:
        yield inside
        return
    for item in items:
        path = inside + item.name
        leads_on = any(name.startswith(f"{path}/") for name in wanted)
        if item.name.startswith(".") and not leads_on:
            continue
        if not item.is_dir(follow_symlinks=False):
            if f"{root}/{path}" not in left_out:
                yield path
        elif item.name in PROGRAM_FOLDERS or is_never_notes(item.name) or f"{root}/{path}" in left_out:
            yield f"{path}/"
        elif leads_on or f"{path}/".startswith(wanted):
            yield from _walk(root, f"{path}/", wanted, left_out)
        else:
            yield f"{path}/"
