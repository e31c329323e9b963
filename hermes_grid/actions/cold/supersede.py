"""Retire the part of an entry that a correction names, so that it is kept and never loads again."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, file_one, rewrite, take_out
from hermes_grid.documents import records
from hermes_grid.documents.masking import masked_text
from hermes_grid.documents.records import Entry, is_set_aside
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.recall.destination import Destinations, private_home
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.division import Division, divide
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.restating import restated_in, statements_of
from hermes_grid.text.words.sameness import CORRECTED, SAID, as_given, is_distilled, wording
from hermes_grid.text.words.terms import all_terms


def supersede_cold(change: Change, copies: list[tuple[str, Entry]], division: Division) -> None:
    """In each copy's own file, the named part moves to Superseded and the rest stays where it is."""
    for path, entries in by_file(copies).items():
        if division.rest:
            rewrite(change, path, {entry: entry._replace(text=division.rest) for entry in entries})
        else:
            take_out(change, path, entries)
        keep_superseded(change, path, entries[0]._replace(text=division.named))


def supersede_hot(view: View, change: Change, entry: Entry, division: Division) -> None:
    """For text that has left a hot file. The agent may have learnt it twice, so a demoted copy loses it too."""
    if copies := demoted_copies(view, entry):
        supersede_cold(change, copies, division)
    else:
        # The whole entry chooses the place: the part may lack the word that made it private.
        path, placed = Destinations(view).of(entry)
        keep_superseded(change, path, placed._replace(text=division.named))


def retire_echoes(view: View, change: Change, entry: Entry, named: str) -> None:
    """What `distill` kept of the user's own words goes with the part that was retired."""
    statements = statements_of(named, entry.topic)
    for path, echo in distilled_entries(view):
        if echo.text != entry.text and (restated := restated_in(echo.text, statements)):
            supersede_cold(change, [(path, echo)], divide(echo.text, restated[0], new=""))


def distilled_entries(view: View) -> list[tuple[str, Entry]]:
    view = view.for_owner()
    postings = (p for lead in SAID + CORRECTED for p in view.note_postings(*all_terms(lead)))
    broken, found = view.problems(), view.entries_at(p for p in postings if p.file.kind == kinds.DOMAIN)
    return [(p.file.path, e) for p, e in found.items() if is_distilled(e.text) and p.file.path not in broken]


def rest_to_keep_hot(view: View, change: Change, entry: Entry, division: Division) -> str:
    """A rest that lacks the word which made its entry private goes to that domain, while that is known."""
    home = private_home(view, entry) if division.rest else ""
    rest = entry._replace(text=division.rest, section=records.DEMOTED)
    if not home or private_home(view, rest):
        return division.rest
    if not demoted_copies(view, entry):
        file_one(change, *Destinations(view).into(home, rest))
    return ""


def demoted_copies(view: View, entry: Entry) -> list[tuple[str, Entry]]:
    same, holders = wording(entry.in_full), view.for_owner().holding_all_of(as_given(entry.in_full))
    placed = (
        (path, old) for path, old in holders if path.startswith(places.KNOWLEDGE) and is_set_aside(path, old)
    )
    return [(path, old) for path, old in placed if wording(old.in_full) == same and not is_distilled(old.text)]


def keep_superseded(change: Change, path: str, entry: Entry) -> None:
    file_one(change, path, entry.retired())
    words = preview(masked_text(entry), 50)
    change.note(
        f'"{words}" no longer loads. It is kept under Superseded in {path}.',
        f"「{words}」不会再加载，原文保留在 {path} 的“已取代”一节。",
    )


def note_rest(change: Change, division: Division) -> None:
    """Where one part ends is a guess, so what stays is shown."""
    if rest := preview(division.rest, 200):
        change.note(f'The rest of that entry still loads: "{rest}"', f"那一条的其余部分照常加载：「{rest}」")
