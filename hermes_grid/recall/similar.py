"""The older entries that a new one may replace. Which of them it does is for the agent or the user to say."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.messages import Message, verbatim
from hermes_grid.model import Entry
from hermes_grid.recall.note_list import note_line
from hermes_grid.recall.overlap import WORD, overlap_with_notes, related_fits
from hermes_grid.recall.query import Query
from hermes_grid.store.tree import Tree
from hermes_grid.text.plain import preview
from hermes_grid.text.sameness import wording

_MOST = 3
# What an older entry must score, against the weight of all the new one's words, and against the best.
_SHARE_OF_WORDS, _SHARE_OF_BEST = 0.12, 0.5
_LONGEST_OFFERED = 1000
_NOTICE_ROOM = 1200
_NOT_STATEMENTS = (model.LINKS, model.OPEN)


def older_entries(
    view: View, text: str, *, latest: str = "", among: tuple[str, ...] = (kinds.DOMAIN, kinds.HOT)
) -> list[tuple[str, Entry]]:
    """Path and entry, the most alike first, from files of these kinds and written no later than `latest`."""
    query = Query(text)
    overlap = overlap_with_notes(view, query)

    def may_be_meant(posting: Posting) -> bool:
        file = posting.file
        return file.kind in among and file.path != places.STARTER and not view.is_bound_elsewhere(file)

    fits = related_fits(view, query, overlap, may_be_meant)
    entries, same = view.entries_at(p for p in fits if fits[p].evidence == WORD), wording(text)
    others = [p for p, entry in entries.items() if wording(entry.text) != same and _may_be_quoted(entry)]
    others = [posting for posting in others if not latest or entries[posting].date <= latest]
    others.sort(key=lambda posting: (-fits[posting].score, posting.order()))
    if not others:
        return []
    needed = max(_SHARE_OF_WORDS * overlap.weight(overlap.holders), _SHARE_OF_BEST * fits[others[0]].score)
    return [(p.file.path, entries[p]) for p in others[:_MOST] if fits[p].score >= needed]


def may_replace(tree: Tree, older: list[tuple[str, Entry]]) -> list[Message]:
    """Lines for the result of a save."""
    older = [pair for pair in older if len(pair[1].text) <= _LONGEST_OFFERED]
    if not older:
        return []
    if tree.is_for_agent:
        how = Message("save again with `replaces` set to the outdated words")
    else:
        how = Message('run: {command[remember]} "the new fact" --replaces "the outdated words"')
    lead = Message("If this makes one of these older entries wrong, {how}", how=how)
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
