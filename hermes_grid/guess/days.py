"""The days that a text names: looking back, as in "last Friday" and "上个月", or looking forward."""

from __future__ import annotations

import calendar
import datetime
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from hermes_grid.text.fold import is_han
from hermes_grid.text.plain import sentences

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_MENTIONS = (
    r"(?P<year>\d{4})[-/](?P<month>\d{1,2})(?:[-/](?P<day>\d{1,2}))?",
    r"(?:(?P<year>\d{4}) ?年 ?)?(?P<month>\d{1,2}) ?月(?: ?(?P<day>\d{1,2}) ?[日号])?",
    rf"\b(?P<day>\d{{1,2}})(?:st|nd|rd|th)? (?:of )?{_MONTH_NAME}\b(?:,? (?P<year>\d{{4}}))?",
    rf"\b(?!may (?!\d)){_MONTH_NAME}\b(?: (?P<day>\d{{1,2}})(?:st|nd|rd|th)?\b)?(?:,? (?P<year>\d{{4}}))?",
)
_SLASHED = r"(?<![\d/.])(\d{1,2})/(\d{1,2})(?:/(\d{4}))?(?![\d/])"
_DOTTED = r"(?<![\d.])(\d{1,2})\.(\d{1,2})\.(20\d\d)\b"
_LOOKS_BACK = r"last year|[去前]年"
_YEARLY = r"birthday|anniversary|(?:every|each) year|yearly|annual|每年|生日|纪念日"
ANY_YEAR = "0000"
_LEAP_YEAR = 2000
_DAYS_LOOKED_BACK = 60
_SOON = 14  # days
_LONGEST = timedelta(100)  # nearly every day that a note names lies in "this year"

_WEEKDAYS = ("mon", "tues", "wednes", "thurs", "fri", "satur", "sun")
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_DIGITS = "一二三四五六七八九"
_NUMBER = rf"\d{{1,3}}|an?|{'|'.join(_NUMBERS)}|[{_DIGITS}十两]{{1,3}}"
_UNITS = {"天": "day", "周": "week", "星期": "week", "礼拜": "week", "月": "month", "年": "year"}
_BACK = {"this": 0, "这": 0, "本": 0, "今": 0, "last": 1, "上": 1, "去": 1, "上上": 2, "前": 2}
_BACK |= {"next": -1, "下": -1, "下下": -2}

_Span = tuple[date, date]
_Form = tuple[str, Callable[[re.Match[str], date], _Span]]

_AHEAD = re.compile(
    r"\b(?:due(?! to)|deadline|appointment|expires|ends|renews|booked for|scheduled for|is on|next(?= )"
    r"|(?<!his )(?<!her )(?<!the )(?<!my )(?<!'s )will|until)\b"
    r"|截止(?![到至]?\s?\d)|到期|预约|约在|定在|定于|将于|将在|之前|下次",
    re.IGNORECASE,
)
# Past a comma, a day may be that of something else.
_COMMA = re.compile(r", (?!\d{4}\b|(?:at|in|on|by|until)\b)|，")
_WRITTEN_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_BEHIND_OR_RECURRING = re.compile(
    r"\b(?:was|were|had|since|every|each|yearly|annual(?:ly)?|birthday|anniversary)\b|每|已经|生日|纪念日|^\[\d"
    r"|\b(?<!\bis )(?<!\bare )[a-z]+ed\b.{0,60}\buntil\b",
    re.IGNORECASE,
)


def date_mentioned(text: str) -> tuple[int, int, int] | None:
    """Year, month and day of a date in a question, with 0 for a part that is not given."""
    return next(_dates_mentioned(text), None)


def _dates_mentioned(text: str) -> Iterator[tuple[int, int, int]]:
    for pattern in _MENTIONS:
        for found in re.finditer(pattern, text, re.IGNORECASE):
            parts = found.groupdict()
            month = int(parts["month"]) if "month" in parts else _MONTHS.index(parts["name"].casefold()[:3]) + 1
            yield int(parts["year"] or 0), month, int(parts["day"] or 0)


