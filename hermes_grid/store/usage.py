"""When each hot entry was first seen and last used, and when each skill was last routed to.

Entries carry no dates, and stamping them would change users' files, so the times live in a side file.
Two routes at once may lose one update, which at worst changes the order of demotion.
"""

from __future__ import annotations

import os
import time
import zlib

from hermes_grid import places
from hermes_grid.store import own_files

_ENTRY, _WRITTEN, _SKILL = "entry:", "written:", "skill:"
_UNKNOWN = 0.0
_YEAR_3000 = 32_503_680_000  # later is a mangled file, and past what Windows can make a date of
_MOST_DEPARTED = 300  # an undo may bring one back


class Usage:
    def __init__(self, home: str) -> None:
        self._home = home
        self._now = time.time()
        self.is_first_look = not os.path.exists(os.path.join(home, places.USAGE))
        self._times: dict[str, tuple[float, float]] = {}
        for line in own_files.load_text(home, places.USAGE).splitlines():
            try:
                key, first_seen, last_used = line.split("\t")
                self._times[key] = float(first_seen), float(last_used)
            except ValueError:
                continue
        self._saved = dict(self._times)

    def entry_first_seen(self, text: str) -> float | None:
        first_seen = self._times.get(_entry_key(text), (_UNKNOWN, 0))[0]
        return first_seen if _UNKNOWN < first_seen < _YEAR_3000 else None

    def entry_written_here(self, text: str) -> float:
        """0 for one that arrived some other way, such as from another machine."""
        written = self._times.get(_WRITTEN + _entry_key(text), (_UNKNOWN, 0))[0]
        return written if _UNKNOWN < written < _YEAR_3000 else _UNKNOWN

    def entry_last_used(self, text: str) -> float:
        """Being written counts as a use, so an entry never seen before is the most recent."""
        return self._times.get(_entry_key(text), (0, self._now))[1]

    def skill_last_used(self, name: str) -> float:
        return self._times.get(_SKILL + name, (0, 0))[1]

    def see_entries(self, texts: list[str]) -> None:
        """Note the entries that the hot files hold now. Those that were there before we came are of any age."""
        new = (_UNKNOWN if self.is_first_look else self._now), self._now
        present = {key: self._times.get(key, new) for key in map(_entry_key, texts)}
        departed = [key for key in self._times if key.startswith(_ENTRY) and key not in present]
        for key in departed[:-_MOST_DEPARTED]:
            del self._times[key]
            self._times.pop(_WRITTEN + key, None)
        self._times = {key: times for key, times in self._times.items() if key not in present} | present

    def write_entry(self, text: str, first_written: float | None) -> None:
        """None is for an entry of unknown age."""
        key = _entry_key(text)
        self._times[key] = self._times[_WRITTEN + key] = first_written or _UNKNOWN, self._now

    def use_entry(self, text: str) -> None:
        self._use(_entry_key(text))

    def use_skill(self, name: str) -> None:
        self._use(_SKILL + name)

    def save(self) -> None:
        if self._times != self._saved or self.is_first_look:
            lines = (f"{key}\t{first:.3f}\t{last:.3f}\n" for key, (first, last) in self._times.items())
            own_files.save(self._home, places.USAGE, "".join(lines))

    def _use(self, key: str) -> None:
        # A millisecond ahead, so that a use outranks entries first seen by the same call.
        self._times[key] = self._times.get(key, (self._now, 0))[0], self._now + 0.001


def _entry_key(text: str) -> str:
    return f"{_ENTRY}{zlib.crc32(text.encode()):08x}"
