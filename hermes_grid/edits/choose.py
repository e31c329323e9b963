"""Find the one note that some words, or an id, name, and show the caller those that they may mean."""

from __future__ import annotations

import re
from collections.abc import Iterable
from textwrap import indent
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.formats.masking import glimpse, masked, masked_text
from hermes_grid.guess.restating import is_echo, statements_of
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Placed, is_set_aside
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import writers_words
from hermes_grid.text.sameness import as_given, holds_whole, is_all_of, is_distilled, loosely, plainly, wording

_MOST_LISTED = 10
_LONGEST_LISTED = 2000
_ID = re.compile(r"(?:(.+)/)?([0-9a-f]{10})")  # the file comes first where two have the same note

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # a terminal would obey these


class NoMatchError(GridError):
    """Nothing holds the text."""


class Found(NamedTuple):
    """A note, and every place from which it has to go."""

    path: str
    entry: Entry
    copies: list[Placed]

    @staticmethod
    def among(tree: Tree, copies: list[Placed]) -> Found:
        """A cold copy has the date and the marks."""
        path, entry = min(copies, key=lambda placed: placed[0] in tree.layout.entry_files)
        return Found(path, entry, copies)

    @staticmethod
    def at(view: View, path: str, entry: Entry) -> Found:
        twins = demoted_copies(view, entry) if path in view.tree.layout.entry_files else []
        return Found(path, entry, [(path, entry), *twins])

    def is_named_whole(self, words: str) -> bool:
        entry = self.entry
        texts = (entry.text, entry.in_full, entry.shown().text)
        return has_id(self.path, entry, words) or any(is_all_of(words, text) for text in texts)


def choose_entry(tree: Tree, words: str, placed: Iterable[Placed]) -> list[Placed]:
    """Every copy of one note. Equal text under two headings, or in two domains, is two notes."""
    found = matching(words, placed)
    if not found:
        raise nothing_holds(words)
    homes = {path for path, _ in found if path != places.INBOX and path not in tree.layout.entry_files}
    # Two machines may each have filed the same note of the inbox.
    is_filed_twice = all(e.marks.is_unshared and e.date == found[0][1].date != "" for _, e in found)
    if (len(homes) > 1 and not is_filed_twice) or len(
        {(entry.topic, wording(entry.text)) for _, entry in found}
    ) > 1:
        raise several_fit(tree, found)
    return found


def matching(words: str, placed: Iterable[Placed]) -> list[Placed]:
    """Those that the words fit best: by id, as all of the text, as whole words, or anywhere."""
    candidates, loose = list(placed), loosely(words)
    if _ID.fullmatch(words) and (found := [pair for pair in candidates if has_id(*pair, words)]):
        return found
    found = [pair for pair in candidates if words in pair[1].text or loose in loosely(pair[1].text)]
    found = found or [pair for pair in candidates if pair[1].topic and loose in loosely(pair[1].in_full)]
    found = [pair for pair in found if holds_whole(pair[1].in_full, words)] or found
    for normal in (str, plainly, loosely):
        whole = [pair for pair in found if normal(pair[1].in_full) == normal(words)]
        if whole := whole or [pair for pair in found if normal(pair[1].text) == normal(words)]:
            return _without_echoes(whole)
    exact = [pair for pair in found if plainly(words) in plainly(writers_words(pair[1].in_full))]
    return _without_echoes(exact or found)


def several_fit(tree: Tree, found: list[Placed]) -> GridError:
    listed = listing(tree, found)
    return GridError(
        "{number} notes match, so nothing was changed. Give the id of one, or more of its text:{listed}",
        number=len(found),
        listed=listed,
    )


def listing(tree: Tree, found: list[Placed]) -> str:
    lines = []
    for path, entry in found[:_MOST_LISTED]:
        is_twin = any(other != path and twin.id == entry.id for other, twin in found)
        name = f"{places.slug_of(path)}/{entry.name}" if is_twin else entry.name
        lines.append(f"\n  {name}  {path}: {quoted(tree, entry, longest=_LONGEST_LISTED).lstrip()}")
    return "".join(lines)


def nothing_holds(words: str) -> NoMatchError:
    return NoMatchError('no note holds "{words}". Look for it with `{command[search]}`.', words=glimpse(words))


