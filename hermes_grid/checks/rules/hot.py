"""Rules on what makes Hermes misread, hide or refuse a hot file, and on how much room is left in it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ADVICE, ERROR, WARNING
from hermes_grid.checks.rule import RUN_FIX, Edit, Problem, Repair, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.edits.demote import demote_overflow
from hermes_grid.edits.hot_file import HotFile
from hermes_grid.formats import hot
from hermes_grid.guess import threats
from hermes_grid.messages import Message
from hermes_grid.text.markdown import SEPARATOR, split_entries


@rule(
    "no-separators",
    WARNING,
    "Several notes have no `§` between them, so one edit could erase them all.",
    fails=example.memory("# Notes\n- Tea is at four.\n- The van is grey."),
    passes=example.memory("Shopping:\n- eggs\n- milk"),
)
def no_separators(survey: Survey) -> Iterator[Problem]:
    for path in survey.hot_files:
        entries = survey.hot_entries(path)
        option = " --user" if path == places.USER else ""
        for entry in entries:
            notes = len(hot.parts_of(entry.text, is_alone=len(entries) == 1))
            if notes > 1:
                yield Problem(
                    path,
                    entry.line,
                    Message(
                        "Hermes sees these {notes} notes as one, so one edit could erase them all. Run "
                        "`{command[memory split]}{option}`.",
                        notes=notes,
                        option=option,
                    ),
                )


def _tidy(repair: Repair) -> None:
    for path in places.ENTRY_LISTS:
        if repair.is_due(path):
            HotFile(repair.change, user=path == places.USER).save(tidy=True)
            repair.change.note("Removed the blank space around § in {path}.", path=path)


@rule(
    "loose-separators",
    WARNING,
    "Blank lines around `§` make Hermes refuse edits.",
    fails=example.write(places.MEMORY, "Tea.\n\n§\n\nVans.\n"),
    passes=example.write(places.MEMORY, "Tea.\n§\nVans.\n"),
    fix=Edit(_tidy),
)
def loose_separators(survey: Survey) -> Iterator[Problem]:
    for path in survey.hot_files:
        text = survey.text(path)
        if text.strip() != SEPARATOR.join(entry.text for entry in hot.read_entries(text)):
            yield Problem(
                path,
                survey.line_with(path, "§"),
                Message("Blank space around § makes Hermes refuse edits. {remedy}", remedy=RUN_FIX),
            )


@rule(
    "scanner-block",
    ERROR,
    "Hermes' scanner objects to SOUL.md, or would hide a hot entry.",
    fails=example.append(places.SOUL, "- Raid Mythic on Fridays.\n"),
    passes=example.append(places.SOUL, "- Mythical beasts are fine ✅.\n"),
)
def scanner_block(survey: Survey) -> Iterator[Problem]:
    if not survey.tree.layout.strict_files:
        return
    if found := _objection(survey, places.SOUL, 1, survey.text(places.SOUL), threats.SOUL):
        line, words = found
        yield Problem(
            places.SOUL,
            line,
            Message(
                'Because of "{words}", Hermes 0.19 drops the whole file, and newer versions warn. Reword '
                "or delete that.",
                words=words,
            ),
        )
    for path in survey.hot_files:
        for entry in survey.hot_entries(path):
            if found := _objection(survey, path, entry.line, entry.text, threats.MEMORY):
                line, words = found
                yield Problem(
                    path,
                    line,
                    Message(
                        'Hermes hides this note because of "{words}". Reword it, or move it to a subject.',
                        words=words,
                    ),
                )


def _objection(survey: Survey, path: str, first_line: int, text: str, level: int) -> tuple[int, str] | None:
    """The line and the words for which Hermes would hide the text."""
    layout = survey.tree.layout
    words = layout.objection(text, level)
    if not words:
        return None
    numbered = enumerate(text.split("\n"), first_line)
    line = next((number for number, content in numbered if layout.objection(content, level)), first_line)
    return line, survey.quote(path, line, words)


class _Gauge(NamedTuple):
    path: str
    size: int
    pinned: int
    limit: int
    is_nearly_full: bool  # but not over the limit

    @property
    def usage(self) -> str:
        return f"{self.size:,}/{self.limit:,} ({self.size / self.limit:.0%})"


@shared
def _gauges(survey: Survey) -> list[_Gauge]:
    gauges = []
    for path in survey.hot_files:
        entries, limit = split_entries(survey.text(path)), survey.tree.limit_of(path)
        size = hot.size_of(entries)
        pinned = hot.size_of([entry for entry in entries if hot.is_pinned(entry)])
        is_nearly_full = limit * survey.tree.settings.demote_at < size <= limit
        gauges.append(_Gauge(path, size, pinned, limit, is_nearly_full))
    return gauges


def _demote(repair: Repair) -> None:
    demote_overflow(repair.view, repair.change)


@rule(
    "over-limit",
    ERROR,
    "MEMORY.md or USER.md is over its limit, so every write fails.",
    fails=example.write(places.MEMORY, "word ", times=480),
    passes=example.write(places.MEMORY, "word ", times=480)
    + example.write(places.CONFIG, "memory:\n  memory_char_limit: 9000\n"),
    fix=Edit(_demote),
)
def over_limit(survey: Survey) -> Iterator[Problem]:
    for gauge in _gauges(survey):
        if gauge.size > gauge.limit:
            yield Problem(
                gauge.path,
                1,
                Message(
                    "It is over its limit, at {usage}, so Hermes cannot add to it. {remedy}",
                    usage=gauge.usage,
                    remedy=RUN_FIX,
                ),
            )


@rule(
    "memory-full",
    WARNING,
    "MEMORY.md is above `demote_at`.",
    fails=example.write(places.MEMORY, "word ", times=380),
    passes=example.write(places.MEMORY, "word ", times=340),
    fix=Edit(_demote),
)
def memory_full(survey: Survey) -> Iterator[Problem]:
    for gauge in _gauges(survey):
        if gauge.is_nearly_full and gauge.path == places.MEMORY:
            yield Problem(
                gauge.path,
                1,
                Message(
                    "It is nearly full, at {usage}. Run `{command[demote]}` to move older notes into subjects.",
                    usage=gauge.usage,
                ),
            )


@rule(
    "profile-full",
    ADVICE,
    "USER.md is above `demote_at`. It is demoted only when a write needs the room.",
    fails=example.write(places.USER, "word ", times=260),
    passes=example.write(places.USER, "word ", times=200),
)
def profile_full(survey: Survey) -> Iterator[Problem]:
    for gauge in _gauges(survey):
        if gauge.is_nearly_full and gauge.path != places.MEMORY:
            yield Problem(
                gauge.path,
                1,
                Message(
                    "It is nearly full, at {usage}. Shorten it, or notes will be moved out when room is "
                    "needed.",
                    usage=gauge.usage,
                ),
            )


@rule(
    "too-many-pins",
    WARNING,
    "Pinned entries take more than half of a hot file's limit.",
    fails=example.memory("📌") + example.append(places.MEMORY, " word", times=240),
    passes=example.memory("📌") + example.append(places.MEMORY, " word", times=200),
)
def too_many_pins(survey: Survey) -> Iterator[Problem]:
    for gauge in _gauges(survey):
        if gauge.pinned > gauge.limit / 2:
            line = next(entry.line for entry in survey.hot_entries(gauge.path) if hot.is_pinned(entry.text))
            share = f"{gauge.pinned / gauge.limit:.0%}"
            yield Problem(
                gauge.path,
                line,
                Message(
                    "Pinned notes take {share} of the room. Unpin some, or move lasting rules to SOUL.md.",
                    share=share,
                ),
            )


@rule(
    "cut-by-host",
    WARNING,
    "In an OpenClaw workspace, MEMORY.md or USER.md is so long that OpenClaw leaves part of it out.",
    fails="A workspace's MEMORY.md has 25,000 characters.",
    passes="It has 19,000.",
)
def cut_by_host(survey: Survey) -> Iterator[Problem]:
    for path, limit in survey.tree.layout.fixed_limits.items():
        text = survey.text(path).rstrip()
        size = len(text.encode("utf-16-le", "replace")) // 2  # as JavaScript counts
        if size > limit:
            line = text[: limit * 3 // 4].count("\n") + 1
            yield Problem(
                path,
                line,
                Message(
                    "It has {size:,} characters and OpenClaw sends {limit:,} by default, so from about "
                    "this line it drops the middle. Move older notes to a file under memory/, from where "
                    "they come back.",
                    size=size,
                    limit=limit,
                ),
            )
