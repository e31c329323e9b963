"""The hot files, for hosts that do not load them as Hermes does."""

from __future__ import annotations

import re

from hermes_grid import places
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.index.view import View
from hermes_grid.model import Entry
from hermes_grid.recall.choosing import dated_hot_entries
from hermes_grid.recall.note_list import fair_shares, held_back_line, source_of
from hermes_grid.recall.sent import Sent
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import bullet, without_last_item

# Another agent is reading, and has a name of its own.
_NAMES_HERMES = re.compile(r"(?:You are|You're|Your name is|你是|你叫) ?Hermes(?![a-z])[^.。\n]*[.。]? ?")


def hot_layer(view: View, room: int, sent: Sent) -> str:
    """At most `room` bytes of UTF-8. When that is too little, the files share it equally."""
    tree = view.tree
    titles = {
        places.SOUL: tree.say("The user's permanent rules"),
        tree.layout.user_file: tree.say("About the user"),
        tree.layout.memory_file: tree.say("Recent notes"),
    }
    entries = {path: view.entries_of(path) for path in (places.SOUL, tree.layout.user_file)}
    if not view.caller.repositories:  # there, the entries of MEMORY.md come when they fit
        # The profile is timeless, but a note may say "tomorrow".
        hot, memory = dated_hot_entries(view).items(), tree.layout.memory_file
        entries[memory] = [entry for posting, entry in hot if posting.file.path == memory]
    unnamed = (entry._replace(text=_NAMES_HERMES.sub("", entry.text)) for entry in entries[places.SOUL])
    entries[places.SOUL] = [entry for entry in unnamed if entry.text.strip()]
    texts = {
        path: _lines(tree, [e for e in listed if not sent.has_entry(e)]) for path, listed in entries.items()
    }
    parts = [
        f"## {titles[path]} · {tree.absolute(path)}\n{text}".encode() for path, text in texts.items() if text
    ]
    saving = tree.say(
        "## Saving\n"
        "Save what the user wants remembered with hermes-grid's `remember` tool, not in your own memory "
        "files, so that their other agents know it too."
    )
    shares = fair_shares([len(part) + 1 for part in parts], room - len(saving.encode()))
    return "\n".join([*(_cut(part, share - 1) for part, share in zip(parts, shares, strict=True)), saving])


def _cut(part: bytes, size: int) -> str:
    """After a whole entry. Its heading names the file, which has the rest."""
    if len(part) <= size:
        return part.decode()
    return without_last_item(part[: max(size - 4, 0)].decode("utf-8", "ignore")) + "\n…"


def _lines(tree: Tree, entries: list[Entry]) -> str:
    lines, topic = [], ""
    for entry in map(Entry.shown, entries):
        if entry.is_suspect or entry.is_past(tree.today) or find_checkpoints(entry.text):
            continue
        if entry.topic and entry.topic != topic:
            lines.append(f"{entry.topic}:")
        topic = entry.topic
        label = " · ".join(filter(None, [entry.date, source_of(tree, entry)]))
        lines.append(bullet(f"[{label}] {entry.text}" if label else entry.text))
    held_back = held_back_line(tree, [entry for entry in entries if entry.is_suspect])
    return "\n".join(filter(None, [*lines, held_back]))
