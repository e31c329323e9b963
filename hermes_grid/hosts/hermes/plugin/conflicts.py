"""Hermes gives the hot files to the model as they are, so a git conflict in them is merged, or put in words."""

from __future__ import annotations

import re
from contextlib import suppress

from . import internals
from .program import TIMEOUT_SECONDS, ask

_HOT_FILES = ("SOUL.md", "memories/MEMORY.md", "memories/USER.md")
_END = "\n>>>>>>> "
_CODE_OR_CONFLICT = re.compile(
    r"^```.*?^```|^<{7} [^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\n(?P<theirs>.*?)^>{7} [^\n]*",
    re.MULTILINE | re.DOTALL,
)
_IN_WORDS = (
    "(Two machines disagree here, and the user has not chosen yet. One has:)\n"
    "{ours}(The other has:)\n{theirs}(End of the disagreement.)"
)
_tried: set[tuple[bytes, int]] = set()


def merge_hot_files(seconds: int = TIMEOUT_SECONDS) -> None:
    for name in _HOT_FILES:
        with suppress(OSError):
            content = (internals.home() / name).read_bytes()
            if _END.encode() in content and (content, seconds) not in _tried:
                _tried.add((content, seconds))
                ask("merge", seconds, platform="cli")
                return  # one merge takes in all three


def in_words(prompt: str) -> str:
    """For a conflict that needs the user's choice."""
    if _END not in prompt:
        return prompt
    return _CODE_OR_CONFLICT.sub(
        lambda found: found[0] if found["ours"] is None else _IN_WORDS.format(**found.groupdict()), prompt
    )
