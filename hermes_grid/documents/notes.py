"""A markdown file of notes: entries under sections and dates. Domains, projects and pages share the form."""

from __future__ import annotations

import functools
import re

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.text import markdown
from hermes_grid.text.dates import DATE, split_date
from hermes_grid.text.fold import squeeze
from hermes_grid.text.front_matter import body_line
from hermes_grid.text.plain import bullet, inert
from hermes_grid.text.splice import cut_lines

_SECTIONS = {squeeze(name): section for section, names in records.HEADINGS.items() for name in names}
_SECTIONS |= {"rules": records.RULES, "lessonslearned": records.LESSONS, "经验教训": records.LESSONS}
_SECTIONS |= {"timeline": records.TIMELINE, "progresstimeline": records.TIMELINE, "进展": records.TIMELINE}
_NUMBER_OR_REMARK = re.compile(r"^(?:\d{1,2}|[一二三四五六七八九十])[.、)]\s*|[(（][^()（）]{0,40}[)）]\s*$")
_OUR_SECTIONS = (records.DEMOTED, records.SUPERSEDED)  # words beside a date there are our own note
_SHORT_LINE = 32
_LONGEST_HEADING = 1000


class Heading:
    def __init__(self, block: markdown.Block, parent: Heading | None) -> None:
        self.line, self.level = block.start, block.level
        self.own_date, self.opens, rest = _read_heading(block.text[:_LONGEST_HEADING])
        # Whatever is filed under Superseded stays superseded, whatever it is called.
        if parent and parent.section == records.SUPERSEDED:
            self.opens = ""
        self.section: str = self.opens or (parent.section if parent else records.OTHER)
        self.date: str = self.own_date or (parent.date if parent and not self.opens else "")
        self.topic: str = "" if self.opens else rest.strip(" \t*[]·:：-—")
        if self.own_date and self.topic[:1] in "(（" and self.topic[-1:] in ")）":
            self.topic = self.topic[1:-1]
        if parent and not (self.topic or self.opens):
            self.topic = parent.topic


class Notes:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.title = ""
        self.entries: list[Entry] = []
        self.headings: list[Heading] = []
        above: list[Heading] = []
        section, date, topic = records.OTHER, "", ""
        for block in markdown.read_blocks(self.lines, body_line(text), _bare_heading_level):
            if block.kind != markdown.HEADING:
                if block.text:
                    self.entries.append(Entry(block.text, block.start, block.end, section, date, topic))
            elif block.level == 1 and not (self.title or self.headings or _bare_heading_level(block.text)):
                self.title = block.text
            else:
                while above and above[-1].level >= block.level:
                    above.pop()
                above.append(Heading(block, above[-1] if above else None))
                self.headings.append(above[-1])
                section, date, topic = above[-1].section, above[-1].date, above[-1].topic

    def without(self, entries: list[Entry]) -> str:
        """The text less these entries, and less any date heading that they leave empty."""
        spans = [(entry.start, entry.end) for entry in entries]
        gone = {number for start, end in spans for number in range(start, end)}
        ends = [heading.line for heading in self.headings[1:]] + [len(self.lines)]
        for heading, end in zip(self.headings, ends, strict=False):
            filled = {number for number in range(heading.line + 1, end) if self.lines[number].strip()}
            is_only_ours = heading.own_date and (not heading.topic or heading.section in _OUR_SECTIONS)
            if is_only_ours and filled and filled <= gone:
                spans.append((heading.line, heading.line + 1))
        return cut_lines(self.text, spans)

    def with_added(self, groups: dict[str, list[str]], section: str, language: str, date: str = "") -> str:
        """The text with new bullets in a section. With a date, each topic's bullets get a heading."""
        (topic, texts), *others = sorted(groups.items())
        at, headings = self._place_for(section, language, date, topic)
        before, after = self.lines[:at], self.lines[at:]
        added = [*headings, *map(bullet, texts)]
        for topic, more in others:
            added += ["", self._date_heading(section, date, topic), *map(bullet, more)]
        follows_own_section = any(
            heading.line == at - 1 and heading.opens == section for heading in self.headings
        )
        if headings and before and not follows_own_section:
            added.insert(0, "")
        if not after or after[0].strip():
            added.append("")
        text = "\n".join([*before, *added, *after])
        read_back = {entry.text for entry in Notes(text).entries if entry.section == section}
        if not all(map(read_back.issuperset, groups.values())):
            raise GridError(
                "a new entry would not read back as written. Look for an unclosed ``` or <!-- in this file.",
                "新条目写入后无法原样读回。请检查文件里是否有未闭合的 ``` 或 <!--。",
            )
        return text

    def _place_for(self, section: str, language: str, date: str, topic: str) -> tuple[int, list[str]]:
        """The line to insert at, and the headings that must go in too."""
        dated = [self._date_heading(section, date, topic)] if date else []
        opening = next((heading for heading in self.headings if heading.opens == section), None)
        if opening is None:
            links = (
                heading.line
                for heading in self.headings
                if heading.opens == records.LINKS and heading.level < 3
            )
            name = records.HEADINGS[section][language == "zh"]
            return self._after_text(next(links, len(self.lines))), [f"## {name}", *dated]
        later = [heading for heading in self.headings if heading.line > opening.line]
        end = next((heading.line for heading in later if heading.level <= opening.level), len(self.lines))
        inner = [heading for heading in later if heading.line < end]
        stops = [heading.line for heading in inner] + [end]
        if not date:
            return self._after_text(stops[0]), []
        for heading, stop in zip(inner, stops[1:], strict=True):
            if (heading.own_date, heading.topic, heading.section) == (date, inert(topic), section):
                return self._after_text(stop), []
        dates = [heading.own_date for heading in inner if heading.own_date]
        is_oldest_first = bool(dates) and dates[0] < dates[-1]
        return self._after_text(end if is_oldest_first else stops[0]), dated

    def _date_heading(self, section: str, date: str, topic: str) -> str:
        level = next((heading.level for heading in self.headings if heading.opens == section), 2)
        return f"{'#' * min(level + 1, 6)} {date}" + (f" ({inert(topic)})" if topic else "")

    def _after_text(self, stop: int) -> int:
        while stop and not self.lines[stop - 1].strip():
            stop -= 1
        return stop


@functools.lru_cache(maxsize=4096)  # the same few recur in every file
def _read_heading(text: str) -> tuple[str, str, str]:
    """Its date, the section that it names, and its other words."""
    date, rest = split_date(text)
    return date, "" if date else _SECTIONS.get(squeeze(_NUMBER_OR_REMARK.sub("", text)), ""), rest


def _bare_heading_level(line: str) -> int:
    """Text pasted from a web page loses its # marks, but a section's name or a date still stands alone."""
    if len(line) > _SHORT_LINE or line[:1].isspace():
        return 0
    if DATE.fullmatch(line.strip().strip("*")):
        return 3 if split_date(line)[0] else 0
    return 2 if squeeze(line) in _SECTIONS and not line.rstrip().endswith((".", "。")) else 0
