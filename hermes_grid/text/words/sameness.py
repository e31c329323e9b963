"""When two texts count as the same."""

from __future__ import annotations

import re

from hermes_grid.text.words.fold import composed, fold

_FORGIVEN = re.compile(r"[\s\"'`*_()\[\]「」『』《》【】、。!?;·…—]|[.,:](?!\d)|(?<!\d)[.,:]|-(?!\d)")
_CASE_MATTERS = re.compile(r"(?<=[/\\])[A-Za-z]+|(?<=\d)[KMGT][Bb]|(?<=\d )[KMGT][Bb]")


def wording(text: str) -> str:
    """Equal for two entries that say the same. Case counts only in paths and units, as in /Data or 10 Mb."""
    exact = _CASE_MATTERS.findall(composed(text))
    return "".join([loosely(text), *exact])


def loosely(text: str) -> str:
    """Forgives width, case, spacing and punctuation. Symbols count, or 1.5 would match 15, and C# C++."""
    folded = fold(text)
    return _FORGIVEN.sub("", folded) or "".join(folded.split())
