"""What is asked of a note."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from hermes_grid.documents.records import Entry, Placed

# Who asks: a person or the agent; a plan that nobody has read; or the host, whose own tool decides.
CALLER, PLAN, HOST = "caller", "plan", "host"


class Revision(NamedTuple):
    fate: str  # of the old note
    new: Entry | None = None
    outdated: str = ""  # the words that an amendment strikes
    place: str = ""  # a domain or a hot file, if the caller named one for the new text
    keeps_place: bool = False  # the new text goes on the very lines of the old
    saved_in: Sequence[Placed] = ()  # where the new text stands already
    asker: str = CALLER
