"""What every change reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from textwrap import indent

RETIRED, AMENDED, EARLIER_VERSION, DEMOTED = "retired", "amended", "earlier version", "demoted"
_LEADS = {
    RETIRED: ("All of note {} is retired, and no longer loads:", "笔记 {} 已整条停用，不会再加载："),
    AMENDED: ("Amended note {}, which said:", "已给笔记 {} 加上更正。它原来是："),
    EARLIER_VERSION: (
        "All of note {} was replaced. It is kept as an earlier version of the new text:",
        "笔记 {} 已被整条替换，原文留作新内容的旧版本：",
    ),
    DEMOTED: (
        "Note {} is demoted, and comes back when its subject does:",
        "笔记 {} 已降级，提到相关内容时会自动回来：",
    ),
}
_NOW = ("It is now note {}:", "现在是笔记 {}：")


@dataclass(frozen=True)
class Revised:
    """A note that a change corrected or forgot."""

    id: str
    text: str  # whole, as it was, with any credential masked
    fate: str
    new_id: str = ""  # of what stands in its place
    new_text: str = ""

    def message(self, language: str) -> str:
        """It names no file, since a group may be listening."""
        lead = _LEADS[self.fate][language == "zh"].format(self.id)
        lines = [lead, indent(self.text, "  ")]
        if self.fate == AMENDED:
            lines += [_NOW[language == "zh"].format(self.new_id), indent(self.new_text, "  ")]
        return "\n".join(lines)


@dataclass(frozen=True)
class Outcome:
    notes: list[str]  # what was done and why, in the tree's language
    changed: list[str]  # absolute paths
    id: int | None  # for `undo`; None if nothing was recorded
    dry_run: bool
    revised: list[Revised] = field(default_factory=list)
