"""What every change reports."""

from __future__ import annotations

from dataclasses import InitVar, dataclass, field
from textwrap import indent

from hermes_grid.messages import Message, Voice

RETIRED, AMENDED, EARLIER_VERSION, DEMOTED = "retired", "amended", "earlier version", "demoted"


@dataclass(frozen=True)
class Revised:
    """A note that a change corrected or forgot."""

    id: str
    text: str  # whole, as it was, with any credential masked
    fate: str
    new_id: str = ""  # of what stands in its place
    new_text: str = ""

    @property
    def message(self) -> Message:
        """It names no file, since a group may be listening."""
        old = {"id": self.id, "text": indent(self.text, "  ")}
        if self.fate == RETIRED:
            return Message("All of note {id} is retired, and no longer loads:\n{text}", **old)
        if self.fate == DEMOTED:
            return Message("Note {id} is moved out, and comes back when its subject does:\n{text}", **old)
        if self.fate == EARLIER_VERSION:
            return Message(
                "All of note {id} was replaced. It is kept as an earlier version of the new text:\n{text}",
                **old,
            )
        new = {"new_id": self.new_id, "new_text": indent(self.new_text, "  ")}
        return Message(
            "Amended note {id}, which said:\n{text}\nIt is now note {new_id}:\n{new_text}", **old, **new
        )


@dataclass
class Outcome:
    """Its fields are those of `--json`. The messages are worded in the voice of the front end that asked."""

    said: InitVar[list[Message]]
    said_in: InitVar[Voice]
    notes: list[str] = field(init=False)  # what was done and why
    changed: list[str] = field(default_factory=list)  # absolute paths
    id: int | None = None  # for `undo`; None if nothing was recorded
    dry_run: bool = False
    revised: list[Revised] = field(default_factory=list)

    def __post_init__(self, said: list[Message], said_in: Voice) -> None:
        self.messages, self.voice, self.notes = said, said_in, list(map(said_in.say, said))
