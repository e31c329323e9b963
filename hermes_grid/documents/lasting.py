"""The notes that no guess and no plan may weaken."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.text.signs.rules import urgency_of
from hermes_grid.text.signs.urgency import RULE, SAFETY


def is_rule_or_limit(entry: Entry) -> bool:
    """Stated, or only worded so."""
    is_stated = entry.marks.is_rule or entry.section == records.RULES
    return is_stated or urgency_of(entry.in_full) in (SAFETY, RULE)