def days_in_note(text: str, written: str) -> set[str]:
    """In ISO form. One that comes each year, or whose year cannot be told, has `ANY_YEAR`."""
    if not re.search(r"[\d月]", text):
        return set()
    dates = set(_dates_mentioned(_in_digits(text)))
    dates.update((int(year), int(month), int(day)) for day, month, year in re.findall(_DOTTED, text))
    for first, second, year in re.findall(_SLASHED, text):
        dates.add((int(year or 0), int(first), int(second)))
        if not any(map(is_han, text)):  # English puts either first
            dates.add((int(year or 0), int(second), int(first)))
    is_yearly, days = re.search(_YEARLY, text, re.IGNORECASE), set()
    if re.search(_LOOKS_BACK, text, re.IGNORECASE):
        dates = {each for each in dates if each[0]}
    for year, month, day in dates:
        with suppress(ValueError, OverflowError):  # no day was named, or none that exists
            if is_yearly or not (year or written):
                days.add(ANY_YEAR + date(_LEAP_YEAR, month, day).isoformat()[4:])
            else:
                days.add(date(year or _year_meant(month, day, written), month, day).isoformat())
    return days


def _year_meant(month: int, day: int, written: str) -> int:
    """A note looks further ahead than back."""
    earliest = date.fromisoformat(written) - timedelta(_DAYS_LOOKED_BACK)
    return earliest.year + ((month, day) < (earliest.month, earliest.day))


def may_be_a_name(words: str) -> bool:
    """A month with no day or year, such as April or June."""
    return bool(re.fullmatch(_MONTH_NAME, words))


class Days(NamedTuple):
    first: str
    last: str
    words: str  # that named them
    rest: str  # the text without those


def days_named(text: str, today: date) -> Days | None:
    """`text` is folded. A day with no year, or a weekday, is the latest such day that has come."""
    return _first_named(_FORMS, text, today)


def _first_named(forms: list[_Form], text: str, today: date) -> Days | None:
    for pattern, read in forms:
        if found := re.search(pattern, text):
            try:
                first, last = read(found, today)
            except (ValueError, OverflowError):  # such as 31 February
                return None
            return Days(
                first.isoformat(), last.isoformat(), found[0], f"{text[: found.start()]} {text[found.end() :]}"
            )
    return None


def _period(unit: str, back: int, today: date) -> _Span:
    """The whole day, week, month or year that lies so many back. A week starts on Monday."""
    unit = _UNITS.get(unit, unit)
    if unit == "day":
        return today - timedelta(back), today - timedelta(back)
    if unit == "week":
        monday = today - timedelta(today.weekday() + 7 * back)
        return monday, monday + timedelta(6)
    if unit == "year":
        return date(today.year - back, 1, 1), date(today.year - back, 12, 31)
    year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
    return _month(year, month + 1)


def _month(year: int, month: int) -> _Span:
    return date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1])


def _number(written: str) -> int:
    if written.isdigit():
        return int(written)
    if written.isascii():
        return _NUMBERS.index(written) + 1 if written in _NUMBERS else 1
    tens, ten, ones = written.replace("两", "二").rpartition("十")
    return (10 * (_DIGITS.index(tens) + 1) if ten else 0) + (_DIGITS.index(ones) + 1 if ones else 0)


def _in_digits(text: str) -> str:
    number = rf"(?:[{_DIGITS}]?十[{_DIGITS}]?|[{_DIGITS}])(?= ?[月日号])"
    return re.sub(number, lambda found: str(_number(found[0])), text)


def _days_back(days: int) -> Callable[[re.Match[str], date], _Span]:
    return lambda found, today: _period("day", days, today)


def _ago(found: re.Match[str], today: date) -> _Span:
    return _period(found["unit"], _number(found["number"]), today)


def _lately(found: re.Match[str], today: date) -> _Span:
    length = {"day": 1, "week": 7, "month": 31}[_UNITS.get(found["unit"], found["unit"])]
    number = 7 if found["number"] in ("few", "几") else _number(found["number"] or "1")
    return today - timedelta(length * number), today


def _named_period(found: re.Match[str], today: date) -> _Span:
    return _period(found["unit"], _BACK[found["back"]], today)


