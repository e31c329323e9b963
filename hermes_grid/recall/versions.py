"""Earlier versions of a note: which text is current, and when an earlier one comes beneath it."""

from collections.abc import Iterable
from typing import NamedTuple

from hermes_grid import guess, model
from hermes_grid.guess.urgency import EARLIER_SAFETY, SAFETY, STATED_LIMIT, STATED_SAFETY
from hermes_grid.index import kinds
from hermes_grid.index.view import Posting, View
from hermes_grid.model import Entry, Placed
from hermes_grid.recall.note_list import Note
from hermes_grid.recall.overlap import Overlap, is_telling
from hermes_grid.recall.query import Query
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import is_amended
from hermes_grid.text.plain import one_line
from hermes_grid.text.terms import all_terms, is_distinctive, stands_for, word_count

_SHARE_NEEDED = 0.15  # of the message's telling words; a long one shares a word with some version by chance
_MOST_LIVE_HOLDERS = 100  # a commoner word tells nothing about one version
_MOST_TRIED = 30


class Versions:
    def __init__(self, view: View) -> None:
        self._view = view
        self._by_key: dict[str, list[Placed]] = {}

    def current(self, version: Entry) -> list[Placed]:
        """Several, if a long entry is now read in parts. None, if it was retired or edited by hand."""
        if version.marks.is_settled:
            return []
        live: dict[str, Placed] = {}
        waiting, seen = list(version.marks.successors), set(version.marks.successors)
        for key in waiting:
            if key not in self._by_key:
                self._by_key[key] = self._view.entries_keyed(key)
            notes = self._by_key[key]
            if own := [placed for placed in notes if not placed[1].is_superseded]:
                live[key] = own[0]
                continue
            further = [later for _, entry in notes for later in entry.marks.successors if later not in seen]
            waiting += further
            seen.update(further)
        return list(live.values())


def versions_before(view: View, entry: Entry) -> list[Placed]:
    """Every earlier version that leads to this text, the nearest first."""
    by_successor: dict[str, list[Placed]] = {}
    for placed in view.earlier_versions():
        for key in placed[1].marks.successors:
            by_successor.setdefault(key, []).append(placed)
    found, keys = [], [entry.key]
    for key in keys:
        earlier = by_successor.pop(key, [])
        found += earlier
        keys += [version.key for _, version in earlier]
    return list(dict.fromkeys(found))


class Earlier(NamedTuple):
    path: str
    entry: Entry
    current: list[Placed]
    words: list[str]  # of the message, which the current text lacks


def version_asked_for(view: View, query: Query, overlap: Overlap) -> Earlier | None:
    """The one that shares most with the message, and of equals the newest."""
    telling = frozenset(filter(is_distinctive, query.terms))
    shared: dict[Posting, set[str]] = {}
    for term in telling:
        for posting in view.versions_holding(term) if overlap.counts[term] <= _MOST_LIVE_HOLDERS else []:
            shared.setdefault(posting, set()).add(term)
    here = (posting for posting in shared if not view.is_bound_elsewhere(posting.file))
    entries, versions = view.entries_at(here), Versions(view)
    for posting, real_words in view.words_at(entries).items():
        shared[posting] = {term for term in shared[posting] if is_telling(term, real_words)}
    live = {frozenset(terms) for terms in overlap.shared.values()}
    wanted = [
        p
        for p, entry in entries.items()
        if not (entry.marks.is_settled or any(shared[p] <= terms for terms in live))
    ]
    ranked = sorted(
        wanted, key=lambda p: (overlap.weight(shared[p]), *_age(entries[p]), p.order()), reverse=True
    )
    for posting in ranked[:_MOST_TRIED]:
        current = _current(view, versions, entries[posting])
        now = all_terms("\n".join(entry.in_full for _, entry in current))
        own = {term for term in shared[posting] if not any(stands_for(term, other) for other in now)}
        if current and own and _is_enough(query, telling, own):
            return Earlier(posting.file.path, entries[posting], current, query.words(own))
    return None


def limits_left_behind(view: View) -> list[Earlier]:
    """The newest first. A limit is settled once a live note has its words, or the version is forgotten."""
    candidates = view.standing_entries(EARLIER_SAFETY)
    if not candidates:
        return []
    cold = (pair for grade in (STATED_SAFETY, STATED_LIMIT, SAFETY) for pair in view.standing_entries(grade))
    live = [pair for pair in (*view.all_entries(kinds.HOT), *cold) if not pair[1].marks.is_hearsay]
    known = [limit for _, entry in live for limit in guess.lasting.limits_in(entry)]
    found, versions = [], Versions(view)
    for path, entry in sorted(candidates, key=lambda pair: _age(pair[1]), reverse=True):
        # Another note must open with the same word, or it may be about another person.
        limits = [
            own
            for own in guess.lasting.limits_in(entry)
            if not is_among(own, (k for k in known if k[:1] == own[:1]))
        ]
        if limits and (current := _current(view, versions, entry)):
            known += limits
            now = [
                limit
                for _, each in current
                if not each.marks.is_hearsay
                for limit in guess.lasting.limits_in(each)
            ]
            if not all(is_among(limit, now) for limit in limits):
                found.append(Earlier(path, entry, current, []))
    return found


def is_among(limit: list[str], others: Iterable[list[str]]) -> bool:
    return any(set(limit) <= set(other) for other in others)


def _current(view: View, versions: Versions, entry: Entry) -> list[Placed]:
    """A version loads only beneath a text that does."""
    current = [] if entry.is_suspect else versions.current(entry)
    return [] if any(each.is_suspect or each.is_past(view.tree.today) for _, each in current) else current


def _is_enough(query: Query, telling: frozenset[str], own: set[str]) -> bool:
    if word_count(frozenset(own)) >= _SHARE_NEEDED * word_count(telling):
        return True
    in_sentences = (
        (word_count(frozenset(own & terms)), word_count(telling & terms)) for terms in query.sentences
    )
    return any(shared >= max(2, total / 2) for shared, total in in_sentences)


def _age(entry: Entry) -> tuple[str, str, int]:
    return entry.marks.retired_on, entry.date, entry.start


def beneath_current(tree: Tree, version: Earlier) -> Note:
    (path, first), old = version.current[0], version.entry.shown()
    now = "\n".join(entry.shown().in_full for _, entry in version.current)
    label = tree.say(
        "Earlier version {name}, replaced {retired_on}: ",
        name=version.entry.name,
        retired_on=old.marks.retired_on,
    )
    # On a line of its own, a correction of the old text would seem to win over the current one.
    was = one_line(old.in_full) if is_amended(old.text) else old.in_full
    entry = first._replace(text=f"{now}\n{label}{was}", headings=(), section=model.DEMOTED)
    return Note(path, entry, version.words)
