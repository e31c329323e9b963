"""One turn, for every front end: select, word, and note what was used."""

from __future__ import annotations

from typing import NamedTuple

from hermes_grid.documents import records
from hermes_grid.index.view import View
from hermes_grid.recall.route import Route
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.wording.context import Context
from hermes_grid.recall.wording.reasons import public_reasons
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.text import envelope
from hermes_grid.text.plain import bullet


class Conversation(NamedTuple):
    """What a host knows about the conversation that a message belongs to."""

    session: str = ""
    seen: str = ""  # the text of our blocks that are still in it
    needs_open_work: bool = False
    needs_hot_files: bool = False
    cap: int | None = None  # the most that the host takes from a hook
    counts_bytes: bool = False

    def size_of(self, text: str) -> int:
        return len(text.encode()) if self.counts_bytes else len(text)


class Passage(NamedTuple):
    """A piece of a turn's text that came from a note, for a host that screens such pieces."""

    text: str
    was_hot: bool


class Turn(NamedTuple):
    text: str  # all that the model gets
    route: Route
    passages: list[Passage]
    public_reasons: list[str]


def take_turn(
    view: View, message: str, conversation: Conversation, budget: int | None = None, *, is_trial: bool = False
) -> Turn:
    """A trial is not a use, so it does not change the order of demotion."""
    selection, sent = Selection(view, message), Sent(conversation.seen)
    opening = _opening(view, conversation, shares_room=bool(message))
    context = Context(selection, sent, budget or view.tree.settings.budget)
    if conversation.cap:
        room = conversation.cap - conversation.size_of(opening) - 1
        while (size := conversation.size_of(context.text)) > room and context.text:
            context = Context(selection, sent, len(context.text) * room // size - 1)
    if not (is_trial or view.tree.dry_run):
        selection.record_use()
    text = envelope.with_opening(context.text, opening)
    passages = [Passage(envelope.defuse(bullet(e.text)), e.section == records.DEMOTED) for e in context.entries]
    passages += [Passage(envelope.defuse(line), was_hot=False) for line in opening.splitlines()]
    return Turn(text, Route(context), passages, public_reasons(context))


def _opening(view: View, conversation: Conversation, *, shares_room: bool) -> str:
    if not (conversation.needs_open_work or conversation.needs_hot_files):
        return ""
    from hermes_grid.recall.resume import resume  # only the start of a conversation pays for these
    from hermes_grid.recall.wording.hot_layer import hot_layer

    work = resume(view, conversation.session).text
    if not (conversation.needs_hot_files and conversation.cap):
        return work
    room = conversation.cap * 2 // 3 if shares_room else conversation.cap
    hot_files = hot_layer(view, room - len(envelope.wrap(f" {work}").encode()))
    return "\n".join(filter(None, [hot_files, work]))
