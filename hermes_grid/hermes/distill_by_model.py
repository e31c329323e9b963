"""Have the host's model pick what to keep from new conversations: as a scheduled turn, or in the background."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any

from hermes_grid.actions.editing import editing
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.documents.stated import read_stated
from hermes_grid.errors import GridError
from hermes_grid.hermes.distill import Known, move_watermark, new_messages, quotation_of
from hermes_grid.hermes.own_words import DISTILL_MARK
from hermes_grid.index.view import View
from hermes_grid.recall.destination import private_home
from hermes_grid.store import own_files, places
from hermes_grid.store.proposals import propose
from hermes_grid.store.templates import template
from hermes_grid.store.tree import Tree
from hermes_grid.text.answers import object_in
from hermes_grid.text.plain import clip, one_line
from hermes_grid.text.signs import threats
from hermes_grid.text.signs.credentials import holds_credential

_PROMPT_ROOM = 12_000
_LONGEST_MESSAGE = 1000
_MOST_IN_AN_ANSWER = 50  # far more than the prompt asks for, since the watermark passes whatever is dropped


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
        records.SECTION_OF_KIND.get(marks.kind, records.HISTORY),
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
