"""An entry's marks, as a writer states them and as they are stored: <!-- grid: cues: a, b; rule -->

Hermes would show the model a comment in a hot entry, so the marks of those have a file of their own.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping, Sequence
from typing import TypedDict

from hermes_grid.errors import GridError
from hermes_grid.messages import Message, Voice
from hermes_grid.model import DEMOTED, FLAGS, HISTORY, IMPORTED, KINDS, OTHER, Entry, Marks
from hermes_grid.text.dates import split_date
from hermes_grid.text.plain import one_line, preview

_COMMENT = re.compile(r"<!--[^\S\n]*grid[:：]([^<>\n]*)-->[^\S\n]*$", re.MULTILINE)
_EARLIER = "earlier version of"
FROM_USER_FILE = "from USER.md"
_FIELD_SEPARATOR = re.compile(r"[;；]")
_CUE_SEPARATOR = re.compile(r"[,，、;；<>\n]|--+")

_LINE = re.compile(r"^[^\w\n]*([0-9a-f]{10}\s*<!--.*-->)[^\S\n]*$", re.MULTILINE)
_HEADING = Message("# What was stated about the entries of MEMORY.md and USER.md, each named by its id")

HotMarks = Mapping[str, Entry]  # by the key of the entry; each has only a date and marks

FIELDS = ("kind", "domain", "section", "cues", "until", "private")
_NO = ("", "false", "no", "none", "null", "off", "0", "否")
_LONGEST_NAME = 80


class Stated(TypedDict, total=False):
    kind: str | None
    domain: str | None
    section: str | None
    cues: Sequence[str]
    until: str | None
    private: bool


def read_marks(entry: Entry) -> Entry:
    """The entry with the comment taken off its text. One with a field that we do not know stays text."""
    text, comment = _split(entry.text)
    if comment is None:
        return entry
    marks, date = Marks(), entry.date
    for field in filter(str.strip, _FIELD_SEPARATOR.split(comment)):
        name, _, value = field.replace("：", ":", 1).partition(":")
        name, day = " ".join(name.lower().split()), split_date(value)[0]
        if name == "cues":
            marks = marks._replace(cues=clean_cues([*marks.cues, value]))
        elif name == "domain":
            marks = marks._replace(domain=" ".join(value.split()))
        elif name == "section":
            marks = marks._replace(filed_under=clean_topic(value))
        elif name == DEMOTED and not value:
            entry = entry.under(DEMOTED) if entry.section in (HISTORY, OTHER) else entry
        elif name == FROM_USER_FILE.lower() and not value:
            entry = entry._replace(is_from_user_file=True)
        elif name == "until" and day:
            marks = marks._replace(until=day)
        elif name == "written" and day:
            date = day
        elif name == "superseded" and day:
            marks = marks._replace(is_superseded=True, retired_on=day)
        elif name == IMPORTED and value.strip():
            marks = marks._replace(origin=value.strip()).with_flags([*marks.flags, name])
        elif name == _EARLIER:
            marks = marks._replace(is_superseded=True, successors=clean_cues([value]))
        elif name in FLAGS and not value:
            marks = marks.with_flags([*marks.flags, name])
        else:
            return entry
    return entry._replace(text=text, marks=marks, date=date)


def with_marks(text: str, marks: Marks, written: str = "", origin: Sequence[str] = ()) -> str:
    """`written` and `origin` are for what no heading gives: the date, and the hot file that it left."""
    valued = {name: value for name, value in _valued(marks, written).items() if value}
    fields = [f"{name}: {value}" for name, value in valued.items()]
    fields += [flag for flag in marks.flags if flag not in valued] + list(origin)
    # Text that ends in such a comment of its own gets an empty one after it, and so stays text.
    if not fields and _split(text)[1] is None:
        return text
    gap = (
        "\n" if text.endswith(("```", "~~~")) else " "
    )  # nothing may follow the fence that closes a code block
    return f"{text}{gap}<!-- grid: {'; '.join(fields)} -->"


def ends_retired_entry(line: str) -> bool:
    """What is typed below such a line is no part of it, however far it is indented."""
    return "superseded" in line and ending_in([line]).marks.is_superseded


def ending_in(lines: list[str]) -> Entry:
    """What the comment of these lines says. It counts only after some text, so some is put before them."""
    return read_marks(Entry("\n".join(["x", *lines]).rstrip()))


def clean_cues(given: list[str]) -> tuple[str, ...]:
    """Each cue once, on one line, and with nothing in it that could end the list or the comment."""
    cues = (" ".join(cue.split()) for text in given for cue in _CUE_SEPARATOR.split(text))
    return tuple(dict.fromkeys(filter(None, cues)))


def clean_topic(given: str) -> str:
    """Words that can stand in a heading and in a mark."""
    words = " ".join(re.sub(r"[<>;；*\[\]·%`]|--+|(?<!\w)#+", " ", given).split()).lstrip(" :：-—")
    if words.startswith(("(", "（")):  # it would read as a list of earlier headings
        words = " ".join(re.sub("[()（）]", " ", words).split())
    return words[:_LONGEST_NAME].strip(" :：-—")


def _valued(marks: Marks, written: str) -> dict[str, str]:
    retired = {"superseded": marks.retired_on, _EARLIER: ", ".join(marks.successors)}
    stated = {
        "domain": marks.domain,
        "section": clean_topic(marks.filed_under),
        "cues": ", ".join(marks.cues),
        "until": marks.until,
    }
    return {"written": written} | stated | retired | {IMPORTED: marks.origin}


def _split(text: str) -> tuple[str, str | None]:
    """The last comment that ends a line: someone may have added a line to the entry below it."""
    comments = list(_COMMENT.finditer(text, 1)) if "<!--" in text else []
    if not comments:
        return text, None
    before, after = text[: comments[-1].start()], text[comments[-1].end() :]
    is_in_code = after and before.count("```") % 2
    return (text, None) if is_in_code else (before.rstrip() + after, comments[-1][1])


@functools.lru_cache(maxsize=4)  # a demotion asks about every entry
def read_hot_marks(text: str) -> HotMarks:
    """Lines stand alone, so both sides of an unfinished merge count, and so does the rest of a damaged file."""
    found: dict[str, Entry] = {}
    for line in _LINE.findall(text):
        entry = read_marks(Entry(line))
        if twin := found.get(entry.text):
            entry = entry._replace(marks=twin.marks.joined(entry.marks))
        found[entry.text] = entry
    return found


def hot_marks_text(marks: HotMarks, language: str) -> str:
    lines = [f"- {with_marks(key, entry.marks, entry.date)}" for key, entry in sorted(marks.items())]
    return "\n".join([Voice(language).say(_HEADING), "", *lines, ""])


def read_stated(fields: Mapping[str, object]) -> tuple[Marks, list[GridError]]:
    """What can be used, and what is wrong with the rest."""
    kind, (day, rest) = _text(fields.get("kind")).lower(), split_date(_text(fields.get("until")))
    given = fields.get("cues")
    cues = [_text(cue) for cue in (given if isinstance(given, list | tuple | set) else [given])]
    faults = []
    if kind not in ("", *KINDS):
        faults.append(GridError("'{kind}' is no kind. Give fact, rule, safety or lesson.", kind=preview(kind)))
    if rest.strip():
        faults.append(
            GridError(
                "'{rest}' is not a day. Give `until` as year-month-day, such as 2027-03-31.", rest=preview(rest)
            )
        )
    marks = Marks(
        cues=clean_cues([cue.strip("[]").replace('"', "") if cue[:2] == '["' else cue for cue in cues]),
        until="" if rest.strip() else day,
        kind=kind if kind in KINDS else "",
        domain=" ".join(clean_cues([_text(fields.get("domain"))]))[:_LONGEST_NAME].strip(),
        filed_under=clean_topic(_text(fields.get("section"))),
        is_private=str(fields.get("private") or "").strip().lower() not in _NO,  # in doubt, it is private
    )
    return marks, faults


def _text(value: object) -> str:
    return "".join(filter(str.isprintable, one_line(value))) if isinstance(value, str) else ""
