"""Merge two versions of a markdown file of notes. Ours keeps its layout, and theirs is added to it."""

from __future__ import annotations

from hermes_grid.documents import records
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.domain_header import with_field
from hermes_grid.documents.merging.settle import Base, Merged, Moved, Side, either_or, outdated, quoted
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Entry
from hermes_grid.documents.statements import statements_made
from hermes_grid.errors import GridError
from hermes_grid.text.markup import markdown
from hermes_grid.text.markup.front_matter import body_line, read_fields
from hermes_grid.text.markup.merge_markers import Sides
from hermes_grid.text.markup.yaml_edit import flow_list, scalar

_Key = tuple[bool, bool, str, str, str]
_DIARIES = (records.HISTORY, records.TIMELINE, records.OTHER)


def merge_notes(sides: Sides, moved: Moved, language: str) -> Merged:
    """Raises GridError with what to choose."""
    sides = _with_shared_header(sides)
    ours, theirs = Notes(sides.ours), Notes(sides.theirs)
    _require_same_frame(ours, theirs)
    mine, others = _by_key(ours), _by_key(theirs)
    base = _by_key(Notes(sides.base or ""))
    vanished = [e for key, e in base.items() if not (e.is_superseded or key in mine or key in others)]
    gone, stale = outdated(
        _side(mine, others, base if sides.is_partly_merged else others),
        _side(others, mine, base if sides.is_partly_merged else mine),
        moved,
        None if sides.base is None else Base(lambda entry: _key(entry) in base, vanished),
    )
    unwanted = {_key(entry) for entry in gone + stale}
    if sides.base is None:  # lists grow by items, but prose is mostly rewritten
        prose = [_prose_of(notes, other.keys() | unwanted) for notes, other in ((ours, others), (theirs, mine))]
        if all(prose):
            raise either_or(prose[0][0], prose[1][0])
    added = [entry for key, entry in others.items() if key not in mine and key not in unwanted]
    twins = ((entry, others.get(_key(entry), entry)) for entry in ours.entries)
    marked = {a: a._replace(marks=both) for a, b in twins if (both := a.marks.joined(b.marks)) != a.marks}
    merged = Notes(ours.with_rewritten(marked))
    merged = Notes(merged.without([entry for entry in merged.entries if _key(entry) in unwanted]))
    merged = _with_users_sections(merged, theirs, [e for e in added if _section(e) == records.OTHER])
    for section in records.HEADINGS:
        if entries := [entry.under(section) for entry in added if _section(entry) == section]:
            merged = Notes(merged.with_added(entries, language))
    if lost := ((mine.keys() | others.keys()) - unwanted) ^ _by_key(merged).keys():
        words = quoted(min(lost)[-1])
        raise GridError('there is no clear place for "{words}". Put it where it belongs.', words=words)
    return Merged(merged.text, sum(not entry.is_superseded for entry in added), gone + stale)


def _key(entry: Entry) -> _Key:
    """The same thing may happen on two days."""
    day = entry.date if entry.section in _DIARIES and not entry.is_superseded else ""
    return entry.is_superseded, _section(entry) == records.OPEN, day, entry.topic, entry.text


def _prose_of(notes: Notes, other_than: set[_Key]) -> list[Entry]:
    own = (entry for entry in notes.entries if _key(entry) not in other_than)
    return [entry for entry in own if not _is_listed(notes.lines[entry.start])]


def _is_listed(line: str) -> bool:
    return bool(markdown.item_marker(line)) or line.startswith("|")


def _section(entry: Entry) -> str:
    return records.SUPERSEDED if entry.is_superseded else entry.section


def _by_key(notes: Notes) -> dict[_Key, Entry]:
    return {_key(entry): entry for entry in notes.entries}


def _side(entries: dict[_Key, Entry], others: dict[_Key, Entry], earlier: dict[_Key, Entry]) -> Side:
    """What was retired `earlier` may have been saved again since."""
    own = [entry for key, entry in entries.items() if key not in others]
    still_open = {entry.text for entry in others.values() if entry.section == records.OPEN}
    closed = [entry for entry in own if entry.section == records.HISTORY and entry.text in still_open]
    retired = [entry for key, entry in entries.items() if entry.is_superseded and key not in earlier]
    return Side([entry for entry in own if not entry.is_superseded], statements_made(retired + closed))


