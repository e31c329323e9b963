"""A markdown file of notes: entries under sections and dates. Domains, projects and pages share the form."""

from __future__ import annotations

import functools
import re
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import groupby, takewhile
from textwrap import indent
from typing import NamedTuple

from hermes_grid import model
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import (
    FROM_USER_FILE,
    clean_topic,
    ending_in,
    ends_retired_entry,
    read_marks,
    with_marks,
)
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
_ORDER = (model.OPEN, model.RULES, model.LESSONS, model.OTHER, model.HISTORY, model.TIMELINE, model.DEMOTED)
_RANKS = {section: rank for rank, section in enumerate((*_ORDER, model.LINKS, model.SUPERSEDED))}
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
                self.entries.append(_with_marks_read(entry) if "<!--" in block.text else entry)
        self.strays = self._revive_strays() if self.retires_by_mark else []

    def _innermost_headings(self) -> Iterator[tuple[Heading, int]]:
        """Those with no subheading, each with the line at which its text ends."""
        for heading, following in zip(self.headings, [*self.headings[1:], None], strict=False):
            if following is None or following.level <= heading.level:
                yield heading, following.line if following else len(self.lines)

    def bare_headings(self) -> list[Heading]:
        """A person's own, with nothing under them."""
        starts = sorted([*(entry.start for entry in self.entries), len(self.lines)])
        return [
            heading
            for heading, end in self._innermost_headings()
            if heading.names and starts[bisect(starts, heading.line)] >= end
            if heading.section == model.OTHER or not self.lines[heading.line].rstrip().endswith(")")
        ]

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
        topics = {entry.marks.filed_under for entry in entries}
        gone = {number for start, end in spans for number in range(start, end)}
        for heading, end in self._innermost_headings():
            filled = {number for number in range(heading.line + 1, end) if self.lines[number].strip()}
            is_ours = self._is_ours(heading) or (heading.names and set(heading.group.headings[:1]) <= topics)
            if is_ours and filled and filled <= gone:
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

    def without_empty_sections(self) -> str:
        """Less a History or a Demoted that has nothing in it."""
        spans = []
        for heading, end in self._innermost_headings():
            is_empty = not "".join(self.lines[heading.line + 1 : end]).strip()
            if is_empty and heading.opens in (model.HISTORY, model.DEMOTED):
                spans.append((heading.line, heading.line + 1))
        return cut_lines(self.text, spans)

    def with_added(self, entries: list[Entry], language: str) -> str:
        """The text with these entries, all of one section. Each stands under its topic, or else its date."""
        by_topic: dict[str, list[Entry]] = {}
        for entry in map(_as_placed, entries):
            by_topic.setdefault(_heading_above(entry).casefold(), []).append(entry)
        text = self.text
        for own in by_topic.values():
            text = (self if text is self.text else Notes(text))._with_added(own, language)
        return text

    def _with_added(self, entries: list[Entry], language: str) -> str:
        section, topic = entries[0].section, _heading_above(entries[0])
        place = model.OTHER if topic else model.section_on_page(section)
        notes = self.with_section(place, topic or model.heading_of(place, language))
        if section == model.SUPERSEDED:
            notes, entries = notes.by_mark(language), [entry.marked("superseded") for entry in entries]
        opening = notes.opening(place, topic)
        if opening is None:
            raise _unreadable_addition()
        groups: dict[_Group, list[str]] = {}
        entries = [entry.with_marks(filed_under=opening.names[0]) for entry in entries] if topic else entries
        for entry in entries:
            group, line = _as_line(entry, place)
            groups.setdefault(group, []).append(line)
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
        """The text with entries given another text or other marks, where they stand or under a new topic."""
        moving = {old: new for old, new in changes.items() if _has_new_topic(old, new)}
        text = self._rewritten_in_place({old: new for old, new in changes.items() if old not in moving})
        if not moving:
            return text
        notes = Notes(text)
        leaving = [now for old, now in zip(self.entries, notes.entries, strict=True) if old in moving]
        text = notes.without(leaving)
        for section in (model.HISTORY, model.DEMOTED):
            own = [
                old._replace(text=n.text, marks=n.marks) for old, n in moving.items() if old.section == section
            ]
            text = Notes(text).with_added(own, "")  # a topic needs no heading of ours
        return Notes(text).without_empty_sections()

    def _rewritten_in_place(self, changes: dict[Entry, Entry]) -> str:
        lines = list(self.lines)
        changes = {old: _in_the_place_of(old, new) for old, new in changes.items()}
        for old in sorted(changes, key=lambda entry: entry.start, reverse=True):
            new, typed = changes[old], self.lines[old.start : old.end]
            text = with_marks(new.text, _in_comment(new), *_said_in(typed))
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

    def opening(self, section: str, topic: str = "") -> Heading | None:
        """One that stands under a heading of the user's would give that heading to whatever we add."""
        if section != model.OTHER:
            return next((h for h in self.headings if h.opens == section and h.group == _Group()), None)
        alone = (h for h in self.headings if h.section == section and h.group == _Group("", tuple(h.names[:1])))
        return next(
            (heading for heading in alone if "".join(heading.names).casefold() == topic.casefold()), None
        )

    def _is_ours(self, heading: Heading) -> bool:
        is_bracketed = self.lines[heading.line].rstrip().endswith(")")
        if heading.section in _OUR_SECTIONS:
            return bool(heading.own_date) or (is_bracketed and not heading.opens)
        return bool(heading.own_date) and not heading.names

    def with_section(self, section: str, name: str) -> Notes:
        """A new one goes before the first of ours that belongs after it. Nothing else moves."""
        if self.opening(section, name):
            return self
        outer = [h for h in self.headings if h.level < 3 and (h.group == _Group() or h.section == model.OTHER)]
        later = (h.line for h in outer if _RANKS[h.section] > _RANKS[section] and len(h.group.headings) < 2)
        at = self._after_text(next(later, len(self.lines)))
        level = 1 if any(h.level == 1 and h.line < at and h.group != _Group() for h in self.headings) else 2
        heading = f"{'#' * level} {name}"
        return Notes(self._with_lines({at: ["", heading] if at else [heading]}))

    def _placed_groups(self, opening: Heading, groups: dict[_Group, list[str]]) -> dict[int, list[str]]:
        """The lines to add, by the line before which they go."""
        later = [heading for heading in self.headings if heading.line > opening.line]
        end = next((heading.line for heading in later if heading.level <= opening.level), len(self.lines))
        inner = [heading for heading in later if heading.line < end]
        stops = [heading.line for heading in inner] + [end]
        existing, above = {_Group(): stops[0]}, len(opening.group.headings)
        for heading, stop in zip(inner, stops[1:], strict=True):
            if heading.section == opening.section:
                existing.setdefault(heading.group._replace(headings=heading.group.headings[above:]), stop)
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


