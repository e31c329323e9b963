"""Which notes must be respected when nobody asks: those stated to be, and else those that are worded so."""

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.text.signs import rules
from hermes_grid.text.signs.rules import urgency_of
from hermes_grid.text.signs.urgency import PREFERENCE, RULE, SAFETY, STATED_LIMIT, STATED_RULE, STATED_SAFETY
from hermes_grid.text.words.sameness import is_distilled


def grade_of(entry: Entry) -> int:
    """0 for a note that can wait for its subject."""
    marks = entry.marks
    if marks.is_hearsay:
        return 0
    if marks.kind == records.SAFETY:
        return STATED_SAFETY
    may_be_limit = not marks.is_harmless and urgency_of(entry.in_full, [SAFETY])
    if marks.kind == records.RULE:
        return STATED_LIMIT if may_be_limit else STATED_RULE
    if may_be_limit:
        return SAFETY
    is_answered = marks.kind or (marks.is_tidied and not marks.is_unsure) or entry.section == records.RULES
    if is_answered or marks.source or is_distilled(entry.text):
        return 0
    # What was in the profile was meant for every conversation.
    return urgency_of(entry.in_full, [RULE, PREFERENCE]) or (PREFERENCE if entry.is_from_user_file else 0)


def is_rule_or_limit(entry: Entry) -> bool:
    """No guess and no plan may weaken such a note. Wording always counts here, since it only makes us ask."""
    is_stated = entry.marks.is_standing or entry.section == records.RULES
    return is_stated or bool(urgency_of(entry.in_full, [SAFETY, RULE]))


def limits_in(entry: Entry) -> list[list[str]]:
    return rules.limits_in(entry.in_full, is_stated=entry.marks.kind == records.SAFETY)
