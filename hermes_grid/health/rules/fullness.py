"""Rules on how much room is left in MEMORY.md and USER.md."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from hermes_grid.actions.hot.demote import demote_overflow
from hermes_grid.documents import hot
from hermes_grid.health import example
from hermes_grid.health.finding import ADVICE, ERROR, WARNING
from hermes_grid.health.fixes import RUN_FIX, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared
from hermes_grid.hermes.home import CONFIG
from hermes_grid.messages import Message
from hermes_grid.store import places
from hermes_grid.text.markup.entry_list import split_entries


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
    + example.write(CONFIG, "memory:\n  memory_char_limit: 9000\n"),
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
                    "It is nearly full, at {usage}. Run `{command[demote]}` "
                    "to move older entries into domains.",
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
                    "It is nearly full, at {usage}. Shorten it, or entries will be demoted when room is "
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
                    "Pinned entries take {share} of the room. Unpin some, or move lasting rules to SOUL.md.",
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