def is_topic(name: str) -> bool:
    """Whether a heading of these words would be read as no more than that."""
    return _read_heading(name) == ("", "", name) and _names_in(name) == [name] != [model.FROM_USER]


def _with_marks_read(entry: Entry) -> Entry:
    is_under_heading = entry.section == model.OTHER and entry.headings
    entry = read_marks(entry)
    if entry.marks.is_superseded and not entry.marks.is_placed:
        return entry
    if not (is_under_heading and entry.marks.is_placed):
        return entry.with_marks(filed_under="") if entry.marks.filed_under else entry
    topic, own = entry.headings[0], entry.headings[1:]
    return entry.in_our_section()._replace(headings=own).with_marks(filed_under=topic)


def _heading_above(entry: Entry) -> str:
    """A retired note has its topic in its comment instead, so that it can be brought back to it."""
    return "" if entry.section == model.SUPERSEDED else entry.marks.filed_under


def _in_comment(entry: Entry) -> model.Marks:
    return entry.marks._replace(filed_under="") if _heading_above(entry) else entry.marks


def _as_placed(entry: Entry) -> Entry:
    if not _heading_above(entry):  # a heading may have signs that a comment cannot hold
        topic = entry.marks.filed_under
        return entry if clean_topic(topic) == topic else entry.with_marks(filed_under="")
    if entry.may_have_topic and is_topic(entry.marks.filed_under):
        return entry.with_marks(is_placed=True)
    return entry.with_marks(filed_under="")


def _has_new_topic(old: Entry, new: Entry) -> bool:
    topic = new.marks.filed_under
    return old.may_have_topic and is_topic(topic) and topic.casefold() != old.marks.filed_under.casefold()


def _in_the_place_of(old: Entry, new: Entry) -> Entry:
    """The mark decides how the heading above it is read."""
    is_fixed = old.marks.filed_under or old.section == model.OTHER
    is_placed = old.marks.is_placed if is_fixed else new.marks.is_placed
    return new.with_marks(filed_under=old.marks.filed_under, is_placed=is_placed)


def _said_in(lines: list[str]) -> tuple[str, list[str]]:
    """The date and the origin that an entry's own comment gives it."""
    own = ending_in(lines)
    return own.date, _origin(own, is_user_file_said=False)


def _origin(entry: Entry, *, is_user_file_said: bool) -> list[str]:
    is_users = entry.is_from_user_file and not is_user_file_said
    return [model.DEMOTED] * (entry.section == model.DEMOTED) + [FROM_USER_FILE] * is_users


def _as_line(entry: Entry, place: str) -> tuple[_Group, str]:
    """What its subheading is to say, and its bullet, which says the rest."""
    is_dated = not (place in _UNDATED_SECTIONS or _heading_above(entry))
    is_user_file_said = place == model.SUPERSEDED and entry.is_from_user_file
    group = _Group(entry.date if is_dated else "", tuple(map(inert, entry.headings)), is_user_file_said)
    origin = _origin(entry, is_user_file_said=is_user_file_said)
    return group, bullet(with_marks(entry.text, _in_comment(entry), "" if is_dated else entry.date, origin))


def written_out(entries: list[Entry], language: str) -> str:
    """A new text that reads back as these entries. Those that stand under no heading come first."""
    placed = []
    for entry in map(_as_placed, entries):
        place = model.section_on_page(entry.section)
        placed.append((_heading_above(entry) or model.heading_of(place, language), *_as_line(entry, place)))
    placed.sort(key=lambda each: each[:2] != ("", _Group()))
    lines, above = [], ""
    for (section, group), run in groupby(placed, lambda each: each[:2]):
        if section and (section != above or group == _Group()):
            lines += ["", f"## {section}"]
        if group != _Group():
            lines += ["", _heading_line(3 if section else 2, group)]
        lines += [line for _, _, line in run]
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