def _with_shared_header(sides: Sides) -> Sides:
    """Where the model has filed notes on both machines, it may have named the domain differently on each."""
    ours, theirs = Notes(sides.ours), Notes(sides.theirs)
    if not all(any(e.marks.is_unshared or e.marks.is_tidied for e in side.entries) for side in (ours, theirs)):
        return sides
    try:
        mine, others, base = (read_domain("", Notes(text or "")) for text in sides[:3])
        words = [subject.own["keywords"] for subject in (mine, others, base)]
        dropped = set(words[2]) - (set(words[0]) & set(words[1]))
        keywords = [word for word in dict.fromkeys(words[0] + words[1]) if word not in dropped]
        texts = [sides.ours, sides.theirs]
        if words[0] != words[1]:
            texts = [with_field(text, "keywords", flow_list(keywords)) for text in texts]
        if mine.title != others.title and not sides.base:  # each of them started it
            texts[1] = with_field(texts[1], "title", scalar(mine.title))
            texts[1] = texts[1].replace(f"\n# {theirs.title}\n", f"\n# {ours.title}\n", 1)
    except GridError:
        return sides
    return sides._replace(ours=texts[0], theirs=texts[1])


def _require_same_frame(ours: Notes, theirs: Notes) -> None:
    """What is not an entry cannot be merged as one."""
    try:
        first, second = read_fields(ours.text), read_fields(theirs.text)
        differing = [name for name in first | second if first.get(name) != second.get(name)]
    except GridError:
        differing = ["---"]
    if names := ", ".join(differing):
        raise GridError("their headers differ ({names}). Choose the right values.", names=names)
    present = set(map(str.strip, ours.lines))
    lines = [f"# {theirs.title}"] if theirs.title not in ("", ours.title) else []
    for block in markdown.read_blocks(theirs.lines, body_line(theirs.text)):
        if block.kind == markdown.RULE and "<!-- grid: by mark" not in theirs.lines[block.start]:
            lines += [line for line in theirs.lines[block.start : block.end] if line.strip() not in present]
    if words := next((quoted(line) for line in lines if any(map(str.isalnum, line))), ""):
        raise GridError('only one side has "{words}", which is no entry. Choose whether it stays.', words=words)


def _with_users_sections(notes: Notes, theirs: Notes, entries: list[Entry]) -> Notes:
    """Each goes, as it was typed, after the last entry under the same headings, or with them to the end."""
    groups: dict[tuple[str, tuple[str, ...]], list[Entry]] = {}
    for entry in entries:
        groups.setdefault((entry.date, entry.headings), []).append(entry)
    for place, group in groups.items():
        lines = [line for entry in group for line in _as_typed(theirs, entry)]
        beside = [e for e in notes.entries if e.section == records.OTHER and (e.date, e.headings) == place]
        if beside:
            at = beside[-1].end
        elif lead := _lines_above(theirs, group[0], notes):
            at, lines = len(notes.text.rstrip("\n").split("\n")), ["", *lead, *lines]
        else:
            at = next((heading.line for heading in notes.headings), len(notes.lines))
            lines.append("")
        notes = Notes("\n".join([*notes.lines[:at], *lines, *notes.lines[at:]]))
    return notes


def _as_typed(notes: Notes, entry: Entry) -> list[str]:
    lines = notes.lines[entry.start : entry.end]
    return lines if _is_listed(lines[0]) else ["", *lines]


def _lines_above(theirs: Notes, entry: Entry, merged: Notes) -> list[str]:
    """The headings and the label above the entry, less those that are open at the end of `merged`."""
    chain, present = _open_headings(theirs, entry.start), _open_headings(merged, len(merged.lines))
    while len(chain) > 1 and present and chain[0] == present[0]:
        chain, present = chain[1:], present[1:]
    blocks = markdown.read_blocks(theirs.lines[: entry.end], body_line(theirs.text))
    labels = {
        b.text: b for b in blocks if b.kind in (markdown.LABEL, markdown.COLUMNS) and b.text in entry.headings
    }
    return chain + [line for block in labels.values() for line in theirs.lines[block.start : block.end]]


def _open_headings(notes: Notes, line: int) -> list[str]:
    by_level: dict[int, str] = {}
    for heading in notes.headings:
        if heading.line < line:
            by_level = {level: text for level, text in by_level.items() if level < heading.level}
            by_level[heading.level] = notes.lines[heading.line]
    return list(by_level.values())
