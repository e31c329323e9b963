"""Find the one entry or domain that a user means."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from typing import TypeVar

from hermes_grid.actions.hot_file import Part
from hermes_grid.documents.records import FROM_USER, Entry, Subject
from hermes_grid.errors import GridError
from hermes_grid.index.queries import Index
from hermes_grid.text.fold import composed, fold
from hermes_grid.text.plain import preview

Item = TypeVar("Item", Entry, Part)
_FORGIVEN = re.compile(r"[\s\"'`*_()\[\]「」『』《》【】、。!?;·…—]|[.,:](?!\d)|(?<!\d)[.,:]|-(?!\d)")
_CASE_MATTERS = re.compile(r"(?<=[/\\])[A-Za-z]+|(?<=\d)[KMGT][Bb]|(?<=\d )[KMGT][Bb]")
_MOST_LISTED = 10


class NoMatchError(GridError):
    """Nothing holds the text."""


def choose_entry(words: str, placed: Iterable[tuple[str, Item]]) -> list[tuple[str, Item]]:
    """Every copy of the one entry that holds the words. Equal text under two headings is two entries."""
    candidates, loose = list(placed), loosely(words)
    found = [pair for pair in candidates if words in pair[1].text or loose in loosely(pair[1].text)]
    found = found or [pair for pair in candidates if pair[1].topic and loose in loosely(_in_full(pair[1]))]
    for normal in (str, loosely):
        if whole := [pair for pair in found if normal(pair[1].text) == normal(words)]:
            found = whole
            break
    if not found:
        raise NoMatchError(
            f'no entry holds "{preview(words)}". Look for it with `hermes-grid search`.',
            f"没有哪一条包含「{preview(words)}」。可以用 `hermes-grid search` 找找看。",
        )
    headings = {_heading(entry) for _, entry in found} - {""}
    if len({entry.text for _, entry in found}) > 1 or len(headings) > 1:
        listed = "".join(f"\n  {path}: {preview(_in_full(entry))}" for path, entry in found[:_MOST_LISTED])
        raise GridError(
            f"{len(found)} entries match, so nothing was changed. Give more of the text:{listed}",
            f"有 {len(found)} 条都符合，所以没有改动。请多给几个字：{listed}",
        )
    return found


def wording(text: str) -> str:
    """Equal for two entries that say the same. Case counts only in paths and units, as in /Data or 10 Mb."""
    exact = _CASE_MATTERS.findall(composed(text))
    return "".join([loosely(text), *exact])


def loosely(text: str) -> str:
    """Forgives width, case, spacing and punctuation. Symbols count, or 1.5 would match 15, and C# C++."""
    folded = fold(text)
    return _FORGIVEN.sub("", folded) or "".join(folded.split())


def _heading(entry: Item) -> str:
    return entry.topic.removeprefix(FROM_USER).strip(" ·")


def _in_full(entry: Item) -> str:
    return f"{_heading(entry)}: {entry.text}" if _heading(entry) else entry.text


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
