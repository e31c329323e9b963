"""Learn from the user's own new conversations, by rule."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator

from hermes_grid.actions.cold.remember import keep
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.hermes import conversations
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.store import places
from hermes_grid.store.state import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import count
from hermes_grid.text.signs import threats
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.requests import corrections, things_to_remember
from hermes_grid.text.words.sameness import wording

MOST_KEPT = {records.HISTORY: 5, records.LESSONS: 2}


def distill(view: View) -> Outcome:
    tree = view.tree
    with editing(view, "distill") as change:
        known = known_wordings(view)
        saved = dict.fromkeys(MOST_KEPT, 0)
        mark, messages = None, 0
        for time, text in new_messages(tree):
            found = [
                (section, entry)
                for section, entry in entries_by_rule(tree, text)
                if wording(entry) not in known
            ]
            if any(
                saved[section] and saved[section] + sum(s == section for s, _ in found) > MOST_KEPT[section]
                for section in saved
            ):
                break  # the rest waits for the next run
            for section, entry in found:
                if saved[section] < MOST_KEPT[section]:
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
        move_watermark(tree, mark)
    return outcome(change)


def known_wordings(view: View) -> set[str]:
    """Superseded text counts as known, or a fact that the user retired could come back."""
    return {wording(entry.text) for _, entry in view.all_entries(kinds.DOMAIN, kinds.HOT, with_retired=True)}


def move_watermark(tree: Tree, mark: float) -> None:
    if not tree.dry_run and mark > _watermark(tree):
        save_state(tree.home, places.WATERMARK, {"time": mark})


def _watermark(tree: Tree) -> float:
    return float(load_state(tree.home, places.WATERMARK, time=float).get("time", 0))


def new_messages(tree: Tree) -> Iterator[tuple[float, str]]:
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


def entries_by_rule(tree: Tree, text: str) -> list[tuple[str, str]]:
    if holds_credential(text) or threats.find_threat(text, threats.INJECTION):
        return []
    facts = [tree.say(f"The user said: {fact}", f"用户说：{fact}") for fact in things_to_remember(text)]
    lessons = [tree.say(f"The user corrected this: {fix}", f"用户纠正过：{fix}") for fix in corrections(text)]
    return [(records.HISTORY, fact) for fact in facts] + [(records.LESSONS, lesson) for lesson in lessons]
