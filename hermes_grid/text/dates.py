"""Dates in headings and in questions."""

from __future__ import annotations

import datetime
import re

DATE = re.compile(r"(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2})(?!\d)日?")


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
