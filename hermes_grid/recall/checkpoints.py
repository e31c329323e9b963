"""Which checkpoints are open, wherever they are written."""

from __future__ import annotations

import datetime

from hermes_grid.documents.records import Checkpoint
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.store import layout
from hermes_grid.store.tree import Tree

_STALE_DAYS = 14


class Placed:
    """A checkpoint with the place it is written and the domain it belongs to."""

    def __init__(self, checkpoint: Checkpoint, path: str, line: int, domain: int | None, name: str) -> None:
        self.checkpoint = checkpoint
        self.path = path
        self.line = line
        self.domain = domain
        self.name = name
        self.age = age_of(checkpoint)
        self.is_stale = is_stale(checkpoint)

    def describe(self, tree: Tree) -> str:
        c = self.checkpoint
        parts = [
            c.next_step and tree.say(f"Next: {c.next_step}", f"接续：{c.next_step}"),
            c.done and tree.say(f"Done: {c.done}", f"做了啥：{c.done}"),
            c.paths and tree.say(f"Paths: {c.paths}", f"路径：{c.paths}"),
        ]
        age = tree.say(f", {self.age} days old", f"，已过 {self.age} 天") if self.is_stale else ""
        lead = f"[{c.date}{age}] {self.name}" if c.date else self.name
        return " · ".join(filter(None, [lead.strip(), *parts]))


def age_of(checkpoint: Checkpoint) -> int:
    date = checkpoint.date
    return (datetime.date.today() - datetime.date.fromisoformat(date)).days if date else 0


def is_stale(checkpoint: Checkpoint) -> bool:
    return age_of(checkpoint) > _STALE_DAYS


def domain_of(index: Index, checkpoint: Checkpoint) -> int | None:
    return next(filter(None, (index.file_named(name) for name in checkpoint.names if name)), None)


def open_checkpoints(index: Index) -> list[Placed]:
    """Newest first, one for each domain, and only those that this audience may see."""
    rows = index.checkpoints()
    files = index.files({file for file, _, _ in rows})
    newest: dict[object, tuple[tuple[str, bool, int], Placed]] = {}
    for number, line, checkpoint in rows:
        file = files.get(number)
        if file is None:
            continue
        is_at_home = file.kind == schema.DOMAIN and file.path != layout.INBOX
        domain = number if is_at_home else domain_of(index, checkpoint)
        if domain and not index.files([domain]):
            continue
        name = checkpoint.label or (index.subjects([number])[number].title if is_at_home else "")
        is_free_text = not (checkpoint.label or checkpoint.is_line or checkpoint.done)
        owner = number if is_at_home and not checkpoint.is_line else owner_of(index, checkpoint)
        key = (number, line) if is_free_text else owner
        order = checkpoint.date, file.kind == schema.HOT, line
        if key not in newest or order > newest[key][0]:
            newest[key] = order, Placed(checkpoint, file.path, line, domain, name)
    ranked = sorted(
        newest.values(), key=lambda pair: (not pair[1].is_stale, pair[0], pair[1].path), reverse=True
    )
    return [placed for _, placed in ranked if placed.checkpoint.next_step]


def home_of(index: Index, checkpoint: Checkpoint) -> str:
    file = domain_of(index, checkpoint)
    path = index.subjects([file])[file].path if file else layout.INBOX
    return layout.INBOX if path in index.problems() else path


def owner_of(index: Index, checkpoint: Checkpoint) -> object:
    """Equal for checkpoints of which only the newest counts."""
    return "" if checkpoint.is_line else domain_of(index, checkpoint) or checkpoint.label.casefold()
