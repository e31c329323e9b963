"""The day to which a note looks forward, where its wording leaves little doubt."""

from __future__ import annotations

import datetime
import re

from hermes_grid.text.dates import date_mentioned
from hermes_grid.text.plain import sentences

_AHEAD = re.compile(
    r"\b(?:due(?! to)|deadline|appointment|expires|ends|renews|booked for|scheduled for|is on|next(?= )"
    r"|(?<!his )(?<!her )(?<!the )(?<!my )(?<!'s )will|until)\b"
    r"|截止(?![到至]?\s?\d)|到期|预约|约在|定在|定于|将于|将在|之前|下次",
    re.IGNORECASE,
)
# Past a comma, a day may be that of something else.
_COMMA = re.compile(r", (?!\d{4}\b|(?:at|in|on|by|until)\b)|，")
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_BEHIND_OR_RECURRING = re.compile(
    r"\b(?:was|were|had|since|every|each|yearly|annual(?:ly)?|birthday|anniversary)\b|每|已经|生日|纪念日|^\[\d"
    r"|\b(?<!\bis )(?<!\bare )[a-z]+ed\b.{0,60}\buntil\b",
    re.IGNORECASE,
)


def last_coming_day(text: str, written: str) -> str:
    """In ISO form, or empty. A day with no year is the first such day from when the note was `written`."""
    if not (any(map(str.isdigit, text)) and _AHEAD.search(text)):
        return ""
    ahead = (each for each in sentences(text) if not _BEHIND_OR_RECURRING.search(each))
    days = (_day_in(part, written) for each in ahead for part in _COMMA.split(each) if _AHEAD.search(part))
    last = max((day for day in days if day >= written), default="")
    return "" if any(year > last[:4] for year in _YEAR.findall(text)) else last


def _day_in(sentence: str, written: str) -> str:
    year, month, day = date_mentioned(sentence) or (0, 0, 0)
    if not year and written:
        year = int(written[:4]) + (f"{month:02}-{day:02}" < written[5:])
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:  # no day was named, or none that exists
        return ""
