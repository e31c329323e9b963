"""An earlier version names the text that took its place. Following those names leads to the current one."""

from hermes_grid.documents.records import Entry, Placed
from hermes_grid.index.view import View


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
