"""What is open, for the start of a conversation."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass

from hermes_grid import places
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.index.view import View
from hermes_grid.recall.checkpoints import open_checkpoints, opens_here
from hermes_grid.recall.sent import Sent, wrap
from hermes_grid.store.caller import Caller, Speaker, speaker_from
from hermes_grid.store.own_files import load_state
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import clip, preview

_PROVISIONAL_SECONDS = 3 * 86400
_ROOM = 1000 - len(wrap(" "))
_EXTRAS_ROOM = 350
_SHORTEST_LINE = 110
_MOST_FILES_LOOKED_AT = 2000


@dataclass(frozen=True)
class OpenCheckpoint:
    date: str
    domain: str
    done: str
    next: str
    paths: list[str]
    stale: bool
    path: str
    line: int


@dataclass(frozen=True)
class Resume:
    checkpoints: list[OpenCheckpoint]
    text: str


@dataclass(frozen=True)
class Opening:
    text: str


def open_work(view: View, session: str, sent: Sent) -> str:
    """For the opening, where a stale checkpoint is only counted."""
    tree = view.tree
    if sent.has_lines(_lead(tree)):
        return ""
    placed = [item for item in open_checkpoints(view) if opens_here(view, item)]
    lines = [item.describe(tree) for item in placed if not item.is_stale] + _provisional(tree)
    if stale := sum(item.is_stale for item in placed):
        lines.append(
            tree.say("{stale} not touched for over two weeks: `hermes-grid resume` lists them.", stale=stale)
        )
    return _text(tree, lines, session)


def resume(view: View) -> Resume:
    tree = view.tree
    placed = open_checkpoints(view)
    lines = [item.describe(tree) for item in placed]
    fresh = sum(not item.is_stale for item in placed)
    lines[fresh:fresh] = _provisional(tree)
    checkpoints = [
        OpenCheckpoint(
            date=item.checkpoint.date,
            domain=item.name,
            done=item.checkpoint.done,
            next=item.checkpoint.next_step,
            paths=[path.strip() for path in item.checkpoint.paths.split(",") if path.strip()],
            stale=item.is_stale,
            path=tree.absolute(item.path),
            line=item.line,
        )
        for item in placed
    ]
    return Resume(checkpoints, _text(tree, lines, ""))


def _lead(tree: Tree) -> str:
    return tree.say("Open checkpoints:")


def _text(tree: Tree, lines: list[str], session: str) -> str:
    held_back = tree.say(
        "One is held back, since it reads like an attack. Ask the user where that work stands."
    )
    lines = [held_back if find_threat(line, INJECTION) else line for line in lines]
    if not lines:
        return ""
    personal = [] if tree.caller.workplace else _conversations(tree, session) + _todays_files(tree)
    extras = clip("\n".join(personal), _EXTRAS_ROOM)
    listed = _within(tree, lines, _ROOM - len(_lead(tree)) - len(extras) - 1)
    return "\n".join(filter(None, [_lead(tree), *listed, extras]))


def _within(tree: Tree, lines: list[str], room: int) -> list[str]:
    """As many lines as can be useful, the long ones cut to a common length."""
    kept = len(lines)
    while True:
        left = len(lines) - kept
        tail = [tree.say("({left} more: `hermes-grid resume --json`)", left=left)] if left else []
        free = room - sum(len(line) + 1 for line in tail)
        for length in range(room, _SHORTEST_LINE - 1, -10):
            if sum(min(len(line), length) + 3 for line in lines[:kept]) <= free:
                return [f"- {clip(line, length)}" for line in lines[:kept]] + tail
        kept = min(kept - 1, room // 20)


def _provisional(tree: Tree) -> list[str]:
    kept = load_state(tree.home, places.PROVISIONAL, time=float, asked=str, answered=str, audience=list)
    if not kept or time.time() - kept["time"] > _PROVISIONAL_SECONDS:
        return []
    asker = speaker_from(kept["audience"])
    if asker.worktree != tree.caller.workplace or not _may_quote(tree, asker):
        return []
    when, asked, answered = tree.minute_of(kept["time"]), kept["asked"], kept["answered"]
    return [
        tree.say(
            "[{when}, provisional] The user asked: {asked} · The last reply: {answered}",
            when=when,
            asked=asked,
            answered=answered,
        )
    ]


def _conversations(tree: Tree, session: str) -> list[str]:
    lines = []
    for opening in tree.layout.recent_conversations(session):
        subject = preview(opening.title or opening.text, 55)
        is_fit_to_quote = subject and not (
            holds_credential(opening.text[:500]) or find_threat(subject, INJECTION)
        )
        if is_fit_to_quote and _may_quote(tree, opening.speaker):
            lines.append(f"- {tree.minute_of(opening.time)} {subject}")
    return [tree.say("Recent conversations:"), *lines[:3]] if lines else []


def _may_quote(tree: Tree, other: Speaker) -> bool:
    """The owner's direct chats, to the owner alone. Two owners on one platform are two people."""
    asker = tree.speaker
    is_owners = other.is_direct and Caller(other).settled(tree.settings).is_alone
    is_another = asker.platform == other.platform and asker.sender != other.sender and not asker.is_local
    return tree.caller.is_alone and is_owners and not is_another


def _todays_files(tree: Tree) -> list[str]:
    if not tree.caller.is_alone:
        return []
    midnight = tree.moment(time.time()).replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
    changed = []
    for folder in tree.settings.work_dirs:
        changed += _files_since(tree.absolute(os.path.expanduser(folder)), midnight)
    names = ", ".join(preview(name, 60) for _, name in sorted(changed, reverse=True)[:5])
    return [tree.say("Files changed today: {names}", names=names)] if names else []


def _files_since(top: str, moment: float) -> list[tuple[float, str]]:
    found, looked_at = [], 0
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = [
            name for name in subfolders if name[0] != "." and name not in (places.SECRETS, "node_modules")
        ]
        looked_at += len(names) + 1
        for path in (os.path.join(folder, name) for name in names[:_MOST_FILES_LOOKED_AT] if name[0] != "."):
            if os.path.isfile(path) and (modified := os.path.getmtime(path)) >= moment:
                found.append((modified, os.path.relpath(path, os.path.dirname(top))))
        if looked_at > _MOST_FILES_LOOKED_AT:
            break
    return found
