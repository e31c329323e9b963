"""The hot files and open checkpoints, for hosts that do not load them as Hermes does."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.checkpoint import find_checkpoints
from hermes_grid.index.queries import Index
from hermes_grid.recall import block
from hermes_grid.recall.resume import resume
from hermes_grid.store import layout
from hermes_grid.text.plain import bullet


def hot_layer(index: Index, room: int) -> str:
    """At most `room` bytes of UTF-8. When that is too little, the files share it equally."""
    tree = index.tree
    titles = {
        layout.SOUL: tree.say("The user's permanent rules", "用户的永久规则"),
        tree.user_file: tree.say("About the user", "关于用户"),
        tree.memory_file: tree.say("Recent notes", "最近的笔记"),
    }
    texts = {path: _entries(index, path) for path in titles}
    parts = {
        path: f"## {titles[path]} · {tree.absolute(path)}\n{text}".encode()
        for path, text in texts.items()
        if text
    }
    checkpoints = resume(index).text
    room -= len(block.wrap(f" {checkpoints}").encode())
    for served, path in enumerate(sorted(parts, key=lambda path: len(parts[path]))):
        share = room // (len(parts) - served) - 1
        if len(parts[path]) > share:
            parts[path] = parts[path][: max(share - 3, 0)] + "…".encode()
        room -= len(parts[path]) + 1
    return block.wrap(
        "\n".join(filter(None, [*(part.decode("utf-8", "ignore") for part in parts.values()), checkpoints]))
    )


def _entries(index: Index, path: str) -> str:
    file = index.file_at(path)
    lines, topic = [], ""
    for entry in index.entries_of(file) if file else []:
        if entry.is_suspect or entry.section == records.SUPERSEDED or find_checkpoints(entry.text):
            continue
        if entry.topic and entry.topic != topic:
            lines.append(f"{entry.topic}:")
        topic = entry.topic
        lines.append(bullet(entry.text))
    return "\n".join(lines)
