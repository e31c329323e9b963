"""A markdown file of notes: entries under sections and dates. Domains, projects and pages share the form."""

from __future__ import annotations

import functools
import re
from bisect import bisect
from collections.abc import Callable
from itertools import groupby, takewhile
from textwrap import indent
from typing import NamedTuple

from hermes_grid import model
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import ends_retired_entry, read_marks, with_marks, written_in
from hermes_grid.messages import Message, Voice
from hermes_grid.model import Entry
from hermes_grid.text import markdown
from hermes_grid.text.dates import DATE, split_date
from hermes_grid.text.diff import cut_lines
from hermes_grid.text.fold import squeeze
from hermes_grid.text.front_matter import body_line
from hermes_grid.text.plain import bullet, inert

_SECTIONS = {squeeze(name): section for section, names in model.HEADINGS.items() for name in names}
_SECTIONS |= {"rules": model.RULES, "lessonslearned": model.LESSONS, "经验教训": model.LESSONS}
_SECTIONS |= {"timeline": model.TIMELINE, "progresstimeline": model.TIMELINE, "进展": model.TIMELINE}
_NUMBER_OR_REMARK = re.compile(r"^(?:\d{1,2}|[一二三四五六七八九十])[.、)]\s*|[(（][^()（）]{0,40}[)）]\s*$")
_OUR_SECTIONS = (model.DEMOTED, model.SUPERSEDED)  # words beside a date there are our own note
_UNDATED_SECTIONS = (model.RULES, model.OPEN)  # read as one list, so no date heading divides them
_NO_MARKS = model.Marks()
_BY_MARK = "<!-- grid: by mark"
_BY_MARK_LINE = Message(
    "{opening}. A line below that is not marked superseded still loads. -->", opening=_BY_MARK
)
_SIGNPOST = re.compile(r"\[\[|\.md\b|→|->")
_MAY_SWALLOW = re.compile(r"\n(?:```|~~~|%%|\|{7}|<!--(?! grid: by mark))")
_MANY = 1000
_SHORT_LINE = 32
_LONGEST_HEADING = 1000


class _Group(NamedTuple):
    """What a heading says about the entries below it."""

    date: str = ""
    headings: tuple[str, ...] = ()
    is_from_user_file: bool = False


class Heading:
    def __init__(self, block: markdown.Block, parent: Heading | None) -> None:
        self.line, self.level = block.start, block.level
        self.own_date, self.opens, rest = _read_heading(block.text[:_LONGEST_HEADING])
        # Whatever is filed under Superseded stays superseded, whatever it is called.
        if parent and parent.section == model.SUPERSEDED:
            self.opens = ""
        self.section: str = self.opens or (parent.section if parent else model.OTHER)
        self.names = [] if self.opens else _names_in(rest)
        outer = parent.group if parent else _Group()
        self.group: _Group = _Group(
            self.own_date or outer.date,
            (*outer.headings, *(name for name in self.names if name != model.FROM_USER)),
            outer.is_from_user_file or model.FROM_USER in self.names,
        )


