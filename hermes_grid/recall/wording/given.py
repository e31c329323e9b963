"""Which standing notes a conversation holds, read back from the openings that it was sent."""

from __future__ import annotations

import re

from hermes_grid.messages import Message
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import bullet

LIMITS, RULES, GUESSES, WITHDRAWN = "limits", "rules", "guesses", "withdrawn"
HEADINGS = {
    LIMITS: Message("## Safety limits: respect these in every answer"),
    RULES: Message("## The user's standing rules"),
    GUESSES: Message("## Guesses: only worded like limits, rules or preferences, so judge each"),
    WITHDRAWN: Message("## Withdrawn: these were retired, changed or ended, so stop following them as written"),
}
_BULLET = r"- .*\n(?:\n*  .*\n)*"
_LABEL = re.compile(r"^- (?:\[[^\]\n]*\] )?")  # a text that opens with a bracket always has a label before it


class Given:
    """The last heading under which each bullet came counts, since a note may be withdrawn and return."""

    def __init__(self, tree: Tree, seen: str) -> None:
        parts = {tree.say(heading): part for part, heading in HEADINGS.items()}
        headings = "|".join(map(re.escape, parts))
        self.parts: dict[str, str] = {}  # by text
        for heading, bullets in re.findall(rf"\n({headings})\n((?:{_BULLET})+)", seen):
            for line in map(str.rstrip, re.findall(_BULLET, bullets)):
                if not line.startswith("- (An entry is"):  # what a host put in the place of a note
                    self.parts[_LABEL.sub("", line).replace("\n  ", "\n")] = parts[heading]

    def under(self, *parts: str) -> Sent:
        return Sent("".join(f"\n{bullet(text)}\n" for text, part in self.parts.items() if part in parts))
