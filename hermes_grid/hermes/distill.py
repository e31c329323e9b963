"""Learn from the user's own new conversations, by rule or through Hermes' model."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from time import time as now

from hermes_grid.actions.cold.remember import keep
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.hermes import conversations
from hermes_grid.hermes.own_words import DISTILL_MARK
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.store import places
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.templates import template
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import clip, count, one_line
from hermes_grid.text.signs import threats
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.requests import corrections, things_to_remember
from hermes_grid.text.words.sameness import wording

_MOST = {records.HISTORY: 5, records.LESSONS: 2}
_PROMPT_ROOM = 12_000
_LONGEST_MESSAGE = 1000


def distill(view: View) -> Outcome:
    tree = view.tree
    with editing(view, "distill") as change:
        # Superseded text counts as known, or a fact that the user retired could come back.
        held = view.all_entries(kinds.DOMAIN, kinds.HOT, with_retired=True)
        known = {wording(entry.text) for _, entry in held}
        saved = dict.fromkeys(_MOST, 0)
        mark, messages = None, 0
        for time, text in _new_messages(tree):
            found = [(section, entry) for section, entry in _entries(tree, text) if wording(entry) not in known]
            if any(
                saved[section] and saved[section] + sum(s == section for s, _ in found) > _MOST[section]
                for section in saved
            ):
                break  # the rest waits for the next run
            for section, entry in found:
                if saved[section] < _MOST[section]:
                    saved[section] += keep(view, change, Entry(entry, section, tree.day_of(time)))
                    known.add(wording(entry))
            mark, messages = time, messages + bool(text)
        facts, lessons = saved.values()
        change.note(
            f"Read {count(messages, 'new message')}: "
            f"kept {count(facts, 'fact')} and {count(lessons, 'lesson')}.",
            f"读了 {messages} 条新消息：记下 {facts} 条事实、{lessons} 条教训。",
        )
    if mark is not None:
        _move_watermark(tree, mark)
    return outcome(change)


def distill_prompt(tree: Tree) -> str:
    """The new messages as a task for a model, or nothing. The watermark moves once that turn has succeeded."""
    lines, mark, room = [], 0.0, _PROMPT_ROOM
    for time, text in _new_messages(tree):
        line = f"- [{tree.day_of(time)}] {clip(one_line(text), _LONGEST_MESSAGE)}"
        if text and not holds_credential(text) and tree.layout.is_safe(line, threats.MEMORY):
            if len(line) > room:
                break
            lines.append(line)
            room -= len(line)
        mark = time
    if not lines:
        return ""
    return "\n".join([f"{DISTILL_MARK}{mark!r}]", template(tree.settings.language, "distill.md"), *lines])


def note_finished_turn(tree: Tree, message: str) -> None:
    """If the message was a prompt of ours, what it covered is done."""
    found = re.search(re.escape(DISTILL_MARK) + r"(\d{1,11}\.\d+)\]", message)
    is_ours = tree.audience.is_local or tree.audience.platform == "cron"
    if found and is_ours and float(found[1]) <= now():
        _move_watermark(tree, float(found[1]))


def _move_watermark(tree: Tree, mark: float) -> None:
    if not tree.dry_run and mark > _watermark(tree):
        save_state(tree.home, places.WATERMARK, {"time": mark})


def _watermark(tree: Tree) -> float:
    return float(load_state(tree.home, places.WATERMARK, time=float).get("time", 0))


def _new_messages(tree: Tree) -> Iterator[tuple[float, str]]:
    """The text is empty for anything that is not the owner's own words in a direct chat."""
    try:
        utterances = conversations.utterances_after(tree.home, _watermark(tree))
    except sqlite3.Error as error:
        raise GridError(
            f"Hermes' conversations cannot be read ({error}). Try again, or run `hermes doctor`.",
            f"读不了 Hermes 的对话记录（{error}）。请重试，或运行 `hermes doctor`。",
        ).at(tree.absolute(conversations.FILE)) from None
    owners = tree.settings.owners
    for said in utterances:
        is_own = said.audience.is_direct and (not owners or said.audience.is_among(owners))
        yield said.time, said.text if is_own else ""


def _entries(tree: Tree, text: str) -> list[tuple[str, str]]:
    if holds_credential(text) or threats.find_threat(text, threats.INJECTION):
        return []
    facts = [tree.say(f"The user said: {fact}", f"用户说：{fact}") for fact in things_to_remember(text)]
    lessons = [tree.say(f"The user corrected this: {fix}", f"用户纠正过：{fix}") for fix in corrections(text)]
    return [(records.HISTORY, fact) for fact in facts] + [(records.LESSONS, lesson) for lesson in lessons]
