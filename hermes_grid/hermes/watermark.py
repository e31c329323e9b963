"""Which of Hermes' messages have been distilled. A message or a run may have had a wrong clock."""

from __future__ import annotations

import math
import sqlite3
import time
from collections.abc import Callable
from contextlib import suppress

from hermes_grid.hermes import conversations
from hermes_grid.store import places
from hermes_grid.store.layout import Utterance
from hermes_grid.store.state import load_state, save_state

_YEAR_2001 = 978_307_200  # a machine with no battery boots long before it
_CLOCK_STEP = 300  # seconds by which a clock that is right may be set back


class Watermark:
    """All messages up to a time that is never past now, and single ones besides."""

    def __init__(self, home: str) -> None:
        self._home = home
        self._now = time.time() if time.time() > _YEAR_2001 else math.inf
        state = load_state(home, places.WATERMARK, time=float)
        self._time = state["time"] if state and state["time"] <= self._now + _CLOCK_STEP else 0.0
        listed = state.get("read")
        self._read = (
            {each for each in listed if isinstance(each, int | float)} if isinstance(listed, list) else set()
        )

    def unread(self) -> list[Utterance]:
        """Those with an impossible time come first, so that they cannot wait for ever. Raises sqlite3.Error."""
        found = conversations.utterances_outside(self._home, _YEAR_2001, self._time)
        return sorted(
            (said for said in found if said.time not in self._read), key=lambda said: self._order(said.time)
        )

    def covers(self, mark: float, moment: float) -> bool:
        """Whether a run that has read the message at `mark` has read this one."""
        return self._order(moment) <= self._order(mark)

    def move(self, mark: float) -> None:
        covered = (said.time for said in self.unread() if self.covers(mark, said.time))
        self.add([moment for moment in covered if not self.is_possible(moment)], up_to=mark)

    def add(self, moments: list[float], up_to: float = 0.0) -> None:
        self._read.update(moments)
        if self.is_possible(up_to):
            self._time = max(self._time, up_to)
        save_state(self._home, places.WATERMARK, {"time": float(self._time), "read": sorted(self._read)})

    def is_possible(self, moment: float) -> bool:
        return _YEAR_2001 <= moment <= self._now

    def _order(self, moment: float) -> tuple[bool, float]:
        return self.is_possible(moment), moment


def pass_over(home: str, is_meant: Callable[[str], bool]) -> None:
    with suppress(sqlite3.Error):  # then `distill` cannot read them either
        said = conversations.utterances_outside(home, 0, 0)
        if moments := [each.time for each in said if is_meant(each.text)]:
            Watermark(home).add(moments)
