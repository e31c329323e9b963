"""The graph of domains, projects and skills."""

from __future__ import annotations

from hermes_grid.documents.records import Subject
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.overview.page.files import Json, listed_files, paths_used_by
from hermes_grid.text.markup.wikilinks import wikilink_targets
from hermes_grid.text.words.phrases import Said, keyword_keys

_MOST_ENTRIES = 40_000  # that are searched for bridges; every domain gets at least a few


class Bridges:
    """Finds the domains that an entry links to, or whose keywords it says."""

    def __init__(self, view: View, texts: list[str] | None = None) -> None:
        """It is quicker to set up for a few `texts`, if they are all that it will be asked about."""
        self._view = view
        files = view.files(kinds.DOMAIN) if texts is None else _named_in(view, "\n\n".join(texts))
        self._keywords: dict[str, list[tuple[Subject, str]]] = {}
        for domain in view.subjects(files).values():
            for keyword in domain.all("keywords"):
                for key in keyword_keys(keyword):
                    self._keywords.setdefault(key, []).append((domain, keyword))

    def paths_from(self, holder: str, text: str) -> list[str]:
        message = Said(text)
        candidates = (pair for key in message.keys() & self._keywords.keys() for pair in self._keywords[key])
        said = {domain.path for domain, keyword in candidates if message.says(keyword, domain.all("not"))}
        linked = filter(None, map(self._view.subject_named, wikilink_targets(text)))
        return sorted((said | {domain.path for domain in linked}) - {holder})


def _named_in(view: View, text: str) -> list[File]:
    return [file for file, _ in view.triggers(Said(text).keys()) if file.kind == kinds.DOMAIN]


def graph(view: View) -> Json:
    domains, bridges = view.domains(), Bridges(view)
    edges: dict[tuple[str, str], str] = {}
    for domain in domains:
        entries = view.entries_of(domain.path)[: max(_MOST_ENTRIES // len(domains), 5)]
        linked = filter(None, map(view.subject_named, domain.all("links")))
        ends = {path: "bridge" for entry in entries for path in bridges.paths_from(domain.path, entry.text)}
        ends |= {other.path: "link" for other in linked} | dict.fromkeys(paths_used_by(view, domain), "uses")
        for path, kind in ends.items():
            pair = min(domain.path, path), max(domain.path, path)
            edges[pair] = edges.get(pair, kind) if kind == "bridge" else kind
    used = {path for pair in edges for path in pair}
    nodes = [
        file
        for file in listed_files(view)
        if file["kind"] in (kinds.DOMAIN, "project") or (file["kind"] == kinds.SKILL and file["path"] in used)
    ]
    numbers = {node["path"]: number for number, node in enumerate(nodes)}
    drawn = ((a, b, kind) for (a, b), kind in edges.items() if a != b and a in numbers and b in numbers)
    return {"nodes": nodes, "edges": [[numbers[a], numbers[b], kind] for a, b, kind in drawn]}
