"""An entry's marks, in a comment at its end: <!-- grid: cues: a, b; until: 2027-03-01; rule -->"""

from __future__ import annotations

import re

from hermes_grid.documents.records import FLAGS, Entry, Marks
from hermes_grid.text.dates import split_date

_COMMENT = re.compile(r"<!--[^\S\n]*grid[:：]([^<>\n]*)-->[^\S\n]*$", re.MULTILINE)
_EARLIER = "earlier version of"
_FIELD_SEPARATOR = re.compile(r"[;；]")
_CUE_SEPARATOR = re.compile(r"[,，、;；<>\n]|--+")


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
        elif name == "until" and day:
            marks = marks._replace(until=day)
        elif name == "written" and day:
            date = day
        elif name == "superseded" and day:
            marks = marks._replace(is_superseded=True, retired_on=day)
        elif name == _EARLIER:
            marks = marks._replace(is_superseded=True, successors=clean_cues([value]))
        elif name in FLAGS and not value:
            marks = marks.with_flags([*marks.flags, name])
        else:
            return entry
    return entry._replace(text=text, marks=marks, date=date)


def with_marks(text: str, marks: Marks, written: str = "") -> str:
    """`written` is for an entry whose date no heading gives."""
    fields = [f"{name}: {value}" for name, value in _valued(marks, written).items() if value]
    fields += [flag for flag in marks.flags if not (flag == "superseded" and marks.retired_on)]
    # Text that ends in such a comment of its own gets an empty one after it, and so stays text.
    if not fields and _split(text)[1] is None:
        return text
    gap = (
        "\n" if text.endswith(("```", "~~~")) else " "
    )  # nothing may follow the fence that closes a code block
    return f"{text}{gap}<!-- grid: {'; '.join(fields)} -->"


def written_in(lines: list[str]) -> str:
    """The date that an entry's own comment gives it, as against a heading."""
    return _ending_in(lines).date


def ends_retired_entry(line: str) -> bool:
    """What is typed below such a line is no part of it, however far it is indented."""
    return "superseded" in line and _ending_in([line]).marks.is_superseded


def _ending_in(lines: list[str]) -> Entry:
    """A comment counts as marks only after some text, so some is put before the lines."""
    return read_marks(Entry("\n".join(["x", *lines]).rstrip()))


def clean_cues(given: list[str]) -> tuple[str, ...]:
    """Each cue once, on one line, and with nothing in it that could end the list or the comment."""
    cues = (" ".join(cue.split()) for text in given for cue in _CUE_SEPARATOR.split(text))
    return tuple(dict.fromkeys(filter(None, cues)))


def _valued(marks: Marks, written: str) -> dict[str, str]:
    retired = {"superseded": marks.retired_on, _EARLIER: ", ".join(marks.successors)}
    stated = {"domain": marks.domain, "cues": ", ".join(marks.cues), "until": marks.until}
    return {"written": written} | stated | retired


def _split(text: str) -> tuple[str, str | None]:
    """The last comment that ends a line: someone may have added a line to the entry below it."""
    comments = list(_COMMENT.finditer(text, 1)) if "<!--" in text else []
    if not comments:
        return text, None
    before, after = text[: comments[-1].start()], text[comments[-1].end() :]
    is_in_code = after and before.count("```") % 2
    return (text, None) if is_in_code else (before.rstrip() + after, comments[-1][1])
