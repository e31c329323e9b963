"""Dates in headings and in questions."""

from __future__ import annotations

import datetime
import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
DATE = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})(?!\d)日?")
_MENTIONS = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})(?:[-/](?P<day>\d{1,2}))?",
    r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d{1,2}) ?月(?: ?(?P<day>\d{1,2}) ?[日号])?",
    rf"\b(?P<day>\d{{1,2}})(?:st|nd|rd|th)? (?:of )?{_MONTH}\b(?:,? (?P<year>\d{{4}}))?",
    rf"\b(?!may (?!\d)){_MONTH}\b(?: (?P<day>\d{{1,2}})(?:st|nd|rd|th)?\b)?(?:,? (?P<year>\d{{4}}))?",
)


def split_date(text: str) -> tuple[str, str]:
    """The first real date in the text, in ISO form, and the text without it."""
    found = DATE.search(text)
    if not found:
        return "", text
    try:
        date = datetime.date(int(found[1]), int(found[2]), int(found[3]))
    except ValueError:
        return "", text
    return date.isoformat(), text[: found.start()] + text[found.end() :]


def date_mentioned(text: str) -> tuple[int, int, int] | None:
    """Year, month and day of a date in a question, with 0 for a part that is not given."""
    for pattern in _MENTIONS:
        if found := re.search(pattern, text, re.IGNORECASE):
            parts = found.groupdict()
            month = int(parts["month"]) if "month" in parts else _MONTHS.index(parts["name"].casefold()[:3]) + 1
            return int(parts["year"] or 0), month, int(parts["day"] or 0)
    return None
