"""What is asked of a note, and what then stands in its place. That never has more readers than the old one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from hermes_grid import model, places
from hermes_grid.edits.hot_file import bound_for
from hermes_grid.formats import hot
from hermes_grid.formats.marks import clean_cues
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.index.view import View
from hermes_grid.model import PINS, Entry, Marks, Placed, without_pin
from hermes_grid.outcome import AMENDED, EARLIER_VERSION
from hermes_grid.recall.destination import (
    Destinations,
    is_private_entry,
    is_private_file,
    kept_from_guests,
    private_home,
)
from hermes_grid.text.amended import STRIKE, is_amended, with_later_line
from hermes_grid.text.sameness import is_word_boundary

# Who asks: a person or the agent; a plan that nobody has read; or the host, whose own tool decides.
CALLER, PLAN, HOST = "caller", "plan", "host"

_KINDS = (model.HISTORY, model.RULES, model.LESSONS)
_UNBROKEN = re.compile(
    r"```.*?```|`[^`\n]*`|~~.*?~~|%%.*?%%|<!--.*?-->|\[\[[^\]\n]*\]\]|\]\([^)\n]*\)"
    r"|^(?:Later ?\(|后来（).{4,12}?[)）]"
    r"|(?<![!-~])(?=[!-~]*?(?:[/\\@_]|\w\.\w))[!-~]*[\w/]",
    re.DOTALL | re.MULTILINE | re.ASCII,
)


class Revision(NamedTuple):
    fate: str  # of the old note
    new: Entry | None = None
    outdated: str = ""  # the words that an amendment strikes
    place: str = ""  # a domain or a hot file, if the caller named one for the new text
    keeps_place: bool = False  # the new text goes on the very lines of the old
    saved_in: Sequence[Placed] = ()  # where the new text stands already
    asker: str = CALLER


def successor(view: View, path: str, old: Entry, new: Entry, revision: Revision) -> Placed:
    entry_files = view.tree.layout.entry_files
    if revision.keeps_place:
        has_lost_pin = path in entry_files and hot.is_pinned(old.text) and not hot.is_pinned(new.text)
        marks = new.marks.in_place_of(old.marks) if revision.fate == EARLIER_VERSION else old.marks
        return path, old._replace(text=f"{PINS[0]} {new.text}" if has_lost_pin else new.text, marks=marks)
    if revision.fate == AMENDED:
        return _amended(view, path, old, new, revision)
    if revision.saved_in:
        return revision.saved_in[0]
    entry = _in_place_of(path, old, new, revision.fate)
    if not revision.place:
        return _beside(view, path, old, entry)
    if revision.place not in entry_files:
        is_exposed = is_private_entry(view, path, old) and not is_private_file(view, revision.place)
        return revision.place, entry.marked("private") if is_exposed else entry
    # A group may get a hot file, and it has no place for the headings that say whom the text is about.
    is_cold = is_private_entry(view, path, old) or any(name not in new.text for name in old.headings)
    if is_cold and path not in entry_files:
        return _beside(view, path, old, entry.under(model.DEMOTED))
    return revision.place, bound_for(path, entry)._replace(headings=())


def _in_place_of(path: str, old: Entry, new: Entry, fate: str) -> Entry:
    """A correction takes the section, the headings and the cues of what it corrects."""
    marks = new.marks.in_place_of(old.marks)
    if old.marks.kind == model.SAFETY and fate != EARLIER_VERSION:  # only a person ends a safety limit
        marks = marks._replace(kind=model.SAFETY)
    elif marks.kind == model.RULE and old.section == model.RULES and path != places.INBOX:
        marks = marks._replace(kind=old.marks.kind)  # a domain's rule stays that domain's
    keeps_section = new.section == model.HISTORY and old.section in _KINDS and marks.kind != model.FACT
    section = old.section if keeps_section else new.section
    return new._replace(section=section, headings=old.headings, marks=marks)


def _amended(view: View, path: str, old: Entry, new: Entry, revision: Revision) -> Placed:
    tree = view.tree
    correction = without_pin(new.text if new.headings in ((), old.headings) else new.in_full)
    text = with_later_line(struck(old.text, revision.outdated), new.date, correction, tree.settings.language)
    marks = _marks_of_amended(path, old, new, [twin for _, twin in revision.saved_in])
    is_users = old.is_from_user_file or any(held == tree.layout.user_file for held, _ in revision.saved_in)
    entry = old._replace(text=text, marks=marks, is_from_user_file=is_users or new.is_from_user_file)
    if path in tree.layout.entry_files:
        if hot.is_pinned(old.text) and not (marks.is_private or private_home(view, new)):
            return path, entry
        entry = entry._replace(text=text).demoted()
    elif path == places.INBOX and revision.place not in ("", path):
        entry = entry.out_of_inbox()
    if new.section in (model.RULES, model.LESSONS) and old.section != model.RULES:
        entry = entry.under(new.section)
    target, entry = (
        (revision.place, entry) if revision.place not in ("", path) else _beside(view, path, old, entry)
    )
    for source, part in [(path, old), *revision.saved_in]:
        if source != target:
            entry = _as_closed_as(view, source, part, target, entry)
        entry = entry.marked(*(flag for flag in part.marks.flags if flag in ("private", "unshared")))
    return target, entry


def _marks_of_amended(path: str, old: Entry, new: Entry, twins: list[Entry]) -> Marks:
    """The old words still stand, so the note keeps its source, and stays a rule or a limit if it was one."""
    marks = _in_place_of(path, old, new, AMENDED).marks
    marks = marks.with_flags([*marks.flags, old.marks.source, old.marks.kind if old.marks.is_standing else ""])
    was_never_judged = not (old.marks.kind or old.marks.is_tidied)
    return marks._replace(
        kind="" if marks.kind == model.FACT and was_never_judged else marks.kind,
        cues=clean_cues([cue for each in (old, new, *twins) for cue in each.marks.cues]),
        until=max(old.marks.until, new.marks.until) if old.marks.until and new.marks.until else "",
        is_tidied=new.marks.is_tidied,
    )


def _as_closed_as(view: View, source: str, part: Entry, target: str, entry: Entry) -> Entry:
    """`part` of the entry comes from another file, whose readers may have been fewer."""
    is_private = is_private_entry(view, source, part) or private_home(view, part)
    if is_private and not is_private_file(view, target):
        return entry.marked("private")
    return entry.marked("unshared") if source == places.INBOX else kept_from_guests(view, target, entry)


def _beside(view: View, path: str, old: Entry, new: Entry) -> Placed:
    """In the file of the old note, unless it turns to a private subject."""
    was_private = is_private_entry(view, path, old)
    may_stay = path.startswith(places.DOMAINS) or (
        is_amended(new.text) and path not in view.tree.layout.entry_files
    )
    if may_stay and (was_private or view.caller.is_guest or not private_home(view, new)):
        return path, new
    return Destinations(view).of(new.marked("private") if was_private else new)


def struck(text: str, words: str) -> str:
    """The text as it is, unless the words stand in it once, as whole words."""
    found = list(re.finditer(re.escape(words), text, re.IGNORECASE)) if words else []
    spans = [each.span() for each in found if all(is_word_boundary(text, at) for at in each.span())]
    if len(spans) != 1 or text.count(STRIKE) % 2 or "\n" in words:
        return text
    start, end = spans[0]
    touches_tilde = "~" in text[max(start - 1, 0) : end + 1]
    is_inside = any(each.start() < at < each.end() for each in _UNBROKEN.finditer(text) for at in (start, end))
    # The signs would hide these from the patterns that mask or withhold them.
    is_guarded = holds_credential(text) or find_threat(text, INJECTION)
    if touches_tilde or is_inside or is_guarded:
        return text
    return f"{text[:start]}{STRIKE}{text[start:end]}{STRIKE}{text[end:]}"
