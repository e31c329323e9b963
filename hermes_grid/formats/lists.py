"""Facts in text or markdown, however it was typed or pasted: a list, a memory file, a day's notes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from hermes_grid import model
from hermes_grid.formats import hot
from hermes_grid.formats.hot import is_pointer
from hermes_grid.formats.marks import read_marks
from hermes_grid.formats.notes import bare_heading_level, section_named
from hermes_grid.formats.other_tools import AsMeant, LeftOut, with_triggers_as_cues
from hermes_grid.formats.pasted import LEADING_DATE, unwrapped
from hermes_grid.formats.splitting import Splitter
from hermes_grid.guess.lines import says_nothing
from hermes_grid.messages import Message
from hermes_grid.model import Entry, without_pin
from hermes_grid.text import markdown
from hermes_grid.text.blocks import HEADING, PARAGRAPH, RULE, Block, blocks_of
from hermes_grid.text.dates import DATE, split_date
from hermes_grid.text.front_matter import body_line
from hermes_grid.text.plain import as_shown

COMMENTS = Message("comments")
EMPTY = Message("headings or fields with nothing in them")
POINTERS = Message("lines that only lead to other files")
TITLES = Message("titles")

_EMPTY_FIELD = re.compile(r"\*\*[^*\n]+(?:[:：]\*\*|\*\*[:：])\s*(?:[_*]\(.*\)[_*])?")
_EMPHASISED = re.compile(r"(\*\*?|__)([^*_]{0,79}[^*_.!?:。！？：])\1")
_MARKUP = re.compile(r"^(?:#+ |[-*>] |---|```|\*\*)", re.MULTILINE)
_OPENS_A_PART = re.compile(r"^(?:#+|§) ", re.MULTILINE)
_BELOW_HEADINGS = 9  # less the number of signs around an emphasised line
_LONGEST_UNDERLINED = 60


class Listed(NamedTuple):
    entries: list[Entry]
    title: str  # it may say what they are about
    left_out: list[LeftOut]


def read_list(name: str, text: str, today: str) -> Listed:
    meant = AsMeant(name, text)
    is_markdown = name.lower().endswith((".md", ".markdown")) and bool(_MARKUP.search(text))
    lines, body, left_out = meant.text.split("\n"), body_line(text), meant.left_out
    lines = unwrapped([""] * body + lines[body:])
    if "§" in map(str.strip, lines):
        title, found = "", list(_separated_entries(lines, left_out, today))
    else:
        outline = _Outline(_with_headings_marked(lines, left_out), left_out, today, is_markdown)
        title, found = outline.title, outline.entries
    entries = []
    for entry in found:
        if is_pointer(entry.text):
            left_out.append((POINTERS, entry.line))
        elif _EMPTY_FIELD.fullmatch(entry.text) or not entry.text:
            left_out.append((EMPTY, entry.line))
        else:
            entries.append(with_triggers_as_cues(_dated(entry, today)))
    return Listed(entries + meant.retired, title, left_out)


def _separated_entries(lines: list[str], left_out: list[LeftOut], today: str) -> Iterator[Entry]:
    """Hermes' own form. An entry stays whole unless it is really a document."""
    text = "\n".join(line if line.strip() != "§" else "§" for line in lines).strip("§")
    for whole in hot.read_entries(text):
        if not _OPENS_A_PART.search(whole.text):
            yield whole._replace(text=without_pin(whole.text), section=model.HISTORY)
            continue
        own: list[LeftOut] = []
        outline = _Outline(_with_headings_marked(whole.text.split("\n"), own), own, today, is_markdown=True)
        left_out += [(why, whole.start + line) for why, line in own]
        for part in outline.entries:
            headings = tuple(filter(None, (outline.title, *part.headings)))
            yield part._replace(headings=headings, start=whole.start + part.start, end=whole.start + part.end)


def _with_headings_marked(lines: list[str], left_out: list[LeftOut]) -> list[str]:
    """Pasted text has lost its # signs, and what its writer hid stays hidden."""
    lines = list(lines)
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if len(filled) > 1 and lines[filled[0]][0] not in "#-*+ \t" and says_nothing(lines[filled[0]]):
        left_out.append((TITLES, filled[0] + 1))
        lines[filled[0]] = ""
        if not lines[filled[1]].strip("=- "):
            lines[filled[1]] = ""
    for block in list(markdown.read_blocks(lines, 0, bare_heading_level)):
        if block.kind == markdown.HEADING:
            lines[block.start] = f"{'#' * block.level} {block.text}"
        elif block.kind == markdown.RULE and lines[block.start].startswith(("<!--", "%%")):
            lines[block.start : block.end] = [""] * (block.end - block.start)
            left_out.append((COMMENTS, block.start + 1))
    return lines


