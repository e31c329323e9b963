"""Read what a writer states about a note. Any field may be missing or wrong."""

from __future__ import annotations

from collections.abc import Mapping

from hermes_grid.documents.marks import clean_cues
from hermes_grid.documents.records import KINDS, Marks
from hermes_grid.errors import GridError
from hermes_grid.text.dates import split_date
from hermes_grid.text.plain import one_line, preview

FIELDS = ("kind", "domain", "cues", "until", "private")
_NO = ("", "false", "no", "none", "null", "off", "0", "否")
_LONGEST_NAME = 80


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
        is_private=str(fields.get("private") or "").strip().lower() not in _NO,  # in doubt, it is private
    )
    return marks, faults


def _text(value: object) -> str:
    return "".join(filter(str.isprintable, one_line(value))) if isinstance(value, str) else ""
