"""Create what is missing from a tree. Nothing is overwritten, and a second run changes nothing."""

from __future__ import annotations

import os
import tempfile
from typing import Any

from hermes_grid import places
from hermes_grid.edits.domains import create_domain
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.hot_file import HotFile
from hermes_grid.edits.hot_saving import acceptable_entry, add_entry
from hermes_grid.edits.linking import offer_to_link
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError, about, explain
from hermes_grid.formats import generated, hot
from hermes_grid.formats.generated import GeneratedBlock
from hermes_grid.formats.manifest import Manifest, read_manifest
from hermes_grid.guess import threats
from hermes_grid.index import kinds
from hermes_grid.index.cache import run_job
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.store import own_files
from hermes_grid.store.atomic import replace_file
from hermes_grid.store.files import template
from hermes_grid.store.settings import Settings
from hermes_grid.store.settings_files import read_language
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import bullet, one_line

_FOLDERS = (places.DOMAINS, "knowledge/library", "knowledge/wiki", places.PROJECTS, places.SKILLS, "tmp")


def init(tree: Tree, language: str = "", manifest_path: str = "") -> Outcome:
    language = read_language("language", language) if language else ""
    manifest = read_manifest(manifest_path) if manifest_path else Manifest()
    _check_manifest(tree, manifest)
    if not os.path.exists(tree.home):
        # A rehearsal in an empty folder finds any other refusal before the home is created.
        with tempfile.TemporaryDirectory() as empty:
            plan = run_job(Tree(type(tree.layout)(empty), dry_run=True), _scaffold, language, manifest)
        if tree.dry_run:
            return _as_if_in(plan, empty, tree.home)
        try:
            own_files.make_folder(tree.home, 0o700)
        except OSError as error:
            raise explain(error).at(tree.home) from None
    return run_job(tree, _scaffold, language, manifest)


def _as_if_in(plan: Outcome, rehearsed_in: str, home: str) -> Outcome:
    def moved(value: Any) -> Any:
        return value.replace(rehearsed_in, home) if isinstance(value, str) else value

    messages = [
        Message(m.template, **{name: moved(m.values[name]) for name in m.values}) for m in plan.messages
    ]
    return Outcome(messages, plan.voice, list(map(moved, plan.changed)), dry_run=True)


def _check_manifest(tree: Tree, manifest: Manifest) -> None:
    for entry in manifest.profile:
        acceptable_entry(tree, entry)
    if objection := tree.layout.objection("\n".join([manifest.identity, *manifest.rules]), threats.SOUL):
        raise GridError(
            'Hermes may drop all of SOUL.md because of "{objection}". Reword that in the manifest.',
            objection=objection,
        )


def _scaffold(view: View, language: str, manifest: Manifest) -> Outcome:
    tree = view.tree
    with editing(view, "init") as change:
        is_new = change.read(places.SETTINGS) is None
        language = language or manifest.language or tree.settings.language
        if language != tree.settings.language and not is_new:
            change.note("This tree is already set up in English. To switch, change `language` in grid.yaml.")
        else:
            tree.settings = Settings(tree.settings.values | {"language": language})
        _create_files(change, with_starter=is_new)
        _add_to_soul(change, manifest)
        for slug, edit in manifest.domains.items():
            if not tree.exists(places.domain_path(slug)) and not tree.exists(f"{places.ARCHIVE}/{slug}.md"):
                create_domain(view, change, slug, edit)
        _add_profile(view, change, manifest.profile)
        sync_blocks(view, change)
        _report(change)
    if not tree.dry_run:
        _create_folders(tree)
    return outcome(change, *offer_to_link(tree))


def _create_files(change: Change, *, with_starter: bool) -> None:
    tree = change.tree
    files = {places.SETTINGS: "grid.yaml", places.DIRECTORY: "DIRECTORY.md"}
    if with_starter:
        files[places.STARTER] = "memory-grid.md"
    for path, name in files.items():
        if not tree.exists(path):
            text = template(tree.settings.language, name).replace(
                "language: en", f"language: {tree.settings.language}"
            )
            layout = tree.layout
            change.write(
                path, text.replace(places.MEMORY, layout.memory_file).replace(places.USER, layout.user_file)
            )
    for path in tree.layout.entry_files:
        change.lock(path)
        if not tree.exists(path):
            change.write(path, "")


def _add_to_soul(change: Change, manifest: Manifest) -> None:
    tree = change.tree
    rules = [one_line(rule) for rule in manifest.rules]
    if not (tree.exists(places.SOUL) and own_files.load(tree.home, places.SOUL).strip()):
        text = template(tree.settings.language, "SOUL.md")
        title, default_identity, rest = text.split("\n\n", 2)
        head = "\n\n".join([title, manifest.identity or default_identity, rest])
        change.write(places.SOUL, head + "".join(f"{bullet(rule)}\n" for rule in rules))
    elif manifest.identity or rules:
        text = change.read(places.SOUL) or ""
        missing = [bullet(rule) for rule in rules if rule not in text]
        if manifest.identity not in text:
            missing.insert(0, manifest.identity)
        with about(tree.absolute(places.SOUL)):
            block = GeneratedBlock(text, generated.TRIGGERS)
        if missing:
            change.write(
                places.SOUL, "\n".join([*block.lines[: block.start], *missing, "", *block.lines[block.start :]])
            )


def _add_profile(view: View, change: Change, profile: list[str]) -> None:
    if not profile:
        return
    file = HotFile(change, user=True)
    known = {entry.text for _, entry in view.all_entries(kinds.DOMAIN, with_retired=True)}
    for entry in (hot.as_entry(text) for text in profile):
        if entry not in known and entry not in file.entries:
            add_entry(view, file, Entry(entry))


def _create_folders(tree: Tree) -> None:
    for folder in _FOLDERS:
        if not tree.exists(folder):
            own_files.make_folder(tree.absolute(folder))
    if not tree.exists(places.SECRETS):
        own_files.make_folder(tree.absolute(places.SECRETS), 0o700)
        replace_file(tree.absolute(f"{places.SECRETS}/.gitignore"), b"*\n")


def _report(change: Change) -> None:
    tree, steps = change.tree, change.steps()
    created = sum(step.before is None for step in steps)
    if not steps:
        change.note("{home} is already set up. Nothing was changed.", home=tree.home)
    if created:
        change.note("Created {files} in {home}.", files=Count(created, "file", "files"), home=tree.home)
    for path in (step.path for step in steps if step.before is not None):
        change.note("Added to {path}; your own text is untouched.", path=path)
    size, limit = len((change.edited().get(places.SOUL) or "").strip()), tree.settings.soul_limit
    if size > limit:
        change.note(
            "With our guidance, SOUL.md now has {size:,} characters, over the soul_limit of {limit:,}. "
            "Move some detail into subjects, or raise soul_limit in grid.yaml.",
            size=size,
            limit=limit,
        )
    try:
        memory = HotFile(change)
    except GridError:
        return
    if memory.size > memory.limit * tree.settings.demote_at:
        share = f"{memory.size / memory.limit:.0%}"
        change.note(
            "MEMORY.md is {share} full. Nothing was moved; `hermes-grid demote --dry-run` shows what would be.",
            share=share,
        )


def host_to_install(tree: Tree) -> str:
    """Empty if the home's own host has our plugin already, or is not known."""
    if tree.layout.has_plugin:
        return "" if tree.layout.plugin_state() == "on" else "hermes"
    return "openclaw" if tree.exists("AGENTS.md") else ""
