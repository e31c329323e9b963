"""The one type of finding. Front ends import this, so it must import no rule."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Final, Literal

from hermes_grid.messages import Voice

Severity = Literal["error", "warning", "advice"]
ERROR: Final = "error"
WARNING: Final = "warning"
ADVICE: Final = "advice"
_MOST_OF_A_KIND = 5
_EXAMPLES = 3


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    path: str
    line: int
    message: str
    source: str = ""  # of advice that rests on a guess: the import, folder or file that it is about

    @property
    def is_worth_telling(self) -> bool:
        """A fault, or a guess about the owner's own notes."""
        is_own = self.source.endswith(".md") and self.path.replace("\\", "/").endswith(f"/{self.source}")
        return self.severity != ADVICE or is_own


def in_brief(findings: list[Finding], voice: Voice) -> tuple[list[Finding], list[str]]:
    """The faults to show, and a line for each rule that has too many."""
    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        if finding.severity != ADVICE:
            by_rule.setdefault(finding.rule, []).append(finding)
    rest = {name: own[_EXAMPLES:] for name, own in by_rule.items() if len(own) > _MOST_OF_A_KIND}
    hidden = {finding for own in rest.values() for finding in own}
    summaries = [
        voice.say(
            "[{name}] {number:,} more like these. `hermes-grid check --all` lists them.",
            name=name,
            number=len(own),
        )
        for name, own in rest.items()
    ]
    return [finding for finding in findings if finding.severity != ADVICE and finding not in hidden], summaries


def guesses_in_brief(findings: list[Finding], voice: Voice) -> list[str]:
    """A line for each source."""
    by_source: dict[str, Counter[str]] = {}
    for finding in (finding for finding in findings if finding.source):
        by_source.setdefault(finding.source, Counter())[finding.rule] += 1
    return [
        voice.say(
            "{source}: advice that may not apply ({rules}). `hermes-grid check --all` lists it.",
            source=source,
            rules=[f"{name} {number:,}" for name, number in rules.most_common()],
        )
        for source, rules in by_source.items()
    ]
