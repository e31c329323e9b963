"""Facts in text or markdown, however it was typed or pasted: a list, a memory file, a day's notes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise, starmap
from textwrap import dedent
from typing import NamedTuple

from hermes_grid import model
from hermes_grid.formats import hot
from hermes_grid.formats.hot import is_pointer
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.lines import SENTENCE_ENDS, is_mere_name, names_a_list, runs_on, says_nothing
from hermes_grid.model import Entry, without_pin
from hermes_grid.text import markdown
from hermes_grid.text.dates import DATE, split_date
from hermes_grid.text.front_matter import body_line

_FENCE = re.compile(r"\s*```\s*(\w*)\s*")
_NOT_CODE = ("", "text", "txt", "plaintext", "markdown", "md", "json", "jsonl")
_BULLET = re.compile(r"(?:[-*+–—§]\s+|[•·▪●○◦‣・①-⑳]\s*|[-*](?=[\u3400-\u9fff][^*]*$))(?=\S)")
_NUMBER = re.compile(r"[(（\[#]?(\d{1,6})(?:[)）\]、．]|\.(?!\d)|[:：](?!\d)| [-–—] |\t)\s*(?=\S)")
_PLAIN_NUMBER = re.compile(r"\d{1,3}[.)]\s")
_CHINESE_NUMBER = re.compile(r"[一二三四五六七八九十]{1,3}、\s*(?=\S)")

_TIME = r"(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[-+]\d\d:?\d\d)?)?"
_GAP = r"[.:：,，]|[-–—|](?=\s)"
_LEADING_DATE = re.compile(
    rf"[\[(（【](?:{DATE.pattern}{_TIME}|(?P<none>unknown(?: date)?|no date|date unknown|未知))[\])）】](?!\()"
    rf"\s*(?:{_GAP})?\s*|\**{DATE.pattern}\**\s*(?:[:：]|[-–—|]\s(?!\d)|\t)\**\s*",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(r"\**(?:Why|How to apply|原因|如何应用)\**[:：]")  # the entry above it
_EMPTY_FIELD = re.compile(r"\*\*[^*\n]+\*\*[:：]?\s*(?:[_*]\(.*\)[_*])?")  # of a form that nobody filled in
_FIELD = re.compile(r"\*\*[^*\n]+(?:[:：]\*\*|\*\*[:：])")
_LABELLED_LIST = re.compile(r"(.{1,60}[:：]|\*\*[^*\n]{1,60}\*\*)\n+(?=\s*[-*+•] )")
_LONGEST_TITLE = 80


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
    lines = _with_bold_headings(_under_introductions(lines))
    for entry in Notes("\n".join(lines)).entries:
        if lines[entry.start].startswith(("|", "```", "~~~")):
            continue
        if not markdown.item_marker(lines[entry.start]):
            lines[entry.start] = f"- {lines[entry.start].lstrip()}"
        is_punctuated = lines[entry.end - 1].endswith(SENTENCE_ENDS)
        for number in range(entry.start + 1, entry.end):
            line = lines[number]
            if line and not line[0].isspace():
                is_wrapped = is_punctuated and runs_on(lines[number - 1], line)
                lead = "  " if is_wrapped else "- "
                lines[number] = lead + line
    return lines


def _under_introductions(lines: list[str]) -> list[str]:
    """A line that ends in a colon governs the block below it, so that block becomes a part of its item."""
    lines, in_code = list(lines), False
    for number, line in enumerate(lines):
        in_code ^= line.startswith(("```", "~~~")) and line.count("```") < 2
        if in_code or not _introduces(line) or not (block := _block_below(lines, number)):
            continue
        texts = [lines[at] for at in block]
        is_paragraph = not texts[0].startswith(("- ", " ", "|", "```", "~~~"))
        is_one_a_line = is_paragraph and not any(starmap(runs_on, pairwise(texts)))
        first = number
        while first and _is_prose(lines[first - 1]) and runs_on(lines[first - 1], lines[first]):
            first -= 1
        for at in filter(lines.__getitem__, [*range(first + 1, number + 1), *block]):
            lines[at] = ("  - " if is_one_a_line and at > number else "  ") + lines[at]
        lines[first] = f"- {lines[first]}"
    return lines


def _is_prose(line: str) -> bool:
    return bool(line) and not line.startswith(("- ", " ", "\t", "#", "|", "```", "~~~", "<", "%%"))


def _introduces(line: str) -> bool:
    return _is_prose(line) and line.rstrip("*_").endswith((":", "：")) and not _LEADING_DATE.fullmatch(line)


def _block_below(lines: list[str], number: int) -> range:
    """A list, a code block or a paragraph. Before a heading or the next field of a form, there is none."""
    start = next((at for at in range(number + 1, len(lines)) if lines[at]), len(lines))
    later = range(start, len(lines))
    if not later or lines[start].startswith("#") or _FIELD.match(lines[start]):
        return range(0)
    if lines[start].startswith(("```", "~~~")):
        ends = (at + 1 for at in later[1:] if lines[at].startswith(lines[start][:3]))
    elif lines[start].startswith(("- ", " ")):
        ends = (at for at in later if lines[at] and not lines[at].startswith(("- ", " ")))
    else:
        ends = (at for at in later if not lines[at] or lines[at].startswith("#") or _introduces(lines[at]))
    return range(start, next(ends, len(lines)))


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


def _marker_width(text: str, numbers: set[int]) -> int:
    if found := _BULLET.match(text) or _CHINESE_NUMBER.match(text):
        return found.end()
    if not (found := _NUMBER.match(text)):
        return 0
    # "2019: moved house" is no numbering, unless the lines count up to it.
    counts_up = {1, 2, max(int(found[1]) - 1, 1)} <= numbers
    return found.end() if counts_up or _PLAIN_NUMBER.match(text) else 0


class Listed(NamedTuple):
    entries: list[Entry]
    title: str = ""  # it may say what they are about
    guessed_title: Entry | None = None  # a line with no markup that was taken for one


def read_list(text: str, today: str) -> Listed:
    lines, body = text.split("\n"), body_line(text)
    lines = unwrapped([""] * body + lines[body:])
    if "§" in map(str.strip, lines):
        return Listed([_dated(entry, today) for entry in _separated_entries(lines)])
    lines = with_one_marker(lines)
    title = _take_title(lines)
    notes = Notes("\n".join(one_fact_a_line(lines)))
    entries = [_dated(part, today) for entry in _with_reasons(notes.entries) for part in _unnested(entry)]
    entries = [_as_fact(entry) for entry in entries if _says_something(entry)]
    if title and not entries:
        return Listed([] if says_nothing(title.text) else [_dated(title, today)])
    if title and says_nothing(title.text):
        return Listed(entries, guessed_title=title)
    name = title.text if title else notes.title
    day, rest = split_date(name) if DATE.match(name) else ("", name)
    entries = [entry._replace(date=entry.date or day) for entry in entries]
    return Listed(entries, "" if says_nothing(rest) else rest.strip(" -–—:："), title)


def _separated_entries(lines: list[str]) -> Iterator[Entry]:
    """Hermes' own form."""
    wholes = hot.read_entries("\n".join(line if line.strip() != "§" else "§" for line in lines).strip("§"))
    for whole in wholes:
        for part in [] if is_pointer(whole.text) else hot.parts_of(whole.text, is_alone=False):
            text = without_pin(part.text)
            yield part._replace(text=text, section=model.HISTORY, start=whole.start + part.start)


