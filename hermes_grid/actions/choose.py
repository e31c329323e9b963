"""Find the one entry that a user means."""

from __future__ import annotations

from collections.abc import Iterable

from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.restating import is_echo, statements_of
from hermes_grid.text.words.sameness import is_distilled, loosely, wording
from hermes_grid.text.words.whole import holds_whole

_MOST_LISTED = 10


class NoMatchError(GridError):
    """Nothing holds the text."""


def choose_entry(words: str, placed: Iterable[tuple[str, Entry]]) -> list[tuple[str, Entry]]:
    """Every copy of the one entry that holds the words. Equal text under two headings is two entries."""
    candidates, loose = list(placed), loosely(words)
    found = [pair for pair in candidates if words in pair[1].text or loose in loosely(pair[1].text)]
    found = found or [pair for pair in candidates if pair[1].topic and loose in loosely(pair[1].in_full)]
    found = [pair for pair in found if holds_whole(pair[1].in_full, words)] or found
    for normal in (str, loosely):
        whole = [pair for pair in found if normal(pair[1].in_full) == normal(words)]
        if whole := whole or [pair for pair in found if normal(pair[1].text) == normal(words)]:
            found = whole
            break
    found = _without_echoes(found)
    if not found:
        raise nothing_holds(words)
    if len({(entry.topic, wording(entry.text)) for _, entry in found}) > 1:
        listed = "".join(f"\n  {path}: {preview(entry.in_full)}" for path, entry in found[:_MOST_LISTED])
        raise GridError(
            f"{len(found)} entries match, so nothing was changed. Give more of the text:{listed}",
            f"有 {len(found)} 条都符合，所以没有改动。请多给几个字：{listed}",
        )
    return found


def nothing_holds(words: str) -> NoMatchError:
    return NoMatchError(
        f'no entry holds "{preview(words)}". Look for it with `hermes-grid search`.',
        f"没有哪一条包含「{preview(words)}」。可以用 `hermes-grid search` 找找看。",
    )


def _without_echoes(found: list[tuple[str, Entry]]) -> list[tuple[str, Entry]]:
    """`distill` may have kept the user's own words for an entry. They share its fate, and are no rival."""
    own = [pair for pair in found if not is_distilled(pair[1].text)]
    if not own or len(own) == len(found):
        return found
    statements = statements_of(own[0][1].text, own[0][1].topic)
    return [pair for pair in found if not is_echo(pair[1].text, statements)]


def editable_entries(view: View, *wanted: str, with_retired: bool = False) -> list[tuple[str, Entry]]:
    """Those of files of these kinds, and of the hot files that are ours to edit."""
    hot = [(path, entry) for path in view.tree.layout.entry_files for entry in view.entries_of(path)]
    return [*hot, *view.all_entries(*wanted, with_retired=with_retired)]
