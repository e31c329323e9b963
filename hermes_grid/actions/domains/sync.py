"""Keep the trigger table in SOUL.md and the domain index in step with the front matter."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import Filing
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.actions.hot.file import HotFile
from hermes_grid.documents import generated, records
from hermes_grid.documents.checkpoint import checkpoint_in
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.generated import GeneratedBlock
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.pointer import pointer_target
from hermes_grid.documents.records import Entry, Subject
from hermes_grid.errors import GridError, about
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.store import places
from hermes_grid.store.layout import Layout
from hermes_grid.store.templates import template
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import cell, inert
from hermes_grid.text.signs import threats


def sync(view: View) -> Outcome:
    with editing(view, "sync") as change:
        for path in sync_blocks(view, change):
            change.note(f"Updated the generated block in {path}.", f"已更新 {path} 里自动生成的部分。")
        for path, error in view.problems().items():
            if path.startswith(places.DOMAINS):
                _note_skipped(change, error.at(path))
        if not change.record.notes:
            change.note("Everything is already in step.", "已经是最新的，无需同步。")
    return outcome(change)


def sync_blocks(view: View, change: Change, *, only_existing: bool = False, leave: str = "") -> list[str]:
    """Returns the files that changed. One that cannot be edited is noted, and does not stop the rest."""
    domains = current_domains(view, change)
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
            _note_skipped(change, error)
    _keep_private_out(view, change, domains)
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
        "keywords": tree.say("Keywords: ", "关键词："),
        "projects": tree.say("Projects: ", "关联项目："),
        "skills": tree.say("Skills: ", "技能："),
        "rule": tree.say("Rule: ", "规则："),
        "links": tree.say("Links: ", "跨域："),
    }
    lines = []
    for domain in domains:
        lines += ["", f"## {inert(domain.title)}", f"- {tree.say('File: ', '域文件：')}{domain.path}"]
        for name, label in labels.items():
            values = [f"[[{value}]]" if name == "links" else value for value in domain.own[name]]
            if values and not domain.is_private:
                lines.append(f"- {label}{inert(', '.join(values))}")
    text = template(tree.settings.language, "domain-index.md") if text is None else text
    return GeneratedBlock(text, generated.DOMAINS).filled([*lines, ""])


def soul_text(tree: Tree, text: str | None, domains: list[Subject]) -> str | None:
    """None for a missing or empty SOUL.md, since a block alone would hide the loss."""
    if text is None or not text.strip():
        return None
    block = GeneratedBlock(text, generated.TRIGGERS)
    guidance = template(tree.settings.language, "guidance.md").splitlines()
    table = [tree.say("| Keywords | Domain file |", "| 关键词 | 域文件 |"), "|---|---|"]
    room = tree.settings.soul_limit - len(block.filled([*guidance, "", *table]))
    for domain in domains:
        if room >= 0 and not domain.is_private and (row := _safe_row(domain, tree.layout)):
            table.append(row)
            room -= len(row) + 1
    if room >= 0 and tree.layout.is_safe("\n".join(table), threats.SOUL):
        return block.filled([*guidance, "", *table] if table[2:] else guidance)
    pointer = tree.say(
        f"The domains and their keywords are listed in {places.INDEX}.", f"各个域及其关键词见 {places.INDEX}。"
    )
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


def _keep_private_out(view: View, change: Change, domains: list[Subject]) -> None:
    """Group chats receive the hot files too."""
    tree = view.tree
    private = {domain.path for domain in domains if domain.is_private}
    if not private:
        return
    for hot_path in tree.layout.entry_files:
        try:
            file = HotFile(change, user=hot_path == tree.layout.user_file)
            pointer = file.pointer_lines
            file.set_pointer([line for line in pointer if pointer_target(line) not in private])
            owners = ((part, domain_of(view, c)) for part in file.parts() if (c := checkpoint_in(part.text)))
            moved = [(part, owner) for part, owner in owners if owner in private]
            file.remove([part for part, _ in moved])
            file.save()
        except GridError as error:
            _note_skipped(change, error)
            continue
        if file.pointer_lines != pointer:
            change.note(
                f"Took a private domain out of the pointer in {file.name}.",
                f"已从 {file.name} 的指引里去掉私密域。",
            )
        filing = Filing(change)
        for part, path in moved:
            filing.add(path, Entry(part.text, records.OPEN))
            change.note(
                f"Moved a private checkpoint from {file.name} to {path}.",
                f"已把私密断点从 {file.name} 移到 {path}。",
            )
        filing.save()


def _note_skipped(change: Change, error: GridError) -> None:
    change.note(f"Skipped {error.english}", f"已跳过 {error.chinese}")
