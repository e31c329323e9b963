"""Find the one entry or domain that a user means."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Iterable
from typing import TypeVar

from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.index.queries import Index
from hermes_grid.text.fold import fold, squeeze
from hermes_grid.text.plain import preview

Item = TypeVar("Item")
_MOST_LISTED = 10


class NoMatchError(GridError):
    """Nothing holds the text."""


def choose_entry(words: str, items: Iterable[Item], describe: Callable[[Item], tuple[str, str]]) -> list[Item]:
    """Every copy of the one entry that holds the words. `describe` gives an item's place and text."""
    loose = squeeze(words)
    found = [item for item in items if words in (text := describe(item)[1]) or loose in squeeze(text)]
    for normal in (str, wording, squeeze):
        if whole := [item for item in found if normal(describe(item)[1]) == normal(words)]:
            found = whole
            break
    if not found:
        raise NoMatchError(
            f'no entry holds "{preview(words)}". Look for it with `hermes-grid search`.',
            f"没有哪一条包含「{preview(words)}」。可以用 `hermes-grid search` 找找看。",
        )
    if len({describe(item)[1] for item in found}) > 1:
        listed = "".join(f"\n  {place}: {preview(text)}" for place, text in map(describe, found[:_MOST_LISTED]))
        raise GridError(
            f"{len(found)} entries match, so nothing was changed. Give more of the text:{listed}",
            f"有 {len(found)} 条都符合，所以没有改动。请多给几个字：{listed}",
        )
    return found


def wording(text: str) -> str:
    """Equal for two entries that say the same. Symbols count, or 1.5 would equal 15."""
    return "".join(fold(text).split()).replace("。", ".").replace("、", ",").rstrip(".!;,")


def choose_domain(index: Index, name: str) -> tuple[int, Subject]:
    file = index.file_named(name)
    if file and index.files([file]):
        return file, index.subjects([file])[file]
    slugs = [
        domain.slug for domain in index.domains().values() if index.tree.shows_private or not domain.is_private
    ]
    close = difflib.get_close_matches(name[:100], slugs, n=1)
    raise GridError(
        f"there is no domain '{preview(name)}'. "
        + (
            f"Did you mean '{close[0]}'?"
            if close
            else "See `hermes-grid domain list`, or add it with `domain add`."
        ),
        f"没有叫“{preview(name)}”的域。"
        + (
            f"是不是“{close[0]}”？"
            if close
            else "可以用 `hermes-grid domain list` 查看，或用 `domain add` 新建。"
        ),
    )