def _weekday(found: re.Match[str], today: date) -> _Span:
    name, back = found["day"], found["back"]
    weekday = _WEEKDAYS.index(name) if name.isascii() else min("一二三四五六日天".index(name), 6)
    if back and (
        found[0].endswith("week") or not name.isascii()
    ):  # 上周五 is in last week, but "last Friday" is the latest Friday
        day = _period("week", _BACK[back], today)[0] + timedelta(weekday)
    else:
        day = today - timedelta((today.weekday() - weekday) % 7 or (7 if back == "last" else 0))
    return day, day


def _weekend(found: re.Match[str], today: date) -> _Span:
    saturday = today - timedelta((today.weekday() - 5) % 7)
    if found["back"] and today.weekday() >= 5:
        saturday -= timedelta(7)
    return saturday, saturday + timedelta(1)


def _calendar_date(found: re.Match[str], today: date) -> _Span:
    year, month, day = date_mentioned(_in_digits(found[0])) or (0, 0, 0)
    if back := found.groupdict().get("back"):
        year = today.year - _BACK[back]
    year = year or today.year - ((month, day) > (today.month, today.day))
    return (date(year, month, day),) * 2 if day else _month(year, month)


_MONTH = _MONTH_NAME.replace("?P<name>", "?:")

_DAY = r"\d{1,2}(?:st|nd|rd|th)?"

_SMALL = rf"(?:\d{{1,2}}|[{_DIGITS}十]{{1,3}})"

_NOT_A_TAIL = "(?<![以之目提当眼过])"  # as in 目前天气 and 之前年会

_YEAR = rf"\d{{4}} ?年 ?|{_NOT_A_TAIL}(?P<back>[今去前])年的?"

_WEEK = "周|星期|礼拜"

# The first that is found counts, so a longer form stands before any that it holds.
_FORMS: list[_Form] = [
    (r"\d{4}[-/]\d{1,2}(?:[-/]\d{1,2})?(?!\d)", _calendar_date),
    (rf"\b(?:{_DAY} (?:of )?)?{_MONTH}(?: {_DAY})?,? (?:of )?(?P<back>this|last) year\b", _calendar_date),
    (
        rf"(?<![个\d])(?:{_YEAR})?{_SMALL} ?月份?(?: ?{_SMALL} ?[日号])?",
        _calendar_date,
    ),
    (rf"\b(?:{_DAY} (?:of )?{_MONTH}|(?!may (?!\d)){_MONTH}(?: {_DAY})?)\b(?:,? \d{{4}})?", _calendar_date),
    ("大前天", _days_back(3)),
    (rf"\bday before yesterday\b|{_NOT_A_TAIL}前[天晚]", _days_back(2)),
    (r"\byesterday\b|\blast night\b|昨[天晚日]", _days_back(1)),
    (r"\btoday\b|\btonight\b|\bthis (?:morning|afternoon|evening)\b|今[天早晚日]", _days_back(0)),
    (rf"\b(?P<number>{_NUMBER}) (?P<unit>day|week|month|year)s? ago\b", _ago),
    (rf"(?P<number>{_NUMBER}) ?个?(?P<unit>天|{_WEEK}|月|年)[以之]?前", _ago),
    (
        rf"\b(?:past|the last|last(?= \w+ \w+s\b)) "
        rf"(?:(?P<number>{_NUMBER}|few) )?(?P<unit>day|week|month)s?\b(?! of)",
        _lately,
    ),
    (rf"(?:最近|过去|近|前|这)(?P<number>{_NUMBER}|几) ?个?(?P<unit>天|{_WEEK}|月)", _lately),
    (rf"\b(?P<day>{'|'.join(_WEEKDAYS)})day,? (?:of )?(?P<back>this|last) week\b", _weekday),
    (r"\b(?:(?P<back>last) )?(?<!next )weekend\b", _weekend),
    (rf"(?<![下每个])(?:(?P<back>上)个?)?(?:{_WEEK})末", _weekend),
    (rf"\b(?:(?P<back>last) )?(?<!next )(?P<day>{'|'.join(_WEEKDAYS)})day\b", _weekday),
    (rf"(?<![下每个])(?:(?P<back>上上|上|这|本)个?)?(?:{_WEEK})(?P<day>[一二三四五六日天])", _weekday),
    (r"\b(?P<back>this|last) (?P<unit>week|month|year)\b", _named_period),
    (rf"(?P<back>上上|上|这|本)个?(?P<unit>{_WEEK}|月)", _named_period),
    (f"{_NOT_A_TAIL}(?P<back>[今去前])(?P<unit>年)", _named_period),
]


