"""Merge two versions of a file of notes or of a hot file. Ours keeps its layout, and theirs is added."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from hermes_grid import model
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import find_checkpoints
from hermes_grid.formats.header_edit import with_field
from hermes_grid.formats.headers import read_domain
from hermes_grid.formats.hot import is_pointer
from hermes_grid.formats.masking import glimpse
from hermes_grid.formats.notes import Notes
from hermes_grid.formats.statements import Statement, statements_made
from hermes_grid.guess.claims import signs_of_rivalry
from hermes_grid.model import Entry, without_pin
from hermes_grid.text import markdown
from hermes_grid.text.amended import is_amended
from hermes_grid.text.closed import as_closed
from hermes_grid.text.front_matter import body_line, read_fields
from hermes_grid.text.markdown import SEPARATOR, split_entries
from hermes_grid.text.merge_markers import Sides
from hermes_grid.text.terms import units
from hermes_grid.text.yaml_edit import flow_list, scalar

_MOST_CHANGED = 6  # terms, of both

_Key = tuple[bool, bool, str, tuple[str, ...], str, str]
_DIARIES = (model.HISTORY, model.TIMELINE, model.OTHER)


class Side(NamedTuple):
    own: list[Entry]  # the live entries that the other side lacks
    retired: set[Statement]  # what it alone has retired


class Merged(NamedTuple):
    text: str
    added: int
    left_out: list[Entry]  # the other machine retired or moved them


class Base(NamedTuple):
    """What both sides began with."""

    has: Callable[[Entry], bool]
    vanished: list[Entry]  # its live entries that neither side still has


class Moved(NamedTuple):
    """What other files have taken from the one that is being merged."""

    statements: Set[Statement] = frozenset()
    is_saved_anew: Callable[[Entry], bool] = lambda _: False  # the same words, on another day
    is_erased: Callable[[Entry], bool] = lambda _: False
    corrections: Set[str] = frozenset()  # the keys of the notes that took the place of others


def outdated(ours: Side, theirs: Side, moved: Moved, base: Base | None) -> tuple[list[Entry], list[Entry]]:
    """Those of each side that the other retired, or `moved` to another file. Raises GridError if in doubt."""
    gone = _overtaken(ours, theirs, moved, base), _overtaken(theirs, ours, moved, base)
    kept = _less(ours.own, gone[0]), _less(theirs.own, gone[1])
    for entry in kept[0] + kept[1]:
        if base and base.has(entry) and not entry.marks.is_final:
            raise _edited(entry)
    retired = ours.retired | theirs.retired
    # Rival corrections are both kept, and `check` asks.
    plain = [[e for e in side if not (is_amended(e.text) or e.key in moved.corrections)] for side in kept]
    vanished = [entry for entry in base.vanished if not moved.is_erased(entry)] if base else []
    vanished = [entry for entry in vanished if not statements_made([entry]) <= moved.statements | retired]
    if rivals := next(_rewritten(plain[0], plain[1], vanished) if base else _alike(*plain), None):
        raise either_or(*rivals)
    return gone


def either_or(ours: Entry, theirs: Entry) -> GridError:
    first, second = quoted(ours.text), quoted(theirs.text)
    return GridError(
        'one says "{first}", and the other "{second}". Choose one, or keep both.', first=first, second=second
    )


def quoted(text: str) -> str:
    return glimpse(text, 60)


def _overtaken(side: Side, other: Side, moved: Moved, base: Base | None) -> list[Entry]:
    """Those that the other side retired, moved, or amended further."""
    amended = [statements_made([entry]) for entry in other.own if is_amended(entry.text)]
    overtaken = []
    for entry in side.own:
        made, is_old = statements_made([entry]), not base or base.has(entry)
        # What was decided about a note must outlast the merge, to reach the copy that moved.
        has_moved = made <= moved.statements and not (moved.is_saved_anew(entry) or entry.marks.is_final)
        is_outdated = made <= other.retired or any(made < longer for longer in amended)
        is_anew = entry.marks.is_again and not (base and base.has(entry))
        if (is_old and has_moved) or (not is_anew and ((is_old and is_outdated) or moved.is_erased(entry))):
            overtaken.append(entry)
    return overtaken


def _less(entries: list[Entry], gone: list[Entry]) -> list[Entry]:
    unwanted = set(gone)
    return [entry for entry in entries if entry not in unwanted]


def _rewritten(ours: list[Entry], theirs: list[Entry], vanished: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """Two new versions of one old entry."""
    sides = [
        [(entry, units(entry.text)) for entry in side if not find_checkpoints(entry.text)]
        for side in (ours, theirs)
    ]
    for old in (units(entry.text) for entry in vanished):
        mine, others = (
            [entry for entry, new in side if len(old & new) * 2 >= len(old) and len(old ^ new) <= _MOST_CHANGED]
            for side in sides
        )
        yield from zip(mine, others, strict=False)


def _alike(ours: list[Entry], theirs: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """With no base, an edit looks like an addition on each side. Keeping both would revive the outdated one."""
    ours, theirs = ([entry for entry in side if not find_checkpoints(entry.text)] for side in (ours, theirs))
    seen = {sign: entry for entry in ours for sign in signs_of_rivalry(entry)}
    return ((seen[sign], entry) for entry in theirs for sign in signs_of_rivalry(entry) if sign in seen)


def _edited(entry: Entry) -> GridError:
    words = quoted(entry.text)
    return GridError('one side edited or deleted "{words}". Choose whether it stays.', words=words)


def merge_notes(sides: Sides, moved: Moved, language: str) -> Merged:
    """Raises GridError with what to choose."""
    sides = _with_shared_header(_with_fewest_readers(sides))
    ours, theirs = Notes(sides.ours), Notes(sides.theirs)
    _require_same_frame(ours, theirs)
    mine, others = _by_key(ours), _by_key(theirs)
    base = _by_key(Notes(sides.base or ""))
    vanished = [e for key, e in base.items() if not (e.is_superseded or key in mine or key in others)]
    replacing = {key for entry in ours.entries + theirs.entries for key in entry.marks.successors}
    moved = moved._replace(corrections=replacing | set(moved.corrections))
    gone, stale = outdated(
        _side(mine, others, base if sides.is_partly_merged else others),
        _side(others, mine, base if sides.is_partly_merged else mine),
        moved,
        None if sides.base is None else Base(lambda entry: _key(entry) in base, vanished),
    )
    one_sided = (entry for key, entry in (mine | others).items() if (key in mine) != (key in others))
    erased = [e for e in one_sided if not e.marks.is_again and moved.is_erased(e)]
    unwanted = {_key(entry) for entry in gone + stale + erased}
    if sides.base is None:  # lists grow by items, but prose is mostly rewritten
        prose = [_prose_of(notes, other.keys() | unwanted) for notes, other in ((ours, others), (theirs, mine))]
        if all(prose):
            raise either_or(prose[0][0], prose[1][0])
    added = [entry for key, entry in others.items() if key not in mine and key not in unwanted]
    twins = ((entry, others.get(_key(entry), entry)) for entry in ours.entries)
    marked = {a: a._replace(marks=both) for a, b in twins if (both := a.marks.joined(b.marks)) != a.marks}
    merged = Notes(ours.with_rewritten(marked))
    merged = Notes(merged.without([entry for entry in merged.entries if _key(entry) in unwanted]))
    merged = _with_users_sections(merged, theirs, [e for e in added if _section(e) == model.OTHER])
    for section in model.HEADINGS:
        if entries := [entry.under(section) for entry in added if _section(entry) == section]:
            merged = Notes(merged.with_added(entries, language))
    closed = {entry.key for entry in gone + stale if entry.marks.is_private}
    merged = Notes(merged.with_rewritten({e: e.marked("private") for e in merged.entries if e.key in closed}))
    if lost := ((mine.keys() | others.keys()) - unwanted) ^ _by_key(merged).keys():
        words = quoted(min(lost)[-1])
        raise GridError('there is no clear place for "{words}". Put it where it belongs.', words=words)
    return Merged(merged.text, sum(not entry.is_superseded for entry in added), gone + stale + erased)


def _key(entry: Entry) -> _Key:
    """The same thing may happen on two days."""
    day = entry.date if entry.section in _DIARIES and not entry.is_superseded else ""
    return (
        entry.is_superseded,
        _section(entry) == model.OPEN,
        day,
        entry.marks.successors,
        entry.topic,
        entry.text,
    )


def _prose_of(notes: Notes, other_than: set[_Key]) -> list[Entry]:
    own = (entry for entry in notes.entries if _key(entry) not in other_than)
    return [entry for entry in own if not _is_listed(notes.lines[entry.start])]


def _is_listed(line: str) -> bool:
    return bool(markdown.item_marker(line)) or line.startswith("|")


def _section(entry: Entry) -> str:
    return model.SUPERSEDED if entry.is_superseded else entry.section


def _by_key(notes: Notes) -> dict[_Key, Entry]:
    return {_key(entry): entry for entry in notes.entries}


def _side(entries: dict[_Key, Entry], others: dict[_Key, Entry], earlier: dict[_Key, Entry]) -> Side:
    """What was retired `earlier` may have been saved again since."""
    own = [entry for key, entry in entries.items() if key not in others]
    still_open = {as_closed(entry.text) for entry in others.values() if entry.section == model.OPEN}
    closed = [entry for entry in own if entry.section == model.HISTORY and as_closed(entry.text) in still_open]
    retired = [entry for key, entry in entries.items() if entry.is_superseded and key not in earlier]
    return Side([entry for entry in own if not entry.is_superseded], statements_made(retired + closed))


def _with_fewest_readers(sides: Sides) -> Sides:
    """A domain is private if either side says so, and shared only if both do."""
    try:
        ours, theirs = (read_domain("", Notes(text)) for text in sides[:2])
        differing = {"private": "true"} if ours.is_private != theirs.is_private else {}
        differing |= {"shared": "false"} if ours.is_shared != theirs.is_shared else {}
        for name, value in differing.items():
            first, second = (with_field(text, name, value) for text in sides[:2])
            sides = sides._replace(ours=first, theirs=second)
    except GridError:  # the headers then differ, and the owner is asked
        pass
    return sides


def _with_shared_header(sides: Sides) -> Sides:
    """It has the keywords of both. Where the model started the domain on each machine, it has our title."""
    ours, theirs = Notes(sides.ours), Notes(sides.theirs)
    is_filed = all(
        any(e.marks.is_unshared or e.marks.is_tidied for e in side.entries) for side in (ours, theirs)
    )
    try:
        mine, others, base = (read_domain("", Notes(text or "")) for text in sides[:3])
        words = [subject.own["keywords"] for subject in (mine, others, base)]
        dropped = set(words[2]) - (set(words[0]) & set(words[1]))
        keywords = [word for word in dict.fromkeys(words[0] + words[1]) if word not in dropped]
        texts = [sides.ours, sides.theirs]
        if words[0] != words[1]:
            texts = [with_field(text, "keywords", flow_list(keywords)) for text in texts]
        if mine.title != others.title and is_filed and not sides.base:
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
        raise GridError('only one side has "{words}", which is no note. Choose whether it stays.', words=words)


def _with_users_sections(notes: Notes, theirs: Notes, entries: list[Entry]) -> Notes:
    """Each goes, as it was typed, after the last entry under the same headings, or with them to the end."""
    groups: dict[tuple[str, tuple[str, ...]], list[Entry]] = {}
    for entry in entries:
        groups.setdefault((entry.date, entry.headings), []).append(entry)
    for place, group in groups.items():
        lines = [line for entry in group for line in _as_typed(theirs, entry)]
        beside = [e for e in notes.entries if e.section == model.OTHER and (e.date, e.headings) == place]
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


def merge_hot(sides: Sides, moved: Moved, demoted: set[Statement]) -> Merged:
    """`moved` is what the domains hold as retired or as `demoted`."""
    ours, theirs, base = (_notes_in(text or "") for text in sides[:3])
    vanished = [Entry(text) for text in base if text not in ours and text not in theirs]
    unexplained = [entry for entry in vanished if not statements_made([entry]) <= demoted]
    gone = outdated(
        Side([Entry(text) for text in ours if text not in theirs], set()),
        Side([Entry(text) for text in theirs if text not in ours], set()),
        moved,
        None if sides.base is None else Base(lambda entry: entry.text in base, unexplained),
    )
    left_out = {entry.text: entry for entry in gone[0] + gone[1]}
    # Git lines the § signs up, and so may take an entry that one side removed for one that both have.
    undisputed = set(ours).intersection(*map(_notes_in, sides.originals))
    for text in ours.keys() & theirs.keys() - undisputed:
        if text in base and (
            statements_made([Entry(text)]) <= moved.statements or moved.is_erased(Entry(text))
        ):
            left_out[text] = Entry(text)
    pinned = {text: written for side in (theirs, ours) for text, written in side.items() if text != written}
    kept = [pinned.get(text, text) for text in ours | theirs if text not in left_out]
    pointers = _pointers_in(sides.ours) or _pointers_in(sides.theirs)
    added = theirs.keys() - ours.keys() - left_out.keys()
    return Merged(SEPARATOR.join(kept + pointers), len(added), list(left_out.values()))


def is_one_document(text: str) -> bool:
    entries = split_entries(text)
    return len(entries) == 1 and not is_pointer(entries[0]) and len(hot.parts_of(entries[0], is_alone=True)) > 1


def _notes_in(text: str) -> dict[str, str]:
    """Each as it is written, by its text without a pin."""
    return {without_pin(entry): entry for entry in _entries_in(text) if not is_pointer(entry)}


def _pointers_in(text: str) -> list[str]:
    return [entry for entry in _entries_in(text) if is_pointer(entry)]


def _entries_in(text: str) -> list[str]:
    """A side may begin or end with a separator."""
    return split_entries(f"\n{text}\n")
