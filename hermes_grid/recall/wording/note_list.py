"""Single notes, each with its date and its place."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.recall.rank.notes import Note
from hermes_grid.recall.wording.sent import Passage, Sent
from hermes_grid.store import places
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import HOW_TO_READ, is_amended
from hermes_grid.text.plain import bullet, clip

_LONGEST_TOPIC = 120
_SHORTEST_EXCERPT = 100
_LONGEST_NEVER_CUT = 1000


class NoteList:
    """As many of the notes as fit under a heading. The best are chosen, and the newest shown first."""

    def __init__(
        self,
        tree: Tree,
        heading: str,
        notes: list[Note],
        room: int,
        sent: Sent,
        *,
        is_newest_first: bool = True,
        may_cut: bool = False,
    ) -> None:
        self.shown: list[Note] = []
        self.left_out: list[Note] = []
        self.size = len(heading) + 1
        lines = {}
        for note in notes:
            line = note_line(tree, note.path, note.entry)
            if may_cut and may_be_cut(note.entry) and not self.shown and room - self.size > _SHORTEST_EXCERPT:
                line = clip(line, room - self.size - 1)
            if self.size + len(line) >= room:
                self.left_out.append(note)
                continue
            # A note that the agent has already still takes its room, or each turn would bring weaker ones.
            self.size += len(line) + 1
            self.shown.append(note)
            if not (sent.has_entry(note.entry) or sent.has_lines(line)):
                lines[line] = note.entry
        ordered = (
            sorted(lines, key=lambda line: lines[line].latest_date, reverse=True)
            if is_newest_first
            else list(lines)
        )
        self.passages = passages_of({line: lines[line] for line in ordered})
        self.text = "\n".join([heading, *ordered]) if lines else ""
        if not self.shown:
            self.size = 0


def how_to_read(tree: Tree, text: str, sent: Sent) -> str:
    """A line that a conversation gets once, with its first amended note."""
    line = tree.say(HOW_TO_READ)
    return line if is_amended(text) and not sent.has_lines(line) else ""


def passages_of(lines: dict[str, Entry]) -> list[Passage]:
    """What the owner has released is not screened again."""
    return [Passage(line, e.section == records.DEMOTED) for line, e in lines.items() if not e.marks.is_released]


def source_of(tree: Tree, entry: Entry) -> str:
    return tree.say(records.SOURCE_LABELS[entry.marks.source])


def may_be_cut(entry: Entry) -> bool:
    """Any other comes whole or not at all. The beginning of a long text shows that it is worth reading."""
    return len(entry.text) > _LONGEST_NEVER_CUT and not is_amended(entry.text)


def note_line(tree: Tree, path: str, entry: Entry) -> str:
    entry = entry.shown()
    place = places.slug_of(path) if path.startswith(places.DOMAINS) else path
    is_unfiled = path == places.INBOX or path in tree.layout.entry_files
    label = " · ".join(filter(None, [entry.date, "" if is_unfiled else place, source_of(tree, entry)]))
    text = f"{clip(entry.topic, _LONGEST_TOPIC)}: {entry.text}" if entry.headings else entry.text
    if not label and text.startswith("["):  # or that would be read as its label
        label = tree.say("undated")
    return bullet(f"[{label}] {text}" if label else text)
