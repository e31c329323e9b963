"""The block that carries our text into a conversation."""

from __future__ import annotations

OPENING, CLOSING = "[memory-grid]", "[/memory-grid]"
FOR_GUEST = "(guest) "  # opens a block that a guest may read; the Hermes plugin looks for it too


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
