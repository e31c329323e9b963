"""Choose the domain in which an entry belongs."""

from __future__ import annotations

from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.recall.match import find_matches
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.domains import DomainFit, best_first
from hermes_grid.store import places


class Destinations:
    """It always sees private domains, or their text could land in public."""

    def __init__(self, view: View) -> None:
        self._view = view.for_owner()
        self._fit = DomainFit(self._view)
        self._broken = self._view.problems()

    def of(self, entry: Entry) -> str:
        """The domain that the entry's keywords or else its words point to, or the inbox."""
        query = Query("\n".join([*entry.headings, entry.text]))
        named = [m for m in find_matches(self._view, query) if m.keywords and m.file.kind == kinds.DOMAIN]
        named = [match for match in named if match.file.is_private] or named
        if len(named) > 1:
            named = best_first(named, self._fit.overlap(query))
        chosen = named[0] if named else self._fit.best(query)
        return chosen.file.path if chosen and self._can_take(chosen.file, query.text) else places.INBOX

    def _can_take(self, file: File, text: str) -> bool:
        if file.path in self._broken:
            return False
        return file.is_private or can_take(file, text)  # a refusal does a private note less harm than the inbox


def can_take(file: File, text: str) -> bool:
    """Whether the file's encoding has all of these characters."""
    return bool(file.encoding) and text.encode(file.encoding, "replace").decode(file.encoding) == text


def private_home(view: View, entry: Entry) -> str:
    """The path of a private domain whose keyword the entry says, or nothing."""
    matches = find_matches(view.for_owner(), Query("\n".join([*entry.headings, entry.text])))
    return next(
        (m.file.path for m in matches if m.keywords and m.file.is_private and m.file.kind == kinds.DOMAIN), ""
    )
