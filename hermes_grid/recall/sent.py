"""The block that carries our text into a conversation. Hosts keep only that, so what was sent is read back."""

from collections.abc import Collection
from typing import NamedTuple

from hermes_grid.model import Entry
from hermes_grid.text.plain import bullet, without_label

OPENING, CLOSING = "[memory-grid]", "[/memory-grid]"
FOR_GUEST = "(guest) "  # opens a block that a guest may read; the Hermes plugin looks for it too

_SHORTEST_SENT = 20  # characters of a note, however it is cut


def wrap(body: str) -> str:
    return f"{OPENING}\n{defuse(body)}\n{CLOSING}" if body else ""


def with_opening(context: str, opening: str) -> str:
    """One block that has the opening text first."""
    if not (context and opening):
        return context or wrap(opening)
    return f"{OPENING}\n{defuse(opening)}{context.removeprefix(OPENING)}"


def defuse(text: str) -> str:
    """Keep a note from closing the block early. The length stays the same."""
    return text.replace(OPENING, "(memory-grid)").replace(CLOSING, "(/memory-grid)")


def blocks_for_guests(text: str) -> str:
    pieces = (piece for piece in text.split(OPENING)[1:] if piece.startswith(f"\n{FOR_GUEST}"))
    return "".join(f"{OPENING}{piece.partition(CLOSING)[0]}{CLOSING}\n" for piece in pieces)


def without_blocks(message: str) -> str:
    first, *pieces = message.split(OPENING)
    return "\n\n".join([first, *(piece.rpartition(CLOSING)[2] for piece in pieces)])


class Passage(NamedTuple):
    """Whole lines of a turn's text that came from a note, for a host that screens them."""

    text: str
    was_hot: bool = False


class Sent:
    def __init__(self, text: str, withdrawn: Collection[str] = ()) -> None:
        """`withdrawn` are the texts of notes that it was last told to set aside."""
        self.text = text
        self._withdrawn = withdrawn

    def with_added(self, text: str) -> "Sent":
        return Sent(f"{self.text}\n{defuse(text)}\n", self._withdrawn)

    def has_lines(self, lines: str) -> bool:
        return f"\n{defuse(lines)}\n" in self.text

    def has_line_starting(self, words: str) -> bool:
        return f"\n{words}" in self.text

    def has_entry(self, entry: Entry, line: str = "") -> bool:
        """By itself, as `line`, or with its domain. Under another heading, equal text is another entry."""
        entry = entry.shown()
        if defuse(entry.text).partition("\n")[0][:_SHORTEST_SENT] not in self.text:
            return False
        if any(without_label(defuse(each)) in self._withdrawn for each in (entry.text, entry.in_full)):
            return False
        text, in_full = (defuse(bullet(each))[2:] for each in (entry.text, entry.in_full))
        came_alone = f"] {in_full}\n" in self.text or f"\n- {in_full}\n" in self.text
        came_in_domain = f"\n- {text}\n" in self.text and entry.topic[:40] in self.text
        return came_alone or came_in_domain or bool(line and self.has_lines(line))
