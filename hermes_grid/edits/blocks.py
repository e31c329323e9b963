"""Generate the trigger table in SOUL.md and the domain index from the front matter."""

from __future__ import annotations

from hermes_grid import places
from hermes_grid.errors import GridError, about
from hermes_grid.formats import generated
from hermes_grid.formats.generated import GeneratedBlock
from hermes_grid.formats.headers import read_domain
from hermes_grid.formats.notes import Notes
from hermes_grid.guess import threats
from hermes_grid.index.view import View
from hermes_grid.model import Subject
from hermes_grid.store.files import template
from hermes_grid.store.layout import Layout
from hermes_grid.store.repository import is_repository
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import cell, inert


def write_blocks(change: Change, domains: list[Subject], *, only_existing: bool, leave: str = "") -> list[str]:
    """Returns the files that changed. One that cannot be edited is noted, and does not stop the rest."""
    updated = []
    for path, render in ((places.INDEX, index_text), (places.SOUL, soul_text)):
        try:
            text = change.read(path)
            if path == leave or (only_existing and "hermes-grid:begin" not in (text or "")):
                continue
            with about(change.tree.absolute(path)):
                wanted = render(change.tree, text, domains)
            if wanted is not None and wanted != text:
                change.write(path, wanted)
                updated.append(path)
        except GridError as error:
            note_skipped(change, error)
    return updated


def current_domains(view: View, change: Change | None = None) -> list[Subject]:
    """The domains to list, as they will be once the change is made."""
    view = view.for_owner()
    broken = view.problems()
    domains = {domain.path: domain for domain in view.domains() if domain.path not in broken}
    for path, text in (change.edited() if change else {}).items():
        old = domains.pop(path, None)
        if text is not None and (old or path.startswith(f"{places.DOMAINS}/")):
            try:
                domains[path] = read_domain(path, Notes(text))
            except GridError:
                continue
    return [domains[path] for path in sorted(domains) if domains[path].own["keywords"]]


def index_text(tree: Tree, text: str | None, domains: list[Subject]) -> str:
    labels = {
        "keywords": tree.say("Keywords: "),
        "projects": tree.say("Projects: "),
        "skills": tree.say("Skills: "),
        "rule": tree.say("Rule: "),
        "links": tree.say("Links: "),
    }
    lines = []
    for domain in domains:
        lines += ["", f"## {inert(domain.title)}", f"- {tree.say('File: ')}{domain.path}"]
        for name, label in labels.items():
            values = [f"[[{value}]]" if name == "links" else value for value in domain.own[name]]
            if values and not domain.is_private:
                lines.append(f"- {label}{inert(', '.join(values))}")
    text = template(tree.settings.language, "domain-index.md") if text is None else text
    return GeneratedBlock(text, generated.DOMAINS).filled([*lines, ""])


def soul_text(tree: Tree, text: str | None, domains: list[Subject]) -> str | None:
    """None for a missing or empty SOUL.md, since a block alone would hide the loss."""
    if text is None or not text.strip() or generated.NO_BLOCK in text:
        return None
    block = GeneratedBlock(text, generated.TRIGGERS)
    guidance = template(tree.settings.language, "guidance.md").splitlines()
    table = [tree.say("| Keywords | Domain file |"), "|---|---|"]
    room = tree.settings.soul_limit - len(block.filled([*guidance, "", *table]))
    for domain in domains:
        is_listed = not (domain.is_private or any(map(is_repository, domain.places)))
        if room >= 0 and is_listed and (row := _safe_row(domain, tree.layout)):
            table.append(row)
            room -= len(row) + 1
    if room >= 0 and tree.layout.has_plugin and tree.layout.is_safe("\n".join(table), threats.SOUL):
        return block.filled([*guidance, "", *table] if table[2:] else guidance)
    pointer = tree.say("The domains and their keywords are listed in {index}.", index=places.INDEX)
    return block.filled([*guidance, "", pointer])


def _safe_row(domain: Subject, layout: Layout) -> str:
    """A keyword that would make Hermes drop all of SOUL.md stays out of the table. It still routes."""

    def row(keywords: list[str]) -> str:
        return f"| {cell(', '.join(keywords))} | {cell(domain.path)} |"

    if layout.is_safe(row(domain.own["keywords"]), threats.SOUL):
        return row(domain.own["keywords"])
    kept: list[str] = []
    for keyword in domain.own["keywords"][:100]:
        if layout.is_safe(row([*kept, keyword]), threats.SOUL):
            kept.append(keyword)
    return row(kept) if kept else ""


def note_skipped(change: Change, error: GridError) -> None:
    change.note("Skipped {reason}", reason=error.reason)
