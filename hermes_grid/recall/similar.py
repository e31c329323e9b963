"""The older entries that a new one may replace. Which of them it does is for the agent or the user to say."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.messages import Message, verbatim
from hermes_grid.model import Entry
from hermes_grid.recall.fits import Fits
from hermes_grid.recall.note_list import Note, note_line
from hermes_grid.recall.overlap import overlap_with_notes
from hermes_grid.recall.query import Query
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.sameness import wording
from hermes_grid.text.terms import distinctive_terms, word_count
from hermes_grid.text.vocabulary import CALENDAR_WORDS

_MOST = 3
# What an older entry must share, against the weight of all the new one's words, and against the best.
_SHARE_OF_WORDS, _SHARE_OF_BEST = 0.12, 0.5
_SHARE_OF_THE_SAME_THING = 0.18  # or less, if both open with the same word
_FEWEST_WORDS = 2
_SUBJECT = 16  # characters
_LONGEST_OFFERED = 1000
_NOTICE_ROOM = 1200
_NOT_STATEMENTS = (model.LINKS, model.OPEN)


def older_entries(
    view: View,
    text: str,
    *,
    latest: str = "",
    among: tuple[str, ...] = (kinds.DOMAIN, kinds.HOT),
    is_wide: bool = False,
) -> list[tuple[str, Entry]]:
    """Path and entry, the most alike first, from files of these kinds and written no later than `latest`.

    Only those on the same thing, unless it `is_wide`, as for a model that was asked to look for corrections.
    """
    query = Query(text)
    overlap = overlap_with_notes(view, query)

    def may_be_meant(posting: Posting) -> bool:
        file = posting.file
        return file.kind in among and file.path != places.STARTER and not view.is_bound_elsewhere(file)

    same, subject, whole = wording(text), distinctive_terms(text[:_SUBJECT]), overlap.weight(overlap.holders)
    fits = {
        posting: fit
        for posting, fit in Fits(view, query, overlap, may_be_meant).of.items()
        if fit.is_telling and wording(fit.entry.text) != same and _may_be_quoted(fit.entry)
        if not latest or fit.entry.date <= latest
    }
    shares = {}
    for posting, fit in fits.items():
        terms = fit.terms - CALENDAR_WORDS
        characters = {term for term in overlap.shared.get(posting, ()) if len(term) == 1}
        share = overlap.weight(terms | characters) / whole if whole else 0
        shares_much = share >= _SHARE_OF_THE_SAME_THING and word_count(frozenset(terms)) >= _FEWEST_WORDS
        opens_alike = subject & terms & distinctive_terms(fit.entry.in_full[:_SUBJECT])
        if shares_much or (share >= _SHARE_OF_WORDS and (is_wide or opens_alike)):
            shares[posting] = share
    ranked = sorted(shares, key=lambda posting: (-shares[posting], posting.order()))[:_MOST]
    return [(p.file.path, fits[p].entry) for p in ranked if shares[p] >= _SHARE_OF_BEST * shares[ranked[0]]]


def on_the_same_thing(view: View, text: str) -> list[tuple[str, Entry]]:
    """Those that may come unasked here. What a guest said in another chat may not."""
    files = ((view.file_at(path), entry) for path, entry in older_entries(view, text, among=(kinds.DOMAIN,)))
    return [
        (f.path, entry) for f, entry in files if f and view.is_here(f) and not entry.is_past(view.tree.today)
    ]


def with_later_notes(view: View, note: Note) -> list[Note]:
    """For one that comes by its day. A later note may have moved that day, without correcting it."""
    alike = on_the_same_thing(view, note.entry.in_full)
    later = ((path, entry) for path, entry in alike if entry.date > note.entry.latest_date > "")
    words = [view.tree.say("its subject with an earlier note")]
    return [note, *(Note(path, entry, words) for path, entry in later)]


def may_replace(tree: Tree, older: list[tuple[str, Entry]]) -> list[Message]:
    """Lines for the result of a save."""
    older = [pair for pair in older if len(pair[1].text) <= _LONGEST_OFFERED]
    if not older:
        return []
    if tree.is_for_agent:
        lead = Message(
            "If this makes one of these older notes wrong, save again with `replaces` set to the outdated words"
        )
    else:
        lead = Message(
            "If this makes one of these older notes wrong, correct it. "
            'Run: {command[remember]} "the new fact" --replaces "the outdated words"'
        )
    return [lead, *(verbatim(note_line(tree, path, entry)) for path, entry in older)]


def notice_of_older(view: View, saved: tuple[str, ...]) -> str:
    """The same for the next turn, when the host's own tool saved them and its result was not ours to write."""
    tree = view.tree
    lines: list[str] = []
    for text in saved:
        older = [(path, entry) for path, entry in older_entries(view, text) if entry.text not in saved]
        block = [tree.say('You saved "{text}". Before it:', text=preview(text))]
        block += [note_line(tree, path, entry) for path, entry in older]
        if older and len("\n".join(lines + block)) <= _NOTICE_ROOM:
            lines += block
    lead = tree.say(
        "## Outdated now?\n"
        "If so, call grid_remember with the new fact, and `replaces` set to the outdated words."
    )
    return "\n".join([lead, *lines]) if lines else ""


def _may_be_quoted(entry: Entry) -> bool:
    return not (entry.is_suspect or entry.section in _NOT_STATEMENTS or holds_credential(entry.text))
