"""A plan's `replaces` joins two notes. It may be wrong, so unless they are plainly on one thing, both stay."""

from __future__ import annotations

from hermes_grid.actions.revising.revision import CALLER, PLAN, Revision
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry, Placed
from hermes_grid.outcome import AMENDED, RETIRED
from hermes_grid.store import places
from hermes_grid.text.amended import writers_words
from hermes_grid.text.signs.scope import differ_in_a_value
from hermes_grid.text.words.sameness import is_all_of, keeps_other_words, loosely
from hermes_grid.text.words.terms import distinctive_terms


def may_correct(newer: Placed, older: Placed, words: str) -> bool:
    """For the two as they stood before the plan moved them."""
    new, old = newer[1], older[1]
    shared = distinctive_terms(writers_words(new.in_full)) & distinctive_terms(writers_words(old.in_full))
    has_words = not words or loosely(words) in loosely(old.in_full)
    return has_words and any(not term[0].isdigit() for term in shared) and _is_later(newer, older)


def end_alike(new: Entry, old: Entry) -> bool:
    """Joined, a passing note would last for good, or a lasting one would end."""
    return bool(new.marks.until) == bool(old.marks.until)


def joined(newer: Placed, older: Placed, words: str, *, is_approved: bool) -> Revision:
    (path, new), old = newer, older[1]
    is_whole = not words or is_all_of(words, old.text) or is_all_of(words, old.in_full)
    is_replaced = is_whole or keeps_other_words(new.text, writers_words(old.text), words)
    is_alike = old.headings == new.headings and differ_in_a_value(old.text, new.text)
    return Revision(
        RETIRED if is_replaced and is_alike else AMENDED,
        new,
        outdated=words if is_approved else "",  # struck words are called false, and a plan may be wrong
        place=path if older[0] == places.INBOX or new.section == records.RULES else "",
        saved_in=[newer],
        asker=CALLER if is_approved else PLAN,
    )


def _is_later(newer: Placed, older: Placed) -> bool:
    """Within one day, only the order of one list tells."""
    new, old = newer[1], older[1]
    if new.date != old.latest_date:
        return new.date > old.latest_date
    return newer[0] == older[0] and _list_of(new) == _list_of(old) and new.start > old.start


def _list_of(entry: Entry) -> tuple[object, ...]:
    return entry.section, entry.date, entry.headings, entry.is_from_user_file
