"""Rename or archive a domain, and mend what pointed at it."""

from __future__ import annotations

import re

from hermes_grid.actions.choose import choose_domain
from hermes_grid.actions.cold import Filing, editable_notes
from hermes_grid.actions.editing import Outcome, editing, outcome
from hermes_grid.actions.hot_file import HotFile
from hermes_grid.actions.slugs import require_slug
from hermes_grid.actions.sync import sync_blocks
from hermes_grid.documents import records
from hermes_grid.documents.checkpoint import checkpoint_in, relabelled
from hermes_grid.documents.domain_header import with_field
from hermes_grid.documents.generated import BLOCKS, Block
from hermes_grid.documents.pointer import pointer_target
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.store import layout
from hermes_grid.store.scanner import Scanner
from hermes_grid.store.writer import Change
from hermes_grid.text import threats
from hermes_grid.text.plain import count
from hermes_grid.text.wikilinks import WIKILINK
from hermes_grid.text.yaml_edit import scalar


def rename_domain(index: Index, name: str, slug: str) -> Outcome:
    require_slug(slug)
    with editing(index, "domain rename") as change:
        file, domain = _movable(index, change, name)
        path = layout.domain_path(slug)
        if path == layout.INBOX:
            raise GridError("'inbox' is reserved. Choose another name.", "“inbox”是保留的名字，请换一个。")
        index.refresh(schema.PAGES)
        has_no_title = domain.title == domain.slug
        relabel_checkpoints(index, change, file, slug, keep=() if has_no_title else (domain.title,))
        mended = _mend_references(index, change, domain, slug)
        change.move(domain.path, path)
        if has_no_title and re.search(r"^title:", text := change.read(path) or "", re.MULTILINE):
            change.write(
                path,
                with_field(text, "title", scalar(slug)).replace(f"\n# {domain.slug}\n", f"\n# {slug}\n", 1),
            )
        change.note(
            f"Renamed {domain.path} to {path}, and updated links in {count(mended, 'file')}.",
            f"已把 {domain.path} 改名为 {path}，并更新了 {mended} 个文件里的链接。",
        )
        sync_blocks(index, change)
    return outcome(change)


def archive_domain(index: Index, name: str) -> Outcome:
    with editing(index, "domain archive") as change:
        file, domain = _movable(index, change, name)
        stem = f"{layout.ARCHIVE}/{domain.slug}"
        paths = (f"{stem}.md" if number == 1 else f"{stem}-{number}.md" for number in range(1, 10_000))
        path = next(path for path in paths if not index.tree.exists(path))
        filing = Filing(change)
        for hot_file in [] if index.tree.is_openclaw else [HotFile(change), HotFile(change, user=True)]:
            own = [p for p in hot_file.parts() if (c := checkpoint_in(p.text)) and domain_of(index, c) == file]
            hot_file.remove(own)
            hot_file.set_pointer(
                [line for line in hot_file.pointer_lines if pointer_target(line) != domain.path]
            )
            hot_file.save()
            for part in own:
                filing.add(domain.path, records.HISTORY, part.text)
        filing.save()
        change.move(domain.path, path)
        change.note(
            f"Moved to {path}. It no longer loads; `search --all` still finds it, "
            "and moving the file back revives it.",
            f"已移到 {path}，不再加载。`search --all` 仍能搜到，把文件移回去即可恢复。",
        )
        if domain.by_hand:
            change.note(
                f"Rows that you wrote in SOUL.md or {layout.INDEX} still name it. Remove them when you like.",
                f"你在 SOUL.md 或 {layout.INDEX} 里手写的行还提到它，可以自行删掉。",
            )
        sync_blocks(index, change)
    return outcome(change)


def relabel_checkpoints(index: Index, change: Change, file: int, label: str, keep: tuple[str, ...]) -> None:
    """Checkpoints name their domain, so a name that is going away must be replaced in them."""
    rows = [(holder, c) for holder, _, c in index.checkpoints() if domain_of(index, c) == file]
    stale = {name for _, c in rows for name in c.names if name not in keep and index.file_named(name) == file}
    for holder in index.files({holder for holder, _ in rows}).values() if stale else []:
        change.write(holder.path, relabelled(change.read(holder.path) or "", stale, label))


def _movable(index: Index, change: Change, name: str) -> tuple[int, Subject]:
    file, domain = choose_domain(index, name)
    if domain.path == layout.INBOX:
        raise GridError("the inbox cannot be renamed or archived.", "收件箱（inbox）不能改名或归档。")
    editable_notes(change, domain.path)
    return file, domain


def _mend_references(index: Index, change: Change, domain: Subject, slug: str) -> int:
    tree, broken, scanner = index.tree, index.problems(), Scanner(index.tree.home)
    pages = index.files(
        n for kind in (schema.DOMAIN, schema.PAGE, schema.ARCHIVED) for n in index.file_ids(kind)
    )
    paths = [page.path for page in pages.values()] + [
        layout.INDEX,
        layout.SOUL,
        tree.memory_file,
        tree.user_file,
    ]
    mended = 0
    for path in paths:
        text = None if path in broken else change.read(path)
        if not text or domain.slug.lower() not in text.lower():
            continue
        new = _with_new_name(text, path, domain, slug)
        if path in BLOCKS and Block(text, BLOCKS[path]).exists:  # `sync` rewrites the block, with its checksum
            new = Block(new, BLOCKS[path]).with_block_of(Block(text, BLOCKS[path]))
        if (
            path == layout.SOUL
            and scanner.is_safe(text, threats.SOUL)
            and not scanner.is_safe(new, threats.SOUL)
        ):
            raise GridError(
                f"'{slug}' would make Hermes' scanner drop SOUL.md, "
                "where your own row names it. Choose another name.",
                f"你在 SOUL.md 里手写的行会带上“{slug}”，导致 Hermes 屏蔽整个文件。请换个名字。",
            )
        change.write(path, new)
        mended += new != text
    return mended


def _with_new_name(text: str, holder: str, domain: Subject, slug: str) -> str:
    def wikilink(link: re.Match[str]) -> str:
        target = link[1].strip().removesuffix(".md").rpartition("domains/")[2]
        return f"[[{slug}{link[2] or ''}]]" if target.lower() == domain.slug.lower() else link[0]

    old = re.escape(domain.slug)
    text = re.sub(rf"{re.escape(domain.path)}(?!\w)", layout.domain_path(slug), WIKILINK.sub(wikilink, text))
    text = re.sub(rf"(?<=domains/){old}\.md(?![A-Za-z0-9])", f"{slug}.md", text)
    if holder.startswith(layout.DOMAINS):
        text = re.sub(rf"(?<=\]\()(\./)?{old}\.md", rf"\g<1>{slug}.md", text)
    if holder in BLOCKS:  # a hand-written row may give only the file name or the slug
        text = re.sub(rf"(?<![\w/.-]){old}\.md", f"{slug}.md", text)
        text = re.sub(rf"((?:→|->) *\**){old}(?![\w./-])", rf"\g<1>{slug}", text)
    return text
