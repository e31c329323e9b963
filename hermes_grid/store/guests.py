"""The guests who have written to the agent, so that the owner hears of each once."""

from __future__ import annotations

from typing import NamedTuple

from hermes_grid.store import places
from hermes_grid.store.caller import GUEST, IN_COMPANY
from hermes_grid.store.speaker import Speaker
from hermes_grid.store.state import load_state, save_state

_MOST = 500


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