class Notes:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.title = ""
        self.entries: list[Entry] = []
        self.headings: list[Heading] = []
        self._labels: list[markdown.Block] = []
        self.retires_by_mark = False  # else all that stands under Superseded is retired
        above: list[Heading] = []
        section, (date, names, is_users) = model.OTHER, _Group()
        for block in markdown.read_blocks(self.lines, body_line(text), bare_heading_level, ends_retired_entry):
            if block.kind == markdown.HEADING:
                if block.level == 1 and not (self.title or self.headings or _is_structure(block.text)):
                    self.title = block.text
                    continue
                while above and above[-1].level >= block.level:
                    above.pop()
                above.append(Heading(block, above[-1] if above else None))
                self.headings.append(above[-1])
                section, (date, names, is_users) = above[-1].section, above[-1].group
            elif block.kind == markdown.RULE:
                self.retires_by_mark |= " ".join(self.lines[block.start].split()).startswith(_BY_MARK)
            elif block.kind in (markdown.LABEL, markdown.COLUMNS):
                self._labels.append(block)
            elif block.text:
                # The links end a file, so that is where an appended note lands.
                is_stray = section == model.LINKS and not _SIGNPOST.search(block.text)
                own, headings = model.OTHER if is_stray else section, names + block.labels
                entry = Entry(block.text, own, date, headings, _NO_MARKS, is_users, block.start, block.end)
                self.entries.append(read_marks(entry) if "<!--" in block.text else entry)
        self.strays = self._revive_strays() if self.retires_by_mark else []

    def _revive_strays(self) -> list[Entry]:
        """Lines that a hand or a merge put under Superseded. The heading above them is a retired entry's."""
        starts = [heading.line for heading in self.headings]
        taken = {bisect(starts, entry.start) for entry in self.entries if entry.marks.is_superseded}
        strays = []
        for number, entry in enumerate(self.entries):
            if entry.section == model.SUPERSEDED and not entry.marks.is_superseded:
                if (above := bisect(starts, entry.start)) in taken:
                    labels = entry.headings[len(self.headings[above - 1].group.headings) :]
                    entry = entry._replace(date="", headings=labels, is_from_user_file=False)
                self.entries[number] = entry.under(model.OTHER)
                strays.append(self.entries[number])
        return strays

    def by_mark(self, language: str) -> Notes:
        """The file with a mark on each entry under Superseded, and the comment which says that marks decide."""
        opening = next((heading for heading in self.headings if heading.opens == model.SUPERSEDED), None)
        if self.retires_by_mark or opening is None:
            return self
        unmarked = (e for e in self.entries if e.section == model.SUPERSEDED and not e.marks.is_superseded)
        notes = Notes(self.with_rewritten({entry: entry.marked("superseded") for entry in unmarked}))
        at = next(heading.line for heading in notes.headings if heading.opens == model.SUPERSEDED) + 1
        return Notes("\n".join([*notes.lines[:at], Voice(language).say(_BY_MARK_LINE), *notes.lines[at:]]))

    def without(self, entries: list[Entry]) -> str:
        """The text less these entries, and less any heading of ours that they leave empty."""
        spans = [(entry.start, entry.end) for entry in entries]
        gone = {number for start, end in spans for number in range(start, end)}
        for heading, following in zip(self.headings, [*self.headings[1:], None], strict=False):
            end = following.line if following else len(self.lines)
            filled = {number for number in range(heading.line + 1, end) if self.lines[number].strip()}
            has_children = following is not None and following.level > heading.level
            if self._is_ours(heading) and filled and filled <= gone and not has_children:
                spans.append((heading.line, heading.line + 1))
        for label in self._labels:  # one that heads nothing would read as a note
            listed = self._listed_under(label)
            if label.kind == markdown.LABEL and listed and all(entry.start in gone for entry in listed):
                spans.append((label.start, label.end))
        return cut_lines(self.text, spans)

    def without_empty_headings(self, is_meant: Callable[[str], bool]) -> str:
        """The text less each such heading of the user's that has only subheadings below it, or nothing."""
        spans: list[tuple[int, int]] = []
        for number, heading in enumerate(self.headings):
            later = (other.line for other in self.headings[number + 1 :] if other.level <= heading.level)
            if heading.names and is_meant(self.lines[heading.line]):
                below = range(heading.line, next(later, len(self.lines)))
                inner = [other.line for other in self.headings if other.line in below]
                if all(line in inner or not self.lines[line].strip() for line in below):
                    spans += [(line, line + 1) for line in inner]
        return cut_lines(self.text, sorted(set(spans)))

    def with_added(self, entries: list[Entry], language: str) -> str:
        """The text with these entries, all of one section, each below a heading with its date and topic."""
        section = entries[0].section
        notes = self._with_section(section, language)
        if section == model.SUPERSEDED:
            notes, entries = notes.by_mark(language), [entry.marked("superseded") for entry in entries]
        opening = notes._opening(section)
        if opening is None:
            raise _unreadable_addition()
        groups: dict[_Group, list[str]] = {}
        for entry in entries:
            is_dated = section not in _UNDATED_SECTIONS
            names = tuple(map(inert, entry.headings))
            group = _Group(entry.date if is_dated else "", names, entry.is_from_user_file)
            written = "" if is_dated else entry.date
            groups.setdefault(group, []).append(bullet(with_marks(entry.text, entry.marks, written)))
        additions = notes._placed_groups(opening, groups)
        text = sample = notes._with_lines(additions)
        if len(notes.entries) > _MANY and not _MAY_SWALLOW.search(
            f"\n{text}"
        ):  # so no need to read it all again
            sample = "\n".join(
                [notes.lines[opening.line], *(line for each in additions.values() for line in each)]
            )
        read_back = {(entry.text, entry.marks) for entry in Notes(sample).entries if entry.section == section}
        if not read_back.issuperset((entry.text, entry.marks) for entry in entries):
            raise _unreadable_addition()
        return text

    def with_rewritten(self, changes: dict[Entry, Entry]) -> str:
        """The text with entries of this file given another text or other marks, where they stand."""
        lines = list(self.lines)
        for old in sorted(changes, key=lambda entry: entry.start, reverse=True):
            new = changes[old]
            text = with_marks(new.text, new.marks, written_in(self.lines[old.start : old.end]))
            marker = markdown.item_marker(self.lines[old.start])
            stays_a_row = old.text.startswith("|") and text.startswith("|") and "\n" not in text
            if marker:
                text = marker + indent(text, " " * len(marker))[len(marker) :]
            elif (new.text != old.text and not stays_a_row) or text.startswith(("```", "~~~")):
                text = bullet(text)  # what is left of a paragraph might read as something else
            lines[old.start : old.end] = text.split("\n")
        edited = Notes("\n".join(lines))
        wanted = [changes.get(entry, entry) for entry in self.entries]
        if [(e.text, e.marks) for e in edited.entries] != [(e.text, e.marks) for e in wanted]:
            raise _unreadable_addition()
        return edited.text

    def _listed_under(self, label: markdown.Block) -> list[Entry]:
        first = bisect(self.entries, label.start, key=lambda entry: entry.start)
        below = (self.entries[number] for number in range(first, len(self.entries)))
        stop = next((other.start for other in self._labels if other.start > label.start), len(self.lines))
        return list(takewhile(lambda entry: entry.start < stop and label.text in entry.headings, below))

    def _opening(self, section: str) -> Heading | None:
        """One that stands under a heading of the user's would give that heading to whatever we add."""
        return next((h for h in self.headings if h.opens == section and h.group == _Group()), None)

    def _is_ours(self, heading: Heading) -> bool:
        is_bracketed = self.lines[heading.line].rstrip().endswith(")")
        if heading.section in _OUR_SECTIONS:
            return bool(heading.own_date) or (is_bracketed and not heading.opens)
        return bool(heading.own_date) and not heading.names

    def _with_section(self, section: str, language: str) -> Notes:
        """A new section goes last, but before the links."""
        if self._opening(section):
            return self
        links = (h.line for h in self.headings if h.opens == model.LINKS and h.level < 3)
        at = self._after_text(next(links, len(self.lines)))
        level = 1 if any(h.level == 1 and h.line < at and h.group != _Group() for h in self.headings) else 2
        heading = f"{'#' * level} {model.heading_of(section, language)}"
        return Notes(self._with_lines({at: ["", heading] if at else [heading]}))

    def _placed_groups(self, opening: Heading, groups: dict[_Group, list[str]]) -> dict[int, list[str]]:
        """The lines to add, by the line before which they go."""
        later = [heading for heading in self.headings if heading.line > opening.line]
        end = next((heading.line for heading in later if heading.level <= opening.level), len(self.lines))
        inner = [heading for heading in later if heading.line < end]
        stops = [heading.line for heading in inner] + [end]
        existing = {_Group(): stops[0]}
        for heading, stop in zip(inner, stops[1:], strict=True):
            if heading.section == opening.section:
                existing.setdefault(heading.group, stop)
        additions: dict[int, list[str]] = {}
        labelled_ends = {entry.end for label in self._labels for entry in self._listed_under(label)}
        for group in filter(existing.__contains__, groups):
            at = self._after_text(existing[group])
            additions.setdefault(at, [""] if at in labelled_ends else []).extend(groups[group])
        # New headings keep to the order of the dates that are there: newest first, unless they show otherwise.
        dated = [heading for heading in inner if heading.own_date and heading.level == inner[0].level]
        is_oldest_first = bool(dated) and dated[0].own_date < dated[-1].own_date
        for group in sorted(groups.keys() - existing.keys(), reverse=not is_oldest_first):
            if is_oldest_first:
                stop = next((heading.line for heading in dated if heading.own_date > group.date), end)
            elif dated and group.date < dated[0].own_date:
                stop = next((heading.line for heading in dated if heading.own_date <= group.date), end)
            else:
                stop = stops[0]
            at = self._after_text(stop)
            lines = additions.setdefault(at, [])
            if lines or at != opening.line + 1:
                lines.append("")
            lines += [_heading_line(opening.level + 1, group), *groups[group]]
        return additions

    def _with_lines(self, additions: dict[int, list[str]]) -> str:
        lines = list(self.lines)
        for at in sorted(additions, reverse=True):
            is_blank_next = at < len(self.lines) and not self.lines[at].strip()
            lines[at:at] = additions[at] if is_blank_next else [*additions[at], ""]
        return "\n".join(lines)

    def _after_text(self, stop: int) -> int:
        while stop and not self.lines[stop - 1].strip():
            stop -= 1
        return stop


