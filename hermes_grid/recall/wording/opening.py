"""What every conversation needs, whatever it is about: standing rules, and a map of what is kept."""

from __future__ import annotations

import os
from itertools import chain, zip_longest

from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.rank.earlier import limits_left_behind
from hermes_grid.recall.rank.notes import Note
from hermes_grid.recall.wording.note_list import NoteList, note_line
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.recall.wording.versions import beneath_current
from hermes_grid.store import places
from hermes_grid.store.linked import linked_folders
from hermes_grid.text.plain import clip, count, one_line
from hermes_grid.text.signs.urgency import MARKED, PREFERENCE, RULE, SAFETY

RULES_ROOM = 1800
_EARLIER_ROOM = 2400
_MAP_ROOM = 700
_MOST_RULES = 60  # of each grade; more would never fit
_LONG_RULE = 600
_MOST_DOMAINS = 40
_LONGEST_NAME = 40


def standing_rules(view: View, sent: Sent) -> NoteList:
    """Limits and rules take turns, so that neither crowds the other out. Preferences get what is left."""
    limits, rules = _graded(view, _MOST_RULES, SAFETY), _graded(view, _MOST_RULES, MARKED, RULE)
    notes = [note for pair in zip_longest(limits, rules) for note in pair if note]
    notes += _graded(view, _MOST_RULES, PREFERENCE)
    notes.sort(key=lambda note: len(note.entry.text) > _LONG_RULE)
    heading = view.tree.say("## Standing rules and limits of the user", "## 用户的长期规则和禁忌")
    return NoteList(heading, notes, RULES_ROOM, sent, is_newest_first=False)


def earlier_limits(view: View, sent: Sent) -> NoteList:
    tree = view.tree
    heading = tree.say(
        "## Safety limits that a rewrite may have left out\n"
        "Respect the limit in the earlier version, unless the text above it says otherwise. "
        "To settle it, save what still holds, and grid_forget the version's id.",
        "## 改写时可能漏掉的安全禁忌\n"
        "旧版本里的禁忌仍要遵守，除非它上面的现行内容另有说法。"
        "确认后，把仍然有效的另存一条，再用 grid_forget 停用旧版本的编号。",
    )
    notes = [beneath_current(tree, version) for version in limits_left_behind(view)]
    return NoteList(heading, notes, _EARLIER_ROOM, sent, is_newest_first=False)


def rules_left_out(view: View) -> list[Note]:
    """Those that a conversation does not get whole. A mere preference may wait for its subject."""
    text, rules = standing_rules(view, Sent("")).text, _graded(view, -1, SAFETY, MARKED, RULE)
    left_out = [note for note in rules if note_line(note.path, note.entry) not in text]
    return left_out + earlier_limits(view, Sent("")).left_out


def _graded(view: View, most: int, *grades: int) -> list[Note]:
    return [Note(path, entry, []) for grade in grades for path, entry in view.standing_entries(grade, most)]


def map_of_notes(view: View, sent: Sent, *, room_taken: int = 0) -> str:
    tree = view.tree
    heading = tree.say("## What is kept", "## 记忆里有什么")
    if sent.has_lines(heading) or not view.shows_unasked:
        return ""
    starter = view.file_at(places.STARTER)
    total = view.totals(kinds.DOMAIN, kinds.PAGE, kinds.LINKED)[1] - (starter.size if starter else 0)
    if not total:
        return ""
    lead = tree.say(f"{count(total, 'note')} that you cannot see", f"另有 {total:,} 条你现在看不到的笔记")
    advice = tree.say(
        "Search them (grid_search, or `hermes-grid search`) before you say that you do not know.",
        "说“不知道”之前，先搜一搜（grid_search，或 `hermes-grid search`）。",
    )
    room, names = _MAP_ROOM - room_taken - len(heading) - len(lead) - len(advice) - 20, []
    for name in _subjects(view):
        room -= len(name) + 2
        if room < 0:
            break
        names.append(name)
    about = tree.say(f", on: {', '.join(names)}", f"，涉及：{'、'.join(names)}") if names else ""
    return f"{heading}\n{lead}{about}{tree.say('.', '。')}\n{advice}"


def _subjects(view: View) -> list[str]:
    """Domains, projects and the inbox take turns, so that none crowds the others out."""
    titles = view.largest_domains(_MOST_DOMAINS)
    domains = [title for file, title in titles.items() if file.path not in (places.INBOX, places.STARTER)]
    projects = [view.title_of(file) or file.path.split("/")[1] for file in view.projects()[:_MOST_DOMAINS]]
    linked = [os.path.basename(folder) for folder in linked_folders(view.tree) if view.shows_private]
    in_turns = chain.from_iterable(zip_longest(domains, projects, linked, view.inbox_subjects()))
    return list(dict.fromkeys(clip(one_line(name), _LONGEST_NAME) for name in in_turns if name))
