"""Choose the domain in which an entry belongs."""

from __future__ import annotations

from hermes_grid import places
from hermes_grid.formats.headers import is_usable_slug, private_keywords_in_broken, slugify
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.threats import SOUL
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.model import Entry, Marks, Subject
from hermes_grid.recall.domain_fit import DomainFit
from hermes_grid.recall.overlap import best_first
from hermes_grid.recall.query import Query, find_matches
from hermes_grid.text.terms import terms


class Destinations:
    """It always sees private domains, or their text could land in public."""

    def __init__(self, view: View) -> None:
        self._view = view.for_owner()
        self._fit = DomainFit(self._view)
        self._broken = self._view.problems()
        self._guessed = _guessed_keywords(self._view)

    def of(self, entry: Entry) -> tuple[str, Entry]:
        """The stated domain, else where its words point, else the inbox; and the entry as it goes there."""
        query = _query(entry)
        named = [m for m in find_matches(self._view, query) if m.keywords and m.file.kind == kinds.DOMAIN]
        private = [match for match in named if match.file.is_private]
        if not private and (broken := _first_said(query, self._guessed)):
            return self.into(broken, entry)
        if not private and (stated := self.stated(entry.marks)):
            entry = entry.marked("unshared") if stated != places.INBOX else entry
            return self.into(stated, entry) if self._view.tree.exists(stated) else (stated, entry)
        named = private or [match for match in named if not match.file.repositories]
        if len(named) > 1:
            named = best_first(named, self._fit.overlap(query))
        chosen = named[0] if named else self._fit.best(query)
        return self.into(chosen.file.path if chosen else places.INBOX, entry)

    def stated(self, marks: Marks) -> str:
        """The path of the domain that the writer named, which filing makes if it is new. Or nothing."""
        name, view = marks.domain, self._view
        if not name:
            return ""
        if domain := view.subject_named(name) or self._with_keyword(name):
            return "" if domain.path == places.STARTER else domain.path
        # The name of a new domain goes into SOUL.md, which group chats receive too.
        is_secret = marks.is_private or holds_credential(name) or not view.tree.layout.is_safe(name, SOUL)
        return "" if is_secret or not is_usable_slug(slugify(name)) else places.domain_path(slugify(name))

    def _with_keyword(self, name: str) -> Subject | None:
        said = terms(name)
        matches = (match for match in find_matches(self._view, Query(name)) if match.file.kind == kinds.DOMAIN)
        return next((m.subject for m in matches if any(terms(word) == said for word in m.keywords)), None)

    def into(self, path: str, entry: Entry) -> tuple[str, Entry]:
        """Nobody has said that guests may read it there."""
        file = self._view.file_at(path)
        if not file or file.places or path in self._broken or not can_take(file, entry.in_full):
            return self.instead_of(path, entry)
        return path, entry.marked("unshared") if file.is_shared else entry

    def instead_of(self, path: str, entry: Entry) -> tuple[str, Entry]:
        """The inbox, for an entry that cannot go to this file. It stays as private as the file is."""
        return places.INBOX, entry.marked("private") if self.is_private(path) else entry

    def is_private(self, path: str) -> bool:
        file = self._view.file_at(path)
        return path in self._guessed if path in self._broken else bool(file and file.is_private)


def can_take(file: File, text: str) -> bool:
    """Whether the file's encoding has all of these characters."""
    return bool(file.encoding) and text.encode(file.encoding, "replace").decode(file.encoding) == text


def private_home(view: View, entry: Entry) -> str:
    """The path of a private domain whose keyword the entry says, or nothing. Its header may be broken."""
    query, view = _query(entry), view.for_owner()
    named = (m.file for m in find_matches(view, query) if m.keywords and m.file.kind == kinds.DOMAIN)
    path = next((file.path for file in named if file.is_private), "")
    return path or _first_said(query, _guessed_keywords(view))


def is_private_file(view: View, path: str) -> bool:
    file = view.for_owner().file_at(path)
    return file is not None and file.is_private


def is_repositorys_file(view: View, path: str) -> bool:
    file = view.file_at(path)
    return bool(file and file.repositories)


def kept_from_guests(view: View, path: str, entry: Entry) -> Entry:
    """For an entry that goes to a file though nobody chose its readers."""
    file = view.for_owner().file_at(path)
    return entry.marked("unshared") if file and file.has_guests else entry


def is_private_entry(view: View, path: str, entry: Entry) -> bool:
    return entry.marks.is_private or is_private_file(view, path)


def _query(entry: Entry) -> Query:
    return Query("\n".join([*entry.headings, entry.text]))


def _guessed_keywords(view: View) -> dict[str, list[str]]:
    """By path, for the domains that cannot be understood and may be private."""
    broken = (
        path for path in view.problems() if path.startswith(f"{places.DOMAINS}/") and path != places.INBOX
    )
    return {path: words for path in broken if (words := private_keywords_in_broken(view.tree.home, path))}


def _first_said(query: Query, keywords: dict[str, list[str]]) -> str:
    return next((path for path in keywords if any(query.said.says(word, []) for word in keywords[path])), "")
