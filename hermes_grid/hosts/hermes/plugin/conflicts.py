"""Hermes gives the hot files to the model as they are, so a git conflict in them is merged, or put in words."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from . import internals
from .program import Json, ask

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
_tried: set[bytes] = set()


def merge_hot_files() -> None:
    for name in _HOT_FILES:
        with suppress(OSError):
            content = (internals.home() / name).read_bytes()
            if _END.encode() in content and content not in _tried:
                _tried.add(content)
                ask("merge", "", platform="cli")


def put_in_words(request: Json) -> bool:
    """For a conflict that needs the user's choice. Each provider has its own place for the system prompt."""
    places: list[tuple[Json, str]] = [(request, name) for name in ("system", "instructions") if name in request]
    messages = request.get("messages")
    if messages and messages[0].get("role") in ("system", "developer"):
        places.append((messages[0], "content"))
    before = [holder[name] for holder, name in places]
    for holder, name in places:
        holder[name] = _in_words(holder[name])
    return before != [holder[name] for holder, name in places]


def _in_words(prompt: Any) -> Any:
    if isinstance(prompt, list):
        return list(map(_in_words, prompt))
    if isinstance(prompt, dict):
        return {name: _in_words(value) for name, value in prompt.items()}
    if isinstance(prompt, str) and _END in prompt:
        return _CODE_OR_CONFLICT.sub(
            lambda found: found[0] if found["ours"] is None else _IN_WORDS.format(**found.groupdict()), prompt
        )
    return prompt
