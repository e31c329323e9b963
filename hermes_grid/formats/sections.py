"""Move whole stretches of a page to another as they were typed, with their prose, tables and comments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from hermes_grid import model
from hermes_grid.errors import GridError
from hermes_grid.formats.notes import Notes
from hermes_grid.model import Entry
from hermes_grid.text.diff import cut_lines
from hermes_grid.text.front_matter import body_line

Span = tuple[int, int]


def topic_spans(notes: Notes) -> list[tuple[str, Span]]:
    """The name and the lines of each outermost heading that is no section of ours."""
    spans: list[tuple[str, Span]] = []
    for number, heading in enumerate(notes.headings):
        is_inner = spans and heading.line < spans[-1][1][1]
        if heading.section == model.OTHER and len(heading.group.headings) == 1 and not is_inner:
            later = (other.line for other in notes.headings[number + 1 :] if other.level <= heading.level)
            spans.append((heading.group.headings[0], (heading.line, next(later, len(notes.lines)))))
    return spans


def own_spans(notes: Notes) -> list[Span]:
    """All that stands in no section of ours, less the header and the title."""
    stops = [*(heading.line for heading in notes.headings), len(notes.lines)]
    lead = range(body_line(notes.text), stops[0])
    title = next((line for line in lead if notes.title and notes.lines[line].startswith("# ")), None)
    spans = [(lead.start, lead.stop)] if title is None else [(lead.start, title), (title + 1, lead.stop)]
    below = zip(notes.headings, stops[1:], strict=True)
    return spans + [(heading.line, stop) for heading, stop in below if heading.section == model.OTHER]


def entries_within(notes: Notes, spans: list[Span]) -> list[Entry]:
    return [entry for entry in notes.entries if any(start <= entry.start < end for start, end in spans)]


def has_more_than_notes(notes: Notes, besides: list[Span]) -> bool:
    """Whether anything would be lost with the file, once its notes and these lines have left."""
    rest = Notes(cut_lines(notes.text, [span for span in besides if span[0] < span[1]]))
    if rest.bare_headings():
        return True
    rest = Notes(rest.without(rest.entries))
    headings = {heading.line for heading in rest.headings}
    numbers = (number for number in range(body_line(rest.text), len(rest.lines)) if number not in headings)
    lines = (rest.lines[number] for number in numbers if rest.lines[number] != f"# {rest.title}")
    return any(any(map(str.isalnum, line)) and not line.startswith(("|", "<!-- grid:")) for line in lines)


def with_spans(target: Notes, source: Notes, spans: list[Span], under: str = "") -> str:
    """They go to the end, or `under` a heading. Refused if any note would then read differently."""
    at, level = len(target.lines), 1
    if under and (opening := (target := target.with_section(model.OTHER, under)).opening(model.OTHER, under)):
        level, under = opening.level, opening.names[0]
        at = next((h.line for h in target.headings if h.line > opening.line), len(target.lines))
    above, below = "\n".join(target.lines[:at]).rstrip("\n"), "\n".join(target.lines[at:])
    text = "\n\n".join(filter(None, [above, _as_typed(source, spans, level), below])).rstrip("\n") + "\n"
    coming = entries_within(source, spans)
    wanted = target.entries + [e._replace(headings=(under, *e.headings)) if under else e for e in coming]
    if _read(Notes(text).entries) != _read(wanted):
        raise GridError("its notes would not read the same on another page. Move them in an editor.")
    return text


def _as_typed(notes: Notes, spans: list[Span], below_level: int) -> str:
    numbers = dict.fromkeys(number for start, end in spans for number in range(start, end))
    levels = {heading.line: heading.level for heading in notes.headings if heading.line in numbers}
    shift = below_level + 1 - min(levels.values(), default=0)
    lines = [
        f"{'#' * (levels[n] + shift)} {notes.lines[n].lstrip('# ')}" if n in levels else notes.lines[n]
        for n in numbers
    ]
    return "\n".join(lines).strip("\n")


def _read(entries: Iterable[Entry]) -> Counter[Entry]:
    return Counter(entry._replace(start=0, end=0) for entry in entries)
