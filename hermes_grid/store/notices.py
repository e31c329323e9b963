"""What the owner is yet to be told, so that nothing is said twice: findings, counts, guests and faults."""

from __future__ import annotations

import time
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.store import own_files
from hermes_grid.store.caller import GUEST, IN_COMPANY, Speaker
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree

_WEEK = 7 * 86400

_MOST = 500

_KEPT = 50
_SHOWN_SECONDS = 7 * 86400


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


class Guests(NamedTuple):
    known: dict[str, str]  # by platform:sender, what they call themselves
    new: list[str]  # those of whom the owner has not heard
    terminals: list[str]  # the platforms on which a guest had one
    new_terminals: list[str]


def load_guests(home: str) -> Guests:
    state = load_state(home, places.GUESTS, known=dict, new=list, terminals=list, new_terminals=list)
    return Guests(*(state[name] for name in Guests._fields)) if state else Guests({}, [], [], [])


def save_guests(home: str, guests: Guests) -> bool:
    return save_state(home, places.GUESTS, guests._asdict())


def note_guest(home: str, name: str, called: str) -> None:
    guests = load_guests(home)
    if name not in guests.known and len(guests.known) < _MOST:
        save_guests(home, guests._replace(known=guests.known | {name: called}, new=[*guests.new, name]))


def note_terminal(home: str, platform: str) -> None:
    guests = load_guests(home)
    if platform not in guests.terminals:
        guests.terminals.append(platform)
        guests.new_terminals.append(platform)
        save_guests(home, guests)


def untraced_helper(home: str, platform: str) -> Speaker:
    """The host does not say for whom it works. That can only be the owner while nobody else has written."""
    return Speaker(platform, role=GUEST if load_guests(home).known else IN_COMPANY, is_job=True)


def log_fault(home: str, text: str) -> None:
    lines = own_files.load_text(home, places.FAULTS).splitlines()[1 - _KEPT :]
    own_files.save(home, places.FAULTS, "\n".join([*lines, f"{time.time():.3f}\t{' '.join(text.split())}\n"]))


def recent_faults(home: str) -> list[tuple[float, str]]:
    """Time and text of last week's faults, oldest first."""
    rows = (line.partition("\t") for line in own_files.load_text(home, places.FAULTS).splitlines())
    faults = [(float(when), text) for when, _, text in rows if when.replace(".", "", 1).isdecimal()]
    return [(when, text) for when, text in faults if abs(time.time() - when) < _SHOWN_SECONDS]
