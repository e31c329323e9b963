"""Rewrite a list, however it was typed or pasted, as markdown bullets. Every line keeps its number."""

from __future__ import annotations

import re
from itertools import pairwise
from textwrap import dedent

from hermes_grid.documents.imported.titles import is_mere_name
from hermes_grid.documents.notes import Notes
from hermes_grid.text.markup import markdown

_FENCE = re.compile(r"\s*```\s*(\w*)\s*")
_NOT_CODE = ("", "text", "txt", "plaintext", "markdown", "md", "json", "jsonl")
_BULLET = re.compile(r"(?:[-*+–—§]\s+|[•·▪●○◦‣・①-⑳]\s*|[-*](?=[\u3400-\u9fff][^*]*$))(?=\S)")
_NUMBER = re.compile(r"[(（\[#]?(\d{1,6})(?:[)）\]、．]|\.(?!\d)|[:：](?!\d)| [-–—] |\t)\s*(?=\S)")
_PLAIN_NUMBER = re.compile(r"\d{1,3}[.)]\s")
_CHINESE_NUMBER = re.compile(r"[一二三四五六七八九十]{1,3}、\s*(?=\S)")
_LABEL = re.compile(r"\w.{0,59}[:：]")
_ENDS = (".", "!", "?", "。", "！", "？", ";", "；")
_NEED_MORE = ("a", "an", "the", "and", "or", "of", "to", "from", "by", "with", "for", "at", "is", "was")
_SHORTEST_WRAPPED = 50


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


def one_fact_a_line(lines: list[str]) -> list[str]:
    """Markdown would join lines that follow each other, but people write a fact on each."""
    lines = _with_bold_headings(lines)
    for entry in Notes("\n".join(lines)).entries:
        if lines[entry.start].startswith(("|", "```", "~~~")):
            continue
        if not markdown.item_marker(lines[entry.start]) and not _is_label(lines, entry.start, entry.end):
            lines[entry.start] = f"- {lines[entry.start].lstrip()}"
        is_punctuated = lines[entry.end - 1].endswith(_ENDS)
        for number in range(entry.start + 1, entry.end):
            line = lines[number]
            if line and not line[0].isspace():
                is_wrapped = is_punctuated and _runs_on(lines[number - 1], line)
                lead = "  " if is_wrapped else "" if _is_label(lines, number, entry.end) else "- "
                lines[number] = lead + line
    return lines


def _with_bold_headings(lines: list[str]) -> list[str]:
    """A few bold words on a line of their own head all that follows, even paragraphs."""
    lines = list(lines)
    filled = [number for number, line in enumerate(lines) if line]
    paragraphs = {e.start for e in Notes("\n".join(lines)).entries if _is_bold_name(lines[e.start])}
    for number, following in pairwise(filled):
        if number in paragraphs and following not in paragraphs and not lines[following].startswith("#"):
            lines[number] = f"###### {markdown.heading_text(lines[number])}"
    return lines


def _is_bold_name(line: str) -> bool:
    return line.startswith("**") and line.endswith("**") and is_mere_name(line.strip("*:："))


def _is_label(lines: list[str], number: int, end: int) -> bool:
    is_followed = number + 1 < end and not lines[number + 1].startswith(" ")
    return is_followed and bool(_LABEL.fullmatch(lines[number])) and not _LABEL.fullmatch(lines[number + 1])


def _marker_width(text: str, numbers: set[int]) -> int:
    if found := _BULLET.match(text) or _CHINESE_NUMBER.match(text):
        return found.end()
    if not (found := _NUMBER.match(text)):
        return 0
    # "2019: moved house" is no numbering, unless the lines count up to it.
    counts_up = {1, 2, max(int(found[1]) - 1, 1)} <= numbers
    return found.end() if counts_up or _PLAIN_NUMBER.match(text) else 0


def _runs_on(previous: str, line: str) -> bool:
    if previous.endswith((",", "，", "、")):
        return True
    if len(previous) < _SHORTEST_WRAPPED or previous.endswith(_ENDS):
        return False
    return line.split()[0].islower() or previous.split()[-1] in _NEED_MORE or previous.count("**") == 1
