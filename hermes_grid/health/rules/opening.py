"""Rules on what a conversation starts with."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.documents.lasting import is_rule_or_limit
from hermes_grid.health import example
from hermes_grid.health.finding import WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.recall.wording.standing import Standing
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
    standing = Standing(survey.view, Sent(""))
    guessed = [note for note in standing.guesses.left_out if is_rule_or_limit(note.entry)]
    for left_out, english, chinese in (
        (standing.limits.left_out + standing.earlier.left_out, "safety limits", "安全禁忌"),
        (standing.rules.left_out, "standing rules", "长期规则"),
        (guessed, "notes that are only worded like rules or limits", "措辞像规则或禁忌的笔记"),
    ):
        if left_out:
            yield Problem(
                left_out[0].path,
                left_out[0].entry.line,
                f"The opening's room for {english} is used up. "
                f"Left out: at least {count(len(left_out), 'note')}, this one first. "
                "They load only when a message shares their words. Retire old ones with "
                "`hermes-grid forget`, or say which are plain facts with `hermes-grid mark fact`.",
                f"对话开头留给{chinese}的篇幅已用完，从这一条起至少有 {len(left_out)} 条放不下，"
                "只在消息提到相关的词时才会加载。过时的请用 `hermes-grid forget` 撤下，"
                "其实只是普通事实的，请用 `hermes-grid mark fact` 说明。",
            )
