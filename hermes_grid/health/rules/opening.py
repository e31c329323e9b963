"""Rules on what a conversation starts with."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.recall.wording.opening import RULES_ROOM, rules_left_out
from hermes_grid.store import places
from hermes_grid.text.plain import count


@rule(
    "too-many-rules",
    WARNING,
    "Some standing rules or safety limits do not fit in the opening.",
    fails=example.write(places.INBOX, "Never skip the checklist. ", times=80),
    passes=example.write(places.INBOX, "Never skip the checklist. ", times=8),
)
def too_many_rules(survey: Survey) -> Iterator[Problem]:
    if left_out := rules_left_out(survey.view):
        number = len(left_out)
        english = (
            f"The {RULES_ROOM:,} characters for standing rules are used up. Left out: {count(number, 'rule')}, "
            "this one first. They load only when a message shares their words. "
            "Put those that matter most in SOUL.md, and retire old ones with `hermes-grid forget`."
        )
        chinese = (
            f"对话开头留给长期规则的 {RULES_ROOM:,} 字已用完，从这一条起有 {number} 条放不下，"
            "只在消息提到相关的词时才会加载。请把最要紧的写进 SOUL.md，过时的用 `hermes-grid forget` 撤下。"
        )
        yield Problem(left_out[0].path, left_out[0].entry.line, english, chinese)
