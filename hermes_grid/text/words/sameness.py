"""When two texts count as the same."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hermes_grid.text.words.fold import composed, fold

_FORGIVEN = re.compile(r"[\s\"'`*_()\[\]「」『』《》【】、。!?;·…—]|[.,:](?!\d)|(?<!\d)[.,:]|-(?!\d)")
_CASE_MATTERS = re.compile(r"(?<=[/\\])[A-Za-z]+|(?<=\d)[KMGT][Bb]|(?<=\d )[KMGT][Bb]")

_PIN = re.compile(r"^(?:📌\ufe0f?|\[pin\])\s*", re.IGNORECASE)
# How `distill` leads what it keeps, in English and in Chinese.
SAID, CORRECTED = ("The user said: ", "用户说："), ("The user corrected this: ", "用户纠正过：")


def is_distilled(text: str) -> bool:
    return text.startswith(SAID + CORRECTED)


def as_given(text: str) -> str:
    """Without what we ourselves put before an entry."""
    text = _PIN.sub("", text)
    return next((text.removeprefix(lead) for lead in SAID + CORRECTED if text.startswith(lead)), text)


def wording(text: str) -> str:
    """Equal for two entries that say the same. Case counts only in paths and units, as in /Data or 10 Mb."""
    text = as_given(text)
    exact = _CASE_MATTERS.findall(composed(text))
    return "".join([loosely(text), *exact])


def loosely(text: str) -> str:
    """Forgives width, case, spacing and punctuation. Symbols count, or 1.5 would match 15, and C# C++."""
    folded = fold(text)
    return _FORGIVEN.sub("", folded) or "".join(folded.split())


def loose_spans(folded: str, words: str) -> Iterator[tuple[int, int]]:
    """Where folded text holds the words, as `loosely` compares them."""
    wanted = loosely(words)
    if wanted not in _FORGIVEN.sub("", folded):
        yield from (found.span() for found in re.finditer(re.escape(fold(words)), folded))
        return
    forgiven = {found.start() for found in _FORGIVEN.finditer(folded)}
    kept = [at for at in range(len(folded)) if at not in forgiven]
    for found in re.finditer(f"(?={re.escape(wanted)})", "".join(folded[at] for at in kept)):
        yield kept[found.start()], kept[found.start() + len(wanted) - 1] + 1
