"""The map of what is kept, with which a conversation starts."""

from __future__ import annotations

import os
from itertools import chain, zip_longest

from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.store import places
from hermes_grid.store.linked import linked_folders
from hermes_grid.text.plain import clip, one_line

_MAP_ROOM = 700
_MOST_DOMAINS = 40
_LONGEST_NAME = 40


def map_of_notes(view: View, sent: Sent, *, room_taken: int = 0) -> str:
    tree = view.tree
    heading = tree.say("## What is kept")
    if sent.has_lines(heading):
        return ""
    starter = view.file_at(places.STARTER)
    total = view.totals(kinds.DOMAIN, kinds.PAGE, kinds.LINKED)[1] - (starter.size if starter else 0)
    if not total:
        return ""
    lead = tree.say("{notes} that you cannot see", notes=Count(total, "note", "notes"))
    advice = tree.say("Search them (grid_search, or `hermes-grid search`) before you say that you do not know.")
    room, names = _MAP_ROOM - room_taken - len(heading) - len(lead) - len(advice) - 20, []
    for name in _subjects(view):
        room -= len(name) + 2
        if room < 0:
            break
        names.append(name)
    about = tree.say(", on: {names}", names=names) if names else ""
    return f"{heading}\n{lead}{about}{tree.say('.')}\n{advice}"


def domains_to_come(view: View, sent: Sent) -> str:
    """Those that only hot entries name so far. Otherwise the model would name each anew every time."""
    lead = view.tree.say("Domains that you have begun to use: ")
    if sent.has_line_starting(lead):
        return ""
    names = dict.fromkeys(entry.marks.domain for _, entry in view.all_entries(kinds.HOT))
    new = [clip(name, _LONGEST_NAME) for name in names if name and not view.for_owner().subject_named(name)]
    return lead + ", ".join(new[:_MOST_DOMAINS]) if new else ""


def _subjects(view: View) -> list[str]:
    """Domains, projects and the inbox take turns, so that none crowds the others out."""
    titles = view.largest_domains(_MOST_DOMAINS)
    domains = [
        title
        for file, title in titles.items()
        if file.path not in (places.INBOX, places.STARTER) and not file.places
    ]
    projects = [view.title_of(file) or file.path.split("/")[1] for file in view.projects()[:_MOST_DOMAINS]]
    linked = [os.path.basename(folder) for folder in linked_folders(view.tree) if view.caller.is_alone]
    in_turns = chain.from_iterable(zip_longest(domains, projects, linked, view.inbox_subjects()))
    return list(dict.fromkeys(clip(one_line(name), _LONGEST_NAME) for name in in_turns if name))
