"""The graph of domains, projects and skills, with the entries behind each node."""

from __future__ import annotations

import os
import re
from typing import Any

from hermes_grid.documents import records
from hermes_grid.documents.records import Entry, Subject
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.store.projects import project_path
from hermes_grid.text.markup.inline import safe_html
from hermes_grid.text.markup.wikilinks import wikilink_targets
from hermes_grid.text.plain import clip
from hermes_grid.text.signs.credentials import without_credential
from hermes_grid.text.words.phrases import Message, keyword_keys

Json = dict[str, Any]
_MOST_ENTRIES = 40_000  # on the whole page; every node gets at least a few
_LONGEST_ENTRY = 3000
_HAS_MARKDOWN = re.compile(r"[*`\n]")


class Graph:
    def __init__(self, view: View) -> None:
        self.view = view
        self.nodes: list[Json] = []
        self._edges: dict[tuple[int, int], str] = {}
        self._numbers: dict[str, int] = {}  # by path
        self._domains = view.domains()
        self._keywords: dict[str, list[tuple[Subject, str]]] = {}
        for domain in self._domains:
            self._add_node(
                "domain", domain.path, domain.title, keywords=domain.all("keywords"), private=domain.is_private
            )
            for keyword in domain.all("keywords"):
                for key in keyword_keys(keyword):
                    self._keywords.setdefault(key, []).append((domain, keyword))
        self._add_projects()
        for domain in self._domains:
            self._fill(domain.path)
            self._connect(domain)

    def as_json(self) -> Json:
        return {"nodes": self.nodes, "edges": [[*pair, kind] for pair, kind in self._edges.items()]}

    def _add_node(self, kind: str, path: str, title: str, **facts: object) -> int:
        if path not in self._numbers:
            self._numbers[path] = len(self.nodes)
            self.nodes.append(
                {"kind": kind, "path": path, "title": clip(title, 200), "size": 0, "entries": [], **facts}
            )
        return self._numbers[path]

    def _add_projects(self) -> None:
        for file in self.view.projects():
            self._add_node("project", file.path, self.view.title_of(file) or file.path.split("/")[1])
            self._fill(file.path)

    def _connect(self, domain: Subject) -> None:
        own = self._numbers[domain.path]
        for name in domain.all("links"):
            self._add_edge(own, self._domain_named(name), "link")
        for project in domain.all("projects"):
            path = project_path(self.view.tree, project)[len(self.view.tree.home) + 1 :].replace(os.sep, "/")
            self._add_edge(own, self._numbers.get(path), "uses")
        for name in domain.all("skills"):
            if skill := self.view.subject_named(name, kinds.SKILL):
                self._add_edge(
                    own,
                    self._add_node("skill", skill.path, skill.title, keywords=skill.all("keywords")),
                    "uses",
                )
                self._fill(skill.path)

    def _add_edge(self, first: int, second: int | None, kind: str) -> None:
        if second is not None and first != second:
            pair = min(first, second), max(first, second)
            self._edges[pair] = self._edges.get(pair, kind) if kind == "bridge" else kind

    def _fill(self, path: str) -> None:
        number, entries = self._numbers[path], self.view.entries_of(path)
        shown = entries[: max(_MOST_ENTRIES // (len(self._domains) + 1), 5)]
        self.nodes[number] |= {"size": len(entries), "entries": [self._entry(number, entry) for entry in shown]}

    def _entry(self, holder: int, entry: Entry) -> Json:
        text = without_credential(clip(entry.text, _LONGEST_ENTRY))
        heading = self.view.tree.say(*records.HEADINGS.get(entry.section, ("", "")))
        described: Json = {"under": " · ".join(filter(None, [heading, entry.topic, entry.date]))}
        described |= {"html": safe_html(text)} if _HAS_MARKDOWN.search(text) else {"text": text}
        if self.nodes[holder]["kind"] == "domain" and (others := sorted(self._domains_in(text) - {holder})):
            described["bridges"] = others
            for other in others:
                self._add_edge(holder, other, "bridge")
        return described

    def _domains_in(self, text: str) -> set[int]:
        """The domains that an entry links to, or whose keywords it says."""
        message = Message(text)
        candidates = (pair for key in message.keys() & self._keywords.keys() for pair in self._keywords[key])
        said = {
            self._numbers[domain.path]
            for domain, keyword in candidates
            if message.says(keyword, domain.all("not"))
        }
        return said | {
            number for name in wikilink_targets(text) if (number := self._domain_named(name)) is not None
        }

    def _domain_named(self, name: str) -> int | None:
        domain = self.view.subject_named(name)
        return self._numbers[domain.path] if domain else None
