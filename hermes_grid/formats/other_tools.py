"""What the markdown of OpenClaw and Codex means to them. Each line keeps its number."""

from __future__ import annotations

import re
from textwrap import dedent

from hermes_grid import model
from hermes_grid.formats.marks import clean_cues
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.text.plain import DREAM

DRAFTS = Message("drafts that their tool had not accepted")
BOOKKEEPING = Message("another tool's bookkeeping")

LeftOut = tuple[Message, int]  # why, and the line, counted from 1

_OBSERVED = re.compile(
    r"^<!-- observed: (?P<day>\d{4}-\d\d-\d\d) \| status: (?P<status>\w+) -->(?P<gap>\s*\n)[-*] "
    r"(?P<text>.*(?:\n[ \t]+\S.*)*)",
    re.MULTILINE,
)
_TRIGGERS = re.compile(r" ?<!-- trigger: ([^<>\n]*) -->")
_SCORES = re.compile(r" ?(?:\[score=[\d.]+ [^\]\n]*source=[^\]\n]*\]|<!-- importance: \d+ -->)")

_TASK_GROUP = re.compile(r"^# Task Group: .*\n(?:(?!#|applies_to:).*\n)*(applies_to:.*)", re.MULTILINE)
_TASK = re.compile(r"^## Task \d+\b.*(?:\n(?!##? ).*)*", re.MULTILINE)
_TASK_TAGS = re.compile(r"(?: ?\[Task \d+\])+$", re.MULTILINE)
_SUMMARYS_INDEX = re.compile(r"\Av\d+$|^## What's in Memory$(?:\n(?!##? ).*)*", re.MULTILINE)


class AsMeant:
    def __init__(self, name: str, text: str) -> None:
        self.text = text
        self._counted = "", 0, 0  # a text, an offset in it, and the lines before that
        self.left_out: list[LeftOut] = []
        self.retired: list[Entry] = []
        self._leave_out(re.compile(DREAM), DRAFTS)
        self.text = _SCORES.sub("", _OBSERVED.sub(self._observed, self.text))
        if _TASK_GROUP.search(self.text):
            self.text = _TASK_TAGS.sub("", _TASK_GROUP.sub(_with_scope_in_heading, self.text))
            self._leave_out(_TASK, BOOKKEEPING)
        if name.endswith("memory_summary.md"):
            self._leave_out(_SUMMARYS_INDEX, BOOKKEEPING)

    def _leave_out(self, pattern: re.Pattern[str], why: Message) -> None:
        self.left_out += [(why, self._line_of(found) + 1) for found in pattern.finditer(self.text)]
        self.text = pattern.sub(lambda found: "\n" * found[0].count("\n"), self.text)

    def _line_of(self, found: re.Match[str]) -> int:
        text, offset, lines = self._counted
        offset, lines = (offset, lines) if text is found.string and offset <= found.start() else (0, 0)
        self._counted = found.string, found.start(), lines + found.string.count("\n", offset, found.start())
        return self._counted[2]

    def _observed(self, found: re.Match[str]) -> str:
        """OpenClaw keeps a superseded entry of USER.md where it stood."""
        if found["status"] == "active":
            return f"{found['gap']}- [{found['day']}] {found['text']}"
        start = self._line_of(found) + found["gap"].count("\n")
        self.retired.append(
            Entry(dedent(f"  {found['text']}"), model.HISTORY, found["day"], start=start).retired()
        )
        return "\n" * found[0].count("\n")


def with_triggers_as_cues(entry: Entry) -> Entry:
    if not (triggers := _TRIGGERS.findall(entry.text)):
        return entry
    cues = clean_cues([*entry.marks.cues, *triggers])
    return entry._replace(text=_TRIGGERS.sub("", entry.text).strip()).with_marks(cues=cues)


def _with_scope_in_heading(group: re.Match[str]) -> str:
    """Codex's `applies_to` limits every note of its group."""
    heading, *between, scope = group[0].split("\n")
    return "\n".join([f"{heading} ({scope.strip()})", *between, ""])
