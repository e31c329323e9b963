"""Keep what the user asked for in new conversations: word for word, or as the host's model picks it."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from hermes_grid import model, places
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.remember import keep
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import read_stated
from hermes_grid.formats.masking import glimpse
from hermes_grid.guess import threats
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.restating import end_of_request, restates, statements_of
from hermes_grid.hosts.hermes import conversations
from hermes_grid.hosts.hermes.conversations import Watermark
from hermes_grid.hosts.hermes.own_words import DISTILL_MARK
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import private_home
from hermes_grid.store import own_files
from hermes_grid.store.caller import Caller
from hermes_grid.store.files import template
from hermes_grid.store.proposals import propose
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import saved_texts
from hermes_grid.text.answers import object_in
from hermes_grid.text.plain import clip, one_line
from hermes_grid.text.sameness import SAID, as_given, wording

_MOST_KEPT = 5  # in one run

_PROMPT_ROOM = 12_000
_LONGEST_MESSAGE = 1000
_MOST_IN_AN_ANSWER = 50  # far more than the prompt asks for, since the watermark passes whatever is dropped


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
                text=glimpse(entry.text, 300),
            )
            return False
        return keep(view, change, entry)


def _wordings(text: str) -> set[str]:
    """The agent's own note of a message lacks the words that asked for it."""
    given = as_given(text)
    start = end_of_request(given)
    return set(map(wording, [text, given[start:]] if start else [text]))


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
                said.speaker.is_direct
                and Caller(said.speaker._replace(host_owners=first)).settled(settings).is_alone
            )
            day = tree.day_of(said.time) if watermark.is_possible(said.time) else tree.today()
            yield NewMessage(said.time, day, said.text if is_own else "")


def quotation_of(tree: Tree, message: NewMessage) -> list[Entry]:
    """The whole message or nothing: only a model can tell which part is meant, and for how long."""
    _, day, text = message
    if not end_of_request(text) or holds_credential(text) or threats.find_threat(text, threats.INJECTION):
        return []
    return [Entry(SAID[tree.settings.language == "zh"] + one_line(text), model.HISTORY, day)]


@contextmanager
def _reading_conversations(tree: Tree) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise GridError(
            "Hermes' conversations cannot be read ({error}). Try again, or run `hermes doctor`.", error=error
        ).at(tree.absolute(conversations.FILE)) from None


def distill_prompt(view: View, *, is_scheduled: bool = False) -> str:
    """The new messages as a task for the agent. A schedule leaves them to a plugin that may call a model."""
    tree = view.tree
    if is_scheduled and tree.settings.tidy and tree.layout.plugin_state() == "on":
        if not tree.dry_run:
            own_files.save(tree.home, places.DISTILL_WANTED, "")
        return ""
    lines, mark = _message_lines(view, lambda text: True)
    heading = [f"{DISTILL_MARK}{mark!r}]", template(tree.settings.language, "distill.md")]
    return "\n".join([*heading, *lines]) if lines else ""


def note_finished_turn(tree: Tree, message: str, reply: str, tools: list[str], has_failed: bool) -> None:
    """What a prompt of ours covered is done once the agent has saved it, or found nothing."""
    found = re.search(re.escape(DISTILL_MARK) + r"(\d{1,11}\.\d+)\]", message)
    is_ours = tree.speaker.is_local or (tree.caller.is_job and not tree.caller.is_guest)
    is_done = not has_failed and ("[SILENT]" in reply or not {"grid_remember", "memory"}.isdisjoint(tools))
    if found and is_ours and is_done:
        move_watermark(tree, float(found[1]))


def background_prompt(view: View) -> tuple[str, float]:
    """A prompt if a schedule has asked for one, and the time of the last message that it covers."""
    tree = view.tree
    if not tree.exists(places.DISTILL_WANTED):
        return "", 0.0
    lines, mark = _message_lines(view, lambda text: not private_home(view, Entry(text)))
    if not lines:
        _save(view, [], mark)
        return "", 0.0
    return "\n".join([template(tree.settings.language, "distill-answer.md"), *lines]), mark


def save_answer(view: View, answer: str, mark: float) -> None:
    items = object_in(answer, "entries").get("entries")
    if not isinstance(items, list):
        raise GridError('the answer has no list of "entries".')
    days = sorted({message.day for message in new_messages(view.tree, mark)})
    entries = [_entry(item, days or [view.tree.today()]) for item in items if isinstance(item, Mapping)]
    usable = [entry for entry in entries if _is_fit_to_keep(entry)]
    _save(view, usable[:_MOST_IN_AN_ANSWER], mark)


def _save(view: View, entries: list[Entry], mark: float) -> None:
    """Messages on a private subject were not sent, so they can only be quoted."""
    tree = view.tree
    withheld = (message for message in new_messages(tree, mark) if private_home(view, Entry(message.text)))
    by_rule = [entry for message in withheld for entry in quotation_of(tree, message)]
    with editing(view, "distill") as change:
        known = Known(view)
        for entry in entries:
            if tree.settings.needs_approval:
                _propose(tree, known, entry)
            else:
                known.keep(view, change, entry)
        for entry in by_rule:
            known.keep(view, change, entry)
    move_watermark(tree, mark)
    own_files.remove(tree.absolute(places.DISTILL_WANTED))


def _propose(tree: Tree, known: Known, entry: Entry) -> None:
    if not (known.has(entry.text) or known.is_outdated(entry.text)):
        propose(
            tree, "remember", {"text": entry.text, "kind": entry.marks.kind, "cues": list(entry.marks.cues)}
        )


def _entry(item: Mapping[str, Any], days: list[str]) -> Entry:
    text, (marks, _) = item.get("text"), read_stated({name: item.get(name) for name in ("kind", "cues")})
    return Entry(
        one_line(text) if isinstance(text, str) else "",
        model.SECTION_OF_KIND.get(marks.kind, model.HISTORY),
        str(item["day"]) if item.get("day") in days else days[-1],
        marks=marks,
    )


def _is_fit_to_keep(entry: Entry) -> bool:
    text = entry.text
    is_text = 0 < len(text) <= _LONGEST_MESSAGE and text.isprintable()
    return is_text and not (holds_credential(text) or threats.find_threat(text, threats.INJECTION))


def _message_lines(view: View, may_be_sent: Callable[[str], bool]) -> tuple[list[str], float]:
    tree, known = view.tree, Known(view)
    lines, mark, room = [], 0.0, _PROMPT_ROOM
    for time, day, said in new_messages(tree):
        text = clip(one_line(said), _LONGEST_MESSAGE)
        line = f"- [{day}] {text}"
        if (
            text
            and not known.is_outdated(text)
            and not holds_credential(said)
            and tree.layout.is_safe(line, threats.MEMORY)
            and may_be_sent(said)
        ):
            if len(line) > room:
                break
            lines.append(line)
            room -= len(line)
        mark = time
    return lines, mark
