"""What only the owner can decide, with the answers that they can give in a chat or on the page."""

from __future__ import annotations

import datetime
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from hermes_grid import places
from hermes_grid.formats.masking import masked_text
from hermes_grid.guess.lasting import grade_of
from hermes_grid.guess.urgency import SAFETY
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.recall.decisions import rivals
from hermes_grid.store import proposals
from hermes_grid.store.notices import load_guests
from hermes_grid.store.own_files import load_state, save_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import in_one_line
from hermes_grid.text.plain import preview

_WEEK = 7 * 86400
_MOST_ASKED = 5
_MOST_KEPT = 1000


class Answer(NamedTuple):
    label: Message
    command: str
    words: str


class Question(NamedTuple):
    key: str
    text: Message
    answers: list[Answer]
    is_fresh: bool = False  # tidying may yet settle it, or the owner is being told just now


def open_questions(view: View) -> list[Question]:
    if not view.caller.is_alone:
        return []
    dismissed = _state(view.tree)["dismissed"]
    found = (*_rival_corrections(view), *_waiting(view.tree), *_guessed_limits(view), *_guests(view.tree))
    return [question for question in found if question.key not in dismissed]


def questions_in_words(view: View) -> list[str]:
    questions = open_questions(view)[:_MOST_ASKED]
    return [view.tree.say("For you to decide:"), *_lines(view.tree, questions)] if questions else []


def take_weekly_note(view: View) -> str:
    """Each question is asked once. It stays under /grid and on the page."""
    tree, state = view.tree, _state(view.tree)
    if abs(time.time() - state["time"]) < _WEEK:
        return ""
    new = [each for each in open_questions(view) if each.key not in state["asked"] and not each.is_fresh]
    # Work in a coding agent is no place to ask about someone's health.
    new = [each for each in new if tree.is_in_chat or not each.key.startswith("limit ")]
    asked = [*state["asked"], *(each.key for each in new[:_MOST_ASKED])][-_MOST_KEPT:]
    if not new or not (tree.dry_run or _save(tree, asked=asked, time=time.time())):
        return ""
    lead = tree.say("## For the user to decide\nAfter your answer, pass these on. Do not answer them yourself.")
    return "\n".join([lead, *_lines(tree, new[:_MOST_ASKED])])


def dismiss(tree: Tree, key: str) -> None:
    _save(tree, dismissed=[*_state(tree)["dismissed"], key][-_MOST_KEPT:])


def _state(tree: Tree) -> dict[str, Any]:
    kept = load_state(tree.home, places.QUESTIONS, time=float, asked=list, dismissed=list)
    return kept or {"time": 0.0, "asked": [], "dismissed": []}


def _save(tree: Tree, **changes: object) -> bool:
    return save_state(tree.home, places.QUESTIONS, _state(tree) | changes)


def _lines(tree: Tree, questions: list[Question]) -> Iterator[str]:
    for question in questions:
        yield f"- {tree.say(question.text)}"
        for label, command, words in question.answers:
            typed = tree.caller.commands.get(command, f"hermes-grid {command}")
            yield "  " + tree.say("{label}: `{typed}`", label=label, typed=f"{typed} {words}")


def _quoted(entry: Entry) -> str:
    return in_one_line(masked_text(entry.shown()), 200)


def _rival_corrections(view: View) -> Iterator[Question]:
    for (_, first), (_, second) in rivals(view):
        one, other, key = _quoted(first), _quoted(second), f"rivals {first.id} {second.id}"
        if first.is_suspect or second.is_suspect:
            continue
        if second.is_superseded:
            text = Message('You corrected this on one computer, and forgot it on another: "{one}"', one=one)
            yield Question(key, text, [Answer(Message("Forget it"), "forget", first.id)])
            continue
        text = Message(
            'Your two computers disagree. Which is right: "{one}", or "{other}"?', one=one, other=other
        )
        answers = [
            Answer(Message("The first"), "forget", second.id),
            Answer(Message("The second"), "forget", first.id),
        ]
        yield Question(key, text, answers)


def _waiting(tree: Tree) -> Iterator[Question]:
    for proposal in proposals.waiting(tree.home):
        text = Message("A change waits for your yes. `{command[pending]}` shows it.")
        answers = [Answer(Message("Yes"), "approve", proposal.id), Answer(Message("No"), "reject", proposal.id)]
        yield Question(f"change {proposal.id}", text, answers)


def _guessed_limits(view: View) -> Iterator[Question]:
    week_ago = (datetime.date.fromisoformat(view.tree.today()) - datetime.timedelta(7)).isoformat()
    hot = [pair for pair in view.all_entries(kinds.HOT) if grade_of(pair[1]) == SAFETY]
    for _, entry in (*view.standing_entries(SAFETY), *hot):
        if entry.is_suspect or entry.is_past(view.tree.today):
            continue
        text = Message(
            'Is this about safety, so that it should open every conversation? "{one}"', one=_quoted(entry)
        )
        answers = [
            Answer(Message("Yes"), "mark", f"safety {entry.id}"),
            Answer(Message("No"), "mark", f"fact {entry.id}"),
        ]
        yield Question(f"limit {entry.key}", text, answers, is_fresh=not "" < entry.date <= week_ago)


def _guests(tree: Tree) -> Iterator[Question]:
    guests = load_guests(tree.home)
    for name in sorted(guests.known.keys() - set(tree.settings.owners)):
        text = Message(
            "{name} has written to your agent, and gets only what you have shared. Is that you?",
            name=preview(name, 100),
        )
        answer = Answer(Message("Yes, let them see everything"), "owner", f"add {name}")
        yield Question(f"guest {name}", text, [answer], is_fresh=name in guests.new)
