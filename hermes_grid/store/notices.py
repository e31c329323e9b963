"""What the owner has been told unasked, so that nothing is said twice. It holds no text of theirs."""

from __future__ import annotations

import time

from hermes_grid.store import places
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.tree import Tree

_WEEK = 7 * 86400


def note_findings(tree: Tree, labels: dict[str, str]) -> None:
    """`labels` are by a key that stays the same while the finding does."""
    state = load_state(tree.home, places.FINDINGS, known=list, new=dict)
    known, untold = state.get("known", []), state.get("new", {})
    new = {key: label for key, label in labels.items() if key in untold or key not in known}
    if not tree.dry_run:
        save_state(tree.home, places.FINDINGS, {"known": list(labels), "new": new})


def take_findings(tree: Tree) -> list[str]:
    state = load_state(tree.home, places.FINDINGS, known=list, new=dict)
    is_told = state.get("new") and (tree.dry_run or save_state(tree.home, places.FINDINGS, state | {"new": {}}))
    return list(map(str, state["new"].values())) if is_told else []


def take_weekly_turn(tree: Tree, reminder: str) -> bool:
    """True at most once a week."""
    last = load_state(tree.home, reminder, time=float).get("time", 0)
    is_due = abs(time.time() - last) >= _WEEK
    return is_due and (tree.dry_run or save_state(tree.home, reminder, {"time": time.time()}))


def add_to_count(tree: Tree, counter: str, number: int) -> None:
    """Of the notes that were changed while nobody was looking."""
    if number and not tree.dry_run:
        earlier = load_state(tree.home, counter, notes=int).get("notes", 0)
        save_state(tree.home, counter, {"notes": earlier + number})


def take_count(tree: Tree, counter: str) -> int:
    number: int = load_state(tree.home, counter, notes=int).get("notes", 0)
    is_told = number and (tree.dry_run or save_state(tree.home, counter, {}))
    return number if is_told else 0