def _take_title(lines: list[str]) -> Entry | None:
    """Blank the first line if it stands over the rest without being a markdown heading."""
    filled = [number for number, line in enumerate(lines) if line]
    if len(filled) < 2:
        return None
    first, rest = filled[0], filled[1:]
    line = lines[first]
    if line.startswith(("- ", "#", "|", "`", "<", "%")) or len(line) > _LONGEST_TITLE or DATE.match(line):
        return None
    heads_bullets = all(lines[number].startswith(("- ", " ", "#")) for number in rest)
    is_set_apart = rest[0] > first + 1 and len(rest) > 1 and rest[-1] - rest[0] == len(rest) - 1
    is_underlined = set(lines[first + 1]) in ({"="}, {"-"})
    is_sentence = line.endswith((".", "!", "?", "。", "！", "？"))
    is_placed_as_one = (heads_bullets or is_set_apart) and not is_sentence
    is_worded_as_one = (
        line.endswith((":", "：")) or names_a_list(line) or (heads_bullets and is_mere_name(line))
    )
    if not (says_nothing(line) or is_underlined or (is_placed_as_one and is_worded_as_one)):
        return None
    lines[first] = ""
    return Entry(markdown.heading_text(line), model.HISTORY, start=first, end=first + 1)


def _with_reasons(entries: list[Entry]) -> list[Entry]:
    """Claude Code follows a lesson with why it holds and how to apply it. Apart, they would mean nothing."""
    joined: list[Entry] = []
    for entry in entries:
        if joined and _EXPLAINS.match(entry.text) and entry.headings == joined[-1].headings:
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text}\n{entry.text}", end=entry.end)
        else:
            joined.append(entry)
    return joined


def _unnested(entry: Entry) -> list[Entry]:
    """An item that only names the list inside it is a heading."""
    label = _LABELLED_LIST.match(entry.text)
    if not label:
        return [entry]
    headings = (*entry.headings, markdown.heading_text(label[1]))
    inner = Notes("\n".join(with_one_marker(["", *entry.text[label.end() :].split("\n")]))).entries
    placed = (
        entry._replace(text=item.text, headings=headings + item.headings, start=entry.start + item.start)
        for item in inner
    )
    return [part for item in placed for part in _unnested(item)]


def _dated(entry: Entry, today: str) -> Entry:
    """A day to come is part of the fact."""
    lead = _LEADING_DATE.match(entry.text)
    if not lead or lead.end() == len(entry.text):
        return entry
    day = split_date(lead[0])[0]
    if not (lead["none"] or "" < day <= today):
        return entry
    return entry._replace(text=entry.text[lead.end() :], date=day or entry.date)


def _says_something(entry: Entry) -> bool:
    is_empty_field = _EMPTY_FIELD.fullmatch(entry.text) and re.search(r"[:：]\**(?:$| )", entry.text)
    return not is_empty_field and not is_pointer(entry.text)


def _as_fact(entry: Entry) -> Entry:
    """Most of our sections change how an entry loads, which their writer did not ask for."""
    headings = tuple(name for name in entry.headings if not says_nothing(name))
    if entry.section in (model.RULES, model.OPEN, model.LINKS, model.TIMELINE):
        headings = (model.HEADINGS[entry.section][not entry.text.isascii()], *headings)
    section = entry.section if entry.section in (model.LESSONS, model.SUPERSEDED) else model.HISTORY
    return entry._replace(section=section, headings=headings)
