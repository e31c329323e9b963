"""When each hot entry was first seen and last used, and when each skill was last routed to.

Entries carry no dates, and stamping them would change users' files, so the times live in a side file.
Two routes at once may lose one update, which at worst changes the order of demotion.
"""

from __future__ import annotations

import time
import zlib

from hermes_grid.store import layout, own_files

_ENTRY, _SKILL = "entry:", "skill:"


class Usage:
    def __init__(self, home: str) -> None:
        self._home = home
        self._now = time.time()
        self._times: dict[str, tuple[float, float]] = {}
        for line in own_files.load_text(home, layout.USAGE).splitlines():
            try:
                key, first_seen, last_used = line.split("\t")
                self._times[key] = float(first_seen), float(last_used)
            except ValueError:
                continue
        self._saved = dict(self._times)

    def entry_last_used(self, text: str) -> float:
        """Being written counts as a use, so an entry never seen before is the most recent."""
        return self._times.get(_entry_key(text), (0, self._now))[1]

    def skill_last_used(self, name: str) -> float:
        return self._times.get(_SKILL + name, (0, 0))[1]

    def see_entries(self, texts: list[str]) -> None:
        """Note the entries that the hot files hold now, and forget all others."""
        present = {key: self._times.get(key, (self._now, self._now)) for key in map(_entry_key, texts)}
        self._times = {key: times for key, times in self._times.items() if key.startswith(_SKILL)} | present

    def use_entry(self, text: str) -> None:
        self._use(_entry_key(text))

    def use_skill(self, name: str) -> None:
        self._use(_SKILL + name)

    def save(self) -> None:
        if self._times != self._saved:
            lines = (f"{key}\t{first:.3f}\t{last:.3f}\n" for key, (first, last) in self._times.items())
            own_files.save(self._home, layout.USAGE, "".join(lines))

    def _use(self, key: str) -> None:
        # A millisecond ahead, so that a use outranks entries first seen by the same call.
        self._times[key] = self._times.get(key, (self._now, 0))[0], self._now + 0.001


def _entry_key(text: str) -> str:
    return f"{_ENTRY}{zlib.crc32(text.encode()):08x}"