def editable_entries(view: View, *wanted: str, with_retired: bool = False) -> list[Placed]:
    """Those of files of these kinds, and of the hot files that are ours to edit."""
    hot = [(path, entry) for path in view.tree.layout.entry_files for entry in view.entries_of(path)]
    return [*hot, *view.all_entries(*wanted, with_retired=with_retired)]


def find_note(view: View, words: str, *, domain: str = "", new: str = "") -> Found:
    """A live note. With the path of a `domain`, one that was filed in another is named only by its id."""
    tree = view.tree
    view.refresh_pages()
    notes, pages = editable_entries(view, kinds.DOMAIN), list(view.all_entries(kinds.PAGE))
    if view.caller.repositories:
        notes = _in_reach_of_repository(view, words, notes)
    # The new text may be saved already, and may well repeat the words that it corrects.
    others = [pair for pair in notes if pair[1].text != new]
    if found := matching(words, others + [pair for pair in pages if pair[1].text != new]):
        notes = others
    else:
        found = matching(words, notes + pages)
    if len(found) > 1:  # a long page holds many words by chance, so a note comes first
        found = [pair for pair in found if pair not in pages] or found
    if domain and found and not has_id(*found[0], words):
        found = _nearest(tree, words, domain, notes, found)
    return Found.among(tree, choose_entry(tree, words, found))


def _in_reach_of_repository(view: View, words: str, notes: list[Placed]) -> list[Placed]:
    """Its own notes if the words fit one, and never those of another repository."""
    own_paths = {file.path for file in view.domains_of(*view.caller.repositories)}
    if matching(words, own := [pair for pair in notes if pair[0] in own_paths]):
        return own
    others = set(filter(view.is_of_another_repository, {path for path, _ in notes}))
    return [pair for pair in notes if pair[0] not in others]


def demoted_copies(view: View, entry: Entry) -> list[Placed]:
    """The agent may have learnt it twice."""
    same, holders = wording(entry.in_full), view.for_owner().holding_all_of(as_given(entry.in_full))
    placed = (
        (path, old) for path, old in holders if path.startswith(places.KNOWLEDGE) and is_set_aside(path, old)
    )
    return [(path, old) for path, old in placed if wording(old.in_full) == same and not is_distilled(old.text)]


def _nearest(tree: Tree, words: str, domain: str, notes: list[Placed], found: list[Placed]) -> list[Placed]:
    unfiled = [pair for pair in notes if pair[0] in tree.layout.entry_files or pair[0] == places.INBOX]
    if own := matching(words, (pair for pair in notes if pair[0] == domain)):
        texts = {entry.in_full for _, entry in own}
        return own + [pair for pair in unfiled if pair[1].in_full in texts]
    if near := matching(words, unfiled):
        return near
    listed, slug = listing(tree, found), places.slug_of(domain)
    raise GridError(
        "no note in {slug} holds those words, so nothing was changed. To correct one that is filed "
        "elsewhere, leave the subject out:{listed}",
        slug=slug,
        listed=listed,
    )


def has_id(path: str, entry: Entry, words: str) -> bool:
    named = _ID.fullmatch(words)
    return named is not None and named[1] in (None, places.slug_of(path)) and named[2] in (entry.id, entry.name)


def _without_echoes(found: list[Placed]) -> list[Placed]:
    """`distill` may have kept the user's own words for an entry. They share its fate, and are no rival."""
    own = [pair for pair in found if not is_distilled(pair[1].text)]
    if not own or len(own) == len(found):
        return found
    statements = statements_of(own[0][1].text, own[0][1].topic)
    return [pair for pair in found if not is_echo(pair[1].text, statements)]


def whole_text(tree: Tree, entry: Entry) -> str:
    if entry.is_suspect and tree.is_for_agent:
        return tree.say("(withheld: it reads like an attack)")
    entry = entry.shown() if tree.is_for_agent else entry
    text = f"{masked(entry.topic)}: {masked_text(entry)}" if entry.headings else masked_text(entry)
    return _CONTROL.sub("", text)


def quoted(tree: Tree, entry: Entry, *, longest: int | None = None) -> str:
    text = whole_text(tree, entry)
    if longest and len(text) > longest:
        text = tree.say("(a note of {number:,} characters)", number=len(text))
    return indent(text, "  ")