def written_out(entries: list[Entry], language: str) -> str:
    """A new text that reads back as these entries. Those that stand under no heading come first."""

    def place_of(entry: Entry) -> tuple[str, _Group]:
        date = "" if entry.section in _UNDATED_SECTIONS else entry.date
        group = _Group(date, tuple(map(inert, entry.headings)), entry.is_from_user_file)
        return model.heading_of(entry.section, language), group

    lines, above = [], ""
    ordered = sorted(entries, key=lambda entry: place_of(entry) != ("", _Group()))
    for (section, group), run in groupby(ordered, place_of):
        if section and (section != above or group == _Group()):
            lines += ["", f"## {section}"]
        if group != _Group():
            lines += ["", _heading_line(3 if section else 2, group)]
        lines += [
            bullet(with_marks(entry.text, entry.marks, "" if group.date else entry.date)) for entry in run
        ]
        above = section
    return "\n".join([*lines, ""])


def _heading_line(level: int, group: _Group) -> str:
    names = [model.FROM_USER, *group.headings] if group.is_from_user_file else group.headings
    topic = f"({model.HEADING_SEPARATOR.join(names)})" if names else ""
    return " ".join(filter(None, ["#" * min(level, 6), group.date, topic]))


def _names_in(heading: str) -> list[str]:
    """In brackets, it lists the headings that its entries stood under before they were moved."""
    words = heading.strip(" \t*[]·:：-—")
    if words.startswith(("(", "（")) and words.endswith((")", "）")):
        return list(filter(None, words[1:-1].split(model.HEADING_SEPARATOR)))
    return [words] if words else []


