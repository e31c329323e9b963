"""What a conversation has been given already. Hosts keep only the text, so it is read back from that."""

from __future__ import annotations

from hermes_grid.text.envelope import defuse

_REVISION = " · rev "


class Sent:
    def __init__(self, text: str) -> None:
        self._text = text

    def has_lines(self, lines: str) -> bool:
        return f"\n{defuse(lines)}\n" in self._text

    def has_revision(self, path: str, revision: int) -> bool:
        """Whether the file was like this when it last loaded."""
        _, found, rest = self._text.rpartition(path + _REVISION)
        return bool(found) and rest.startswith(f"{revision:08x}")


def revision_mark(revision: int) -> str:
    return f"{_REVISION}{revision:08x}"
