"""The list of erased notes. It holds a fingerprint and a day for each, and none of their words."""

from __future__ import annotations

import hashlib
import re

from hermes_grid.guess.credentials import holds_credential
from hermes_grid.messages import Message, Voice
from hermes_grid.model import Entry

_LINE = re.compile(r"^\W*([0-9a-f]{10,})[^\S\n]+(\d{4}-\d\d-\d\d)", re.MULTILINE)
_HEADING = Message("# Fingerprints of erased notes, so that your other machines erase them too")
_ROUNDS = 200_000
_KEY_LENGTH = 10


class Erased:
    """Lines stand alone, so both sides of an unfinished merge count."""

    def __init__(self, text: str) -> None:
        self.days: dict[str, str] = dict(sorted(_LINE.findall(text)))
        self.has_credentials = any(len(fingerprint) > _KEY_LENGTH for fingerprint in self.days)

    def add(self, entry: Entry, day: str) -> None:
        self.days[_slow_fingerprint(entry) if holds_credential(entry.in_full) else entry.key] = day

    def day_of(self, entry: Entry) -> str:
        """Empty if it was not erased."""
        if self.has_credentials and holds_credential(entry.in_full):
            return self.days.get(_slow_fingerprint(entry), "")
        return self.days.get(entry.key, "") if self.days else ""

    def text(self, language: str) -> str:
        lines = [f"- {fingerprint} {day}" for fingerprint, day in sorted(self.days.items())]
        return "\n".join([Voice(language).say(_HEADING), "", *lines, ""])


def _slow_fingerprint(entry: Entry) -> str:
    """So that a password cannot be found by trying many."""
    return hashlib.pbkdf2_hmac("sha256", entry.key.encode(), b"hermes-grid", _ROUNDS, 8).hex()
