"""Rename or archive a domain, and mend what pointed at it."""

from __future__ import annotations

import re
from functools import partial

from hermes_grid import model, places
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import Filing, editable_notes, move_older_pages
from hermes_grid.edits.hot_file import hot_files
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.errors import GridError
from hermes_grid.formats.checkpoint import checkpoint_in, relabelled
from hermes_grid.formats.generated import BLOCKS, GeneratedBlock
from hermes_grid.formats.header_edit import with_field
from hermes_grid.formats.headers import require_slug
from hermes_grid.formats.hot import pointer_target
from hermes_grid.guess import threats
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Entry, Subject
from hermes_grid.outcome import Outcome
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.store.writer import Change
from hermes_grid.text.markdown import WIKILINK
from hermes_grid.text.prose import with_prose_edited
from hermes_grid.text.yaml_edit import scalar


def rename_domain(view: View, name: str, slug: str) -> Outcome:
    require_slug(slug)
    with editing(view, "domain rename") as change:
        domain = movable(view, change, name)
        path = places.domain_path(slug)
        if path == places.INBOX:
            raise GridError("'inbox' is reserved. Choose another name.")
        view.refresh_pages()
        has_no_title = domain.title == domain.slug
        relabel_checkpoints(view, change, domain.path, slug, keep=() if has_no_title else (domain.title,))
        mended = mend_references(view, change, domain, slug)
        change.move(domain.path, path)
        move_older_pages(change, domain.path, path)
        if has_no_title and re.search(r"^title:", text := change.read(path) or "", re.MULTILINE):
            change.write(
                path,
                with_field(text, "title", scalar(slug)).replace(f"\n# {domain.slug}\n", f"\n# {slug}\n", 1),
            )
        change.note(
            "Renamed {path} to {new_path}, and updated links in {files}.",
            path=domain.path,
            new_path=path,
            files=Count(mended, "file", "files"),
        )
        sync_blocks(view, change)
    return outcome(change)


def archive_domain(view: View, name: str) -> Outcome:
    with editing(view, "domain archive") as change:
        domain = movable(view, change, name)
        stem = f"{places.ARCHIVE}/{domain.slug}"
        paths = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in range(1, 10_000))
        path = next(path for path in paths if not view.tree.exists(path))
        filing = Filing(change)
        for hot_file in hot_files(change):
            own = {
                p: c
                for p in hot_file.parts()
                if (c := checkpoint_in(p.text)) and domain_of(view, c) == domain.path
            }
            hot_file.remove(list(own))
            hot_file.set_pointer(
                [line for line in hot_file.pointer_lines if pointer_target(line) != domain.path]
            )
            hot_file.save()
            for part, checkpoint in own.items():
                filing.add(domain.path, Entry(part.text, model.HISTORY, checkpoint.date))
        filing.save()
        change.move(domain.path, path)
        move_older_pages(change, domain.path, path)
        change.note(
            "Moved to {path}. It no longer loads; `search --all` still finds it, and moving the file back "
            "restores it.",
            path=path,
        )
        if domain.by_hand:
            change.note(
                "Rows that you wrote in SOUL.md or {index} still name it. Remove them when you like.",
                index=places.INDEX,
            )
        sync_blocks(view, change)
    return outcome(change)


def relabel_checkpoints(view: View, change: Change, path: str, label: str, keep: tuple[str, ...]) -> None:
    """Checkpoints name their domain, so a name that is going away must be replaced in them."""
    rows = [(holder, c) for holder, _, c in view.checkpoints() if domain_of(view, c) == path]
    names = {name for _, checkpoint in rows for name in checkpoint.names if name not in keep}
    stale = {name for name in names if (named := view.subject_named(name)) and named.path == path}
    if not stale:
        return
    for holder in dict.fromkeys(holder for holder, _ in rows):
        change.write(holder.path, relabelled(change.read(holder.path) or "", stale, label))


def movable(view: View, change: Change, name: str) -> Subject:
    domain = choose_domain(view, name)
    if domain.path == places.INBOX:
        raise GridError("the inbox cannot be renamed or archived.")
    editable_notes(change, domain.path)
    return domain


def mend_references(view: View, change: Change, domain: Subject, slug: str) -> int:
    tree, broken = view.tree, view.problems()
    pages = view.files(kinds.DOMAIN, kinds.PAGE, kinds.ARCHIVED)
    paths = [page.path for page in pages] + [
        places.INDEX,
        places.SOUL,
        tree.layout.memory_file,
        tree.layout.user_file,
    ]
    mended = 0
    for path in paths:
        text = None if path in broken else change.read(path)
        if not text or domain.slug.lower() not in text.lower():
            continue
        new = with_prose_edited(
            text, partial(_with_new_name, holder=path, domain=domain, slug=slug), _is_a_path
        )
        if (
            path in BLOCKS and GeneratedBlock(text, BLOCKS[path]).exists
        ):  # `sync` rewrites the block, with its checksum
            new = GeneratedBlock(new, BLOCKS[path]).with_block_of(GeneratedBlock(text, BLOCKS[path]))
        if (
            path == places.SOUL
            and tree.layout.is_safe(text, threats.SOUL)
            and not tree.layout.is_safe(new, threats.SOUL)
        ):
            raise GridError(
                "'{slug}' may make Hermes' scanner drop SOUL.md, where your own row names it. Choose "
                "another name.",
                slug=slug,
            )
        change.write(path, new)
        mended += new != text
    return mended


def _is_a_path(code: str) -> bool:
    return code.endswith(".md") and " " not in code and "://" not in code


def _with_new_name(text: str, holder: str, domain: Subject, slug: str) -> str:
    def wikilink(link: re.Match[str]) -> str:
        target = link[1].strip().removesuffix(".md").rpartition("domains/")[2]
        return f"[[{slug}{link[2] or ''}]]" if target.lower() == domain.slug.lower() else link[0]

    old = re.escape(domain.slug)
    text = re.sub(rf"{re.escape(domain.path)}(?!\w)", places.domain_path(slug), WIKILINK.sub(wikilink, text))
    text = re.sub(rf"(?<=domains/){old}\.md(?![A-Za-z0-9])", f"{slug}.md", text)
    if holder.startswith(places.DOMAINS):
        text = re.sub(rf"(?<=\]\()(\./)?{old}\.md", rf"\g<1>{slug}.md", text)
    if holder in BLOCKS:  # a hand-written row may give only the file name or the slug
        text = re.sub(rf"(?<![\w/.-]){old}\.md", f"{slug}.md", text)
        text = re.sub(rf"((?:→|->) *\**){old}(?![\w./-])", rf"\g<1>{slug}", text)
    return text
