"""What a conversation has been given already. Hosts keep only the text, so it is read back from that."""

from typing import NamedTuple

from hermes_grid.documents.records import Entry
from hermes_grid.text.envelope import defuse
from hermes_grid.text.plain import bullet

_REVISION = " · rev "


class Passage(NamedTuple):
    """Whole lines of a turn's text that came from a note, for a host that screens them."""

    text: str
    was_hot: bool = False


class Sent:
    def __init__(self, text: str) -> None:
        self.text = text

    def with_added(self, text: str) -> "Sent":
        return Sent(f"{self.text}\n{defuse(text)}\n")

    def has_lines(self, lines: str) -> bool:
        return f"\n{defuse(lines)}\n" in self.text

    def has_line_starting(self, words: str) -> bool:
        return f"\n{words}" in self.text

    def has_entry(self, entry: Entry) -> bool:
        """Whether it came by itself, or with its domain. Under another heading, equal text is another entry."""
        entry = entry.shown()
        text, in_full = (defuse(bullet(each))[2:] for each in (entry.text, entry.in_full))
        came_alone = f"] {in_full}\n" in self.text or f"\n- {in_full}\n" in self.text
        return came_alone or (f"\n- {text}\n" in self.text and entry.topic[:40] in self.text)

    def has_revision(self, path: str, revision: int) -> bool:
        """Whether the file was like this when it last loaded."""
        _, found, rest = self.text.rpartition(path + _REVISION)
        return bool(found) and rest.startswith(f"{revision:08x}")


def revision_mark(revision: int) -> str:
    return f"{_REVISION}{revision:08x}"
