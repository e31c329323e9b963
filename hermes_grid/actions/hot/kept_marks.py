"""The marks of entries that were brought back to a hot file. Hermes would show a comment there to the model."""

from __future__ import annotations

from collections.abc import Callable

from hermes_grid.documents.marks import read_marks, with_marks
from hermes_grid.documents.records import Entry, Marks
from hermes_grid.store import places
from hermes_grid.store.state import load_state, save_state

_MOST_KEPT = 200


def keep_marks(home: str, text: str, marks: Marks) -> None:
    if marks != Marks():
        kept = load_state(home, places.KEPT_MARKS) | {Entry(text).id: with_marks("entry", marks)}
        save_state(home, places.KEPT_MARKS, dict(list(kept.items())[-_MOST_KEPT:]))


def kept_marks(home: str, text: str) -> Marks:
    return read_marks(Entry(str(load_state(home, places.KEPT_MARKS).get(Entry(text).id, "")))).marks


def drop_marks(home: str, texts: list[str], holds_words: Callable[[str], bool]) -> None:
    """Those of these entries, and any whose cues hold certain words."""
    kept, ids = load_state(home, places.KEPT_MARKS), {Entry(text).id for text in texts}
    left = {key: marks for key, marks in kept.items() if key not in ids and not holds_words(str(marks))}
    if left != kept:
        save_state(home, places.KEPT_MARKS, left)
