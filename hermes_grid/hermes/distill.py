"""Quote what the user asked to have remembered in their own new conversations."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hermes_grid.actions.cold.remember import keep
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.hermes import conversations
from hermes_grid.hermes.watermark import Watermark
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.outcome import Outcome
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import saved_texts
from hermes_grid.text.plain import one_line, preview
from hermes_grid.text.signs import threats
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.requests import after_request
from hermes_grid.text.signs.restating import restates, statements_of
from hermes_grid.text.words.sameness import SAID, as_given, wording

_MOST_KEPT = 5  # in one run


class NewMessage(NamedTuple):
    time: float
    day: str
    text: str  # empty for anything that is not the owner's own words in a direct chat


class Known:
    """What needs no saving, and what was retired and so must not come back."""

    def __init__(self, view: View) -> None:
        entries = [e for _, e in view.all_entries(kinds.DOMAIN, kinds.HOT, with_retired=True)]
        view.refresh_pages()
        retired = [e for _, e in view.all_entries(kinds.PAGE, with_retired=True) if e.is_superseded]
        retired += [entry for entry in entries if entry.is_superseded]
        # An amended note holds its first words only together with their correction.
        retired += [e._replace(text=text) for e in entries for text in saved_texts(e.text)[:-1]]
        live = (e._replace(text=saved_texts(e.text)[-1]) for e in entries if not e.is_superseded)
        self._live = {wording(entry.in_full) for entry in live}
        self._retired_wordings = {wording(entry.text) for entry in retired}
        self._retired = [each for entry in retired for each in statements_of(entry.text, entry.topic)]

    def has(self, text: str) -> bool:
        return not self._live.isdisjoint(_wordings(text))

    def is_outdated(self, text: str) -> bool:
        return not self._retired_wordings.isdisjoint(_wordings(text)) or restates(text, self._retired)

    def keep(self, view: View, change: Change, entry: Entry) -> bool:
        """False if nothing new was saved."""
        if self.has(entry.text):
            return False
        self._live.update(_wordings(entry.text))
        if self.is_outdated(entry.text):
            change.note(
                "Left out, since it repeats what was corrected or forgotten: {text}",
                text=preview(entry.text, 300),
            )
            return False
        return keep(view, change, entry)


def _wordings(text: str) -> set[str]:
    """The agent's own note of a message lacks the words that asked for it."""
    return set(map(wording, filter(None, [text, after_request(as_given(text))])))


def distill(view: View) -> Outcome:
    tree = view.tree
    with editing(view, "distill") as change:
        known = Known(view)
        mark, messages, saved = None, 0, 0
        for message in new_messages(tree):
            for entry in quotation_of(tree, message):
                saved += known.keep(view, change, entry)
            mark, messages = message.time, messages + bool(message.text)
            if saved == _MOST_KEPT:
                break  # the rest waits for the next run
        change.note(
            "Read {messages}, and kept {saved} word for word.",
            messages=Count(messages, "new message", "new messages"),
            saved=saved,
        )
    if mark is not None:
        move_watermark(tree, mark)
    return outcome(change)


def move_watermark(tree: Tree, mark: float) -> None:
    if not tree.dry_run:
        with _reading_conversations(tree):
            Watermark(tree.home).move(mark)


def new_messages(tree: Tree, up_to: float | None = None) -> Iterator[NewMessage]:
    watermark, settings = Watermark(tree.home), tree.settings
    # Without the plugin, nothing has recorded the first sender as the owner.
    first = () if settings.owners or settings.admins else tuple(tree.layout.direct_senders()[:1])
    with _reading_conversations(tree):
        utterances = watermark.unread()
    for said in utterances:
        if up_to is None or watermark.covers(up_to, said.time):
            is_own = (
                said.speaker.is_direct and said.speaker._replace(host_owners=first).as_caller(settings).is_alone
            )
            day = tree.day_of(said.time) if watermark.is_possible(said.time) else tree.today()
            yield NewMessage(said.time, day, said.text if is_own else "")


def quotation_of(tree: Tree, message: NewMessage) -> list[Entry]:
    """The whole message or nothing: only a model can tell which part is meant, and for how long."""
    _, day, text = message
    if not after_request(text) or holds_credential(text) or threats.find_threat(text, threats.INJECTION):
        return []
    return [Entry(SAID[tree.settings.language == "zh"] + one_line(text), records.HISTORY, day)]


@contextmanager
def _reading_conversations(tree: Tree) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise GridError(
            "Hermes' conversations cannot be read ({error}). Try again, or run `hermes doctor`.", error=error
        ).at(tree.absolute(conversations.FILE)) from None
