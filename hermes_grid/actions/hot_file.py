"""MEMORY.md or USER.md while it is being edited."""

from __future__ import annotations

from hermes_grid.documents import hot
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.documents.records import FROM_USER, Entry
from hermes_grid.errors import GridError
from hermes_grid.store.journal import split_entries
from hermes_grid.store.layout import ENTRY_SEPARATOR
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change


class Part:
    """An entry, or one block of an entry that is really a document."""

    def __init__(self, entry: str, block: Entry) -> None:
        self.entry = entry
        self.block = block
        self.text = block.text
        self.topic = block.topic
        self.is_whole = block.text == entry


class HotFile:
    def __init__(self, change: Change, *, user: bool = False) -> None:
        require_hermes_layout(change.tree)
        self.change = change
        self.is_user = user
        self.path = change.tree.user_file if user else change.tree.memory_file
        self.name = self.path.rpartition("/")[2]
        self.topic = FROM_USER if user else ""
        # Hermes counts a byte order mark as a character.
        self.limit = change.tree.limit_of(self.path) - bool(change.form(self.path).mark)
        self.entries = split_entries(change.read(self.path) or "")
        self._saved = list(self.entries)

    @property
    def size(self) -> int:
        return hot.size_of(self.entries)

    @property
    def pointer_lines(self) -> list[str]:
        return [line for entry in self.entries if is_pointer(entry) for line in entry.split("\n")]

    def set_pointer(self, lines: list[str]) -> None:
        if lines != self.pointer_lines:
            self.entries = [entry for entry in self.entries if not is_pointer(entry)] + [
                "\n".join(lines)
            ] * bool(lines)

    def parts(self) -> list[Part]:
        notes = [entry for entry in self.entries if not is_pointer(entry)]
        return [
            Part(entry, block) for entry in notes for block in hot.parts_of(entry, is_alone=len(notes) == 1)
        ]

    def topic_of(self, part: Part) -> str:
        """What to note above a part when it leaves: where it came from, and the heading that it stood under."""
        return " · ".join(filter(None, [self.topic, part.block.topic]))

    def remove(self, parts: list[Part]) -> None:
        by_entry: dict[str, list[Entry]] = {}
        for part in parts:
            by_entry.setdefault(part.entry, []).append(part.block)
        left = (
            hot.without_blocks(entry, by_entry[entry]) if entry in by_entry else entry for entry in self.entries
        )
        self.entries = list(filter(None, left))

    def replace(self, part: Part, text: str) -> None:
        """A block keeps its bullet, and the rest of its entry stays as written."""
        lines = part.entry.split("\n")
        start, end = part.block.start, part.block.end
        lead = lines[start].partition(part.text.partition("\n")[0])[0]
        edited = "\n".join([*lines[:start], lead + text, *lines[end:]])
        self.entries[self.entries.index(part.entry)] = hot.as_entry(edited)

    def save(self, *, tidy: bool = False) -> None:
        """`tidy` writes Hermes' exact form even if no entry changed; Hermes refuses to edit any other."""
        text = ENTRY_SEPARATOR.join(dict.fromkeys(self.entries))
        if self.entries != self._saved or (tidy and text != (self.change.read(self.path) or "").strip()):
            self.change.write(self.path, text)
            self._saved = list(self.entries)


def require_hermes_layout(tree: Tree) -> None:
    if tree.is_openclaw:
        raise GridError(
            "this is an OpenClaw workspace, whose MEMORY.md we leave alone. "
            "Use `hermes-grid remember` instead.",
            "这是 OpenClaw 的工作区，它的 MEMORY.md 我们不改动。请改用 `hermes-grid remember`。",
        ).at(tree.home)