def _unreadable_addition() -> GridError:
    return GridError(
        "a new entry would not read back as written. Look for an unclosed ``` or <!-- in this file."
    )


@functools.lru_cache(maxsize=4096)  # the same few recur in every file
def _read_heading(text: str) -> tuple[str, str, str]:
    """Its date, the section that it names, and its other words."""
    date, rest = split_date(text)
    if not date and text.startswith("(") and text.endswith(")"):  # earlier headings, whatever they are called
        return "", "", text
    return date, "" if date else section_named(text), rest


def section_named(heading: str) -> str:
    return _SECTIONS.get(squeeze(_NUMBER_OR_REMARK.sub("", heading)), "")


def _is_structure(heading: str) -> bool:
    return squeeze(heading) in _SECTIONS or bool(bare_heading_level(heading))


def bare_heading_level(line: str) -> int:
    """Text pasted from a web page loses its # marks, but a section's name or a date still stands alone."""
    if len(line) > _SHORT_LINE or line[:1].isspace():
        return 0
    if DATE.fullmatch(line.strip().strip("*")):
        return 3 if split_date(line)[0] else 0
    is_section = squeeze(line) in _SECTIONS and squeeze(line) != "open"  # more often that heads opening hours
    return 2 if is_section and not line.rstrip().endswith((".", "。")) else 0