class _Outline:
    def __init__(self, lines: list[str], left_out: list[LeftOut], today: str, is_markdown: bool) -> None:
        self._splitter, self._today = Splitter(lines, is_markdown=is_markdown), today
        self._lines = self._splitter.lines
        self.entries: list[Entry] = []
        blocks = self._with_true_headings(list(blocks_of(self._lines)))
        self._first = next(iter(blocks), None)
        headings = [block for block in blocks if block.kind == HEADING]
        is_titled = blocks and [heading for heading in headings if heading.level == 1] == blocks[:1]
        title = headings.pop(0) if is_titled and not section_named(self._name(blocks[0])) else None
        day, self.title = self._read(title) if title else ("", "")
        self.title = "" if says_nothing(self.title) else self.title
        above: list[Block] = []
        body: list[Block] = []
        unused = set(headings)
        for block in [*blocks[bool(title) :], Block(RULE, 0, 0)]:
            if block.kind not in (HEADING, RULE):
                body.append(block)
                continue
            if body:
                self._add(body, above, day)
                unused -= set(above)
            # A rule ends what an emphasised line heads.
            above = [each for each in above if each.level < (block.level or 7)] + [block] * bool(block.level)
            body = []
        left_out += [(EMPTY, heading.start + 1) for heading in unused]

    def _with_true_headings(self, blocks: list[Block]) -> list[Block]:
        """An emphasised line heads what follows it. A paragraph with a rule drawn below it heads nothing."""
        blocks = list(blocks)
        for at in reversed(range(len(blocks))):
            block, line = blocks[at], self._lines[blocks[at].start]
            is_underlined = block.kind == HEADING and block.end > block.start + 1
            if is_underlined and (block.end > block.start + 2 or not _may_be_underlined(line)):
                blocks[at] = Block(PARAGRAPH, block.start, block.end - 1)
            elif (block.kind, block.end) == (PARAGRAPH, block.start + 1) and (
                found := _EMPHASISED.fullmatch(line)
            ):
                level, following = _BELOW_HEADINGS - len(found[1]), blocks[at + 1 : at + 2]
                if any(each.kind != RULE and not 0 < each.level <= level for each in following):
                    blocks[at] = block._replace(kind=HEADING, level=level)
        return blocks

    def _name(self, heading: Block) -> str:
        return as_shown(markdown.heading_text(self._lines[heading.start])).strip("# ")

    def _read(self, heading: Block) -> tuple[str, str]:
        """The day that it opens with, and its other words. Any other day is part of what it says."""
        name = self._name(heading)
        day, rest = split_date(name)
        if DATE.match(name.lstrip("[(（【")) and "" < day <= self._today:
            return day, rest.lstrip(" []()（）【】-–—:：|") if name[0] in "[(（【" else rest.strip(" -–—:：|")
        return "", name

    def _add(self, body: list[Block], above: list[Block], day: str) -> None:
        """Most of our sections change how an entry loads, which their writer did not ask for."""
        section, names = model.HISTORY, []
        for heading in above:
            own_day, name = self._read(heading)
            day = own_day or day
            if heading == self._first and says_nothing(name):
                continue
            if section_named(name) in (model.LESSONS, model.SUPERSEDED) and section != model.SUPERSEDED:
                section = section_named(name)
            if name and name not in (*model.HEADINGS[section], *model.HEADINGS[model.DEMOTED]):
                names.append(name)
        for note in self._splitter.notes(body, is_headed=not all(map(says_nothing, names))):
            placed = note._replace(section=section, date=day, headings=(*names, *note.headings))
            self.entries.append(read_marks(placed))


def _may_be_underlined(line: str) -> bool:
    return len(line) <= _LONGEST_UNDERLINED and not line.endswith((".", "!", "。", "！"))


def _dated(entry: Entry, today: str) -> Entry:
    """A day to come is part of the fact."""
    lead = LEADING_DATE.match(entry.text)
    if not lead or lead.end() == len(entry.text):
        return entry
    day = split_date(lead[0])[0]
    if not (lead["none"] or "" < day <= today):
        return entry
    return entry._replace(text=entry.text[lead.end() :], date=day or entry.date)