def _coming(read: Callable[[re.Match[str], date], _Span], days: int) -> Callable[[re.Match[str], date], _Span]:
    """The latest such day before a later one is the next from today."""
    return lambda found, today: read(found, today + timedelta(0 if found.groupdict().get("back") else days))


def _next_days(found: re.Match[str], today: date) -> _Span:
    return today, today + (today - _lately(found, today)[0])


_FORMS_AHEAD: list[_Form] = [
    *((pattern, _coming(read, 364)) for pattern, read in _FORMS if read is _calendar_date),
    ("大后天", _days_back(-3)),
    (r"\bday after tomorrow\b|(?<![以之然最])后天", _days_back(-2)),
    (r"\btomorrow\b|(?<![说证])明[天早晚日]", _days_back(-1)),
    (rf"\b(?:next|coming) (?P<number>{_NUMBER}|few) (?P<unit>day|week|month)s?\b", _next_days),
    (rf"(?:未来|接下来|今后|这)(?P<number>{_NUMBER}|几) ?个?(?P<unit>天|{_WEEK}|月)", _next_days),
    (rf"\b(?P<day>{'|'.join(_WEEKDAYS)})day,? (?:of )?(?P<back>next) week\b", _weekday),
    (rf"(?P<back>下下|下)个?(?:{_WEEK})(?P<day>[一二三四五六日天])", _weekday),
    (r"\b(?P<back>next) (?P<unit>week|month)\b", _named_period),
    (rf"(?P<back>下下|下)个?(?P<unit>{_WEEK}|月)", _named_period),
    (rf"\b(?P<back>)(?<=next )(?P<day>{'|'.join(_WEEKDAYS)})day\b", _coming(_weekday, 7)),
    *((pattern, _coming(read, 6)) for pattern, read in _FORMS if read in (_weekday, _weekend)),
    (r"\b(?:coming up|upcoming)\b|近期|最近有", lambda found, today: (today, today + timedelta(_SOON))),
]


def days_asked(text: str, today: date) -> list[Days]:
    """`text` is folded. "Friday" and "5 May" may lie ahead or behind, so both are given."""
    named = (_first_named(forms, text, today) for forms in (_FORMS_AHEAD, _FORMS))
    spans = (days for days in dict.fromkeys(named) if days and not _is_a_name(days.words, text))
    return [days for days in spans if date.fromisoformat(days.last) - date.fromisoformat(days.first) < _LONGEST]


def asks_when(text: str) -> bool:
    """`text` is folded."""
    return bool(re.search(r"^\W*(?:when|how long)\b|(?:什么|啥)时候|何时|哪一?[天年]|多久", text))


def _is_a_name(words: str, text: str) -> bool:
    return may_be_a_name(words) and not re.search(rf"\b(?:in|during|this|next|last|by|until) {words}", text)


def last_coming_day(text: str, written: str) -> str:
    """In ISO form, or empty. A day with no year is the first such day from when the note was `written`."""
    if not (any(map(str.isdigit, text)) and _AHEAD.search(text)):
        return ""
    ahead = (each for each in sentences(text) if not _BEHIND_OR_RECURRING.search(each))
    days = (_day_in(part, written) for each in ahead for part in _COMMA.split(each) if _AHEAD.search(part))
    last = max((day for day in days if day >= written), default="")
    return "" if any(year > last[:4] for year in _WRITTEN_YEAR.findall(text)) else last


def _day_in(sentence: str, written: str) -> str:
    year, month, day = date_mentioned(sentence) or (0, 0, 0)
    if not year and written:
        year = int(written[:4]) + (f"{month:02}-{day:02}" < written[5:])
    try:
        return datetime.date(year, month, day).isoformat()
    except ValueError:  # no day was named, or none that exists
        return ""
