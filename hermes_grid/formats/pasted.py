"""Make markdown of a list as people paste it, with each line kept at its number."""

from __future__ import annotations

import re
from textwrap import dedent

from hermes_grid.text.dates import DATE

_FENCE = re.compile(r"\s*```\s*(\w*)\s*")
_NOT_CODE = ("", "text", "txt", "plaintext", "markdown", "md", "json", "jsonl")
_BULLET = re.compile(r"(?:[-*+–—§]\s+|[•·▪●○◦‣・①-⑳]\s*|[-*](?=[\u3400-\u9fff][^*]*$))(?=\S)")
_NUMBER = re.compile(r"[(（\[#]?(\d{1,6})(?:[)）\]、．]|\.(?!\d)|[:：](?!\d)| [-–—] |\t)\s*(?=\S)")
_PLAIN_NUMBER = re.compile(r"\d{1,3}[.)]\s")
_CHINESE_NUMBER = re.compile(r"[一二三四五六七八九十]{1,3}、\s*(?=\S)")

_TIME = r"(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[-+]\d\d:?\d\d)?)?"
_GAP = r"[.:：,，]|[-–—|](?=\s)"
LEADING_DATE = re.compile(
    rf"[\[(（【](?:{DATE.pattern}{_TIME}|(?P<none>unknown(?: date)?|no date|date unknown|未知))[\])）】](?!\()"
    rf"\s*(?:{_GAP})?\s*|\**{DATE.pattern}\**\s*(?:[:：]|[-–—|]\s(?!\d)|\t)\**\s*",
    re.IGNORECASE,
)


def unwrapped(lines: list[str]) -> list[str]:
    """A model that is asked for its memories puts them all in one code block."""
    fences = [(number, found[1]) for number, line in enumerate(lines) if (found := _FENCE.fullmatch(line))]
    if len(fences) != 2 or fences[0][1].lower() not in _NOT_CODE:
        return lines
    (first, _), (last, _) = fences
    outside = [line for line in lines[:first] + lines[last + 1 :] if line.strip()]
    if len(outside) > 2 or any(line.startswith(("#", "- ")) for line in outside):
        return lines
    return ["" if number in (first, last) else line for number, line in enumerate(lines)]


def with_one_marker(lines: list[str]) -> list[str]:
    """Each kind of bullet and of numbering becomes "- "."""
    lines = dedent("\n".join(line.rstrip() for line in lines)).split("\n")
    numbers = {int(found[1]) for line in lines if (found := _NUMBER.match(line.lstrip()))}
    rewritten, in_code, margin = [], False, None
    for line in lines:
        text = line.lstrip()
        indent = line[: len(line) - len(text)].expandtabs(4)
        in_code ^= text.startswith("```") and text.count("```") == 1
        width = 0 if in_code else _marker_width(text, numbers)
        if not width:
            margin = None if text and not indent else margin
            rewritten.append(line)
        elif margin is None or len(indent) < margin + 2:
            margin = len(indent)
            rewritten.append(f"- {text[width:]}")
        else:
            rewritten.append(" " * (len(indent) - margin) + text)
    return rewritten


def is_numbered(line: str) -> bool:
    return bool(_NUMBER.match(line.lstrip()) or _CHINESE_NUMBER.match(line.lstrip()))


def _marker_width(text: str, numbers: set[int]) -> int:
    if found := _BULLET.match(text) or _CHINESE_NUMBER.match(text):
        return found.end()
    if not (found := _NUMBER.match(text)):
        return 0
    # "2019: moved house" is no numbering, unless the lines count up to it.
    counts_up = {1, 2, max(int(found[1]) - 1, 1)} <= numbers
    return found.end() if counts_up or _PLAIN_NUMBER.match(text) else 0
