"""What every action shares: a change made on a fresh index, checked input, and the outcome."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hermes_grid.errors import GridError
from hermes_grid.index.queries import Index
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.decode import plain_newlines
from hermes_grid.text.fold import fold
from hermes_grid.text.limit import require_within_limit


@dataclass(frozen=True)
class Outcome:
    notes: list[str]  # what was done and why, in the tree's language
    changed: list[str]  # absolute paths
    id: int | None  # for `undo`; None if nothing was recorded
    dry_run: bool


@contextmanager
def editing(index: Index, command: str) -> Iterator[Change]:
    with changing(index.tree, command) as change:
        index.refresh()  # another writer may have gone first while we waited
        yield change


def outcome(change: Change) -> Outcome:
    tree, record = change.tree, change.record
    return Outcome(
        record.notes, [tree.absolute(step.path) for step in record.steps], record.id or None, tree.dry_run
    )


def checked_text(text: str, english: str = "text", chinese: str = "内容") -> str:
    require_within_limit(text)
    if not fold(text).strip():
        raise GridError(f"the {english} is empty. Give some text.", f"{chinese}是空的，请填写。")
    if "\0" in text or (not text.isascii() and text.encode("utf-8", "ignore").decode() != text):
        raise GridError(
            f"the {english} has bytes that are not text. Set your terminal to UTF-8 and try again.",
            f"{chinese}里有不是文字的字节。请把终端设为 UTF-8 后重试。",
        )
    return plain_newlines(text).strip()
