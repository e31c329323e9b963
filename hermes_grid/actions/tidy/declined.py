"""The notes whose tidying was undone or rejected. The background leaves them alone, or it would repeat it."""

from __future__ import annotations

from collections.abc import Iterable

from hermes_grid.documents.notes import Notes
from hermes_grid.store import places
from hermes_grid.store.history import Record
from hermes_grid.store.state import load_state, save_state
from hermes_grid.text.decode import Decoded

_MOST_KEPT = 2000


def decline(home: str, undone: Record) -> None:
    """Those that it answered, or joined to another."""
    before = _untidied(step.before for step in undone.steps)
    after = _untidied(step.after for step in undone.steps)
    add_declined(home, sorted(before - after))


def add_declined(home: str, ids: list[str]) -> None:
    save_state(home, places.DECLINED, {"ids": [*declined_ids(home), *ids][-_MOST_KEPT:]})


def declined_ids(home: str) -> list[str]:
    return list(map(str, load_state(home, places.DECLINED, ids=list).get("ids", [])))


def _untidied(files: Iterable[bytes | None]) -> set[str]:
    entries = (entry for data in files if data for entry in Notes(Decoded(data).text).entries)
    return {entry.id for entry in entries if not entry.marks.is_tidied}
