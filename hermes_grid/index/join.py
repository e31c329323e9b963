"""Join the rows that a user wrote by hand to the domains that they mean."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from hermes_grid.documents import generated
from hermes_grid.documents.hand_routes import HandRoute, read_hand_routes
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.load import insert_subject
from hermes_grid.index.queries import Index
from hermes_grid.store import layout
from hermes_grid.store.files import read_text

_SKILL_NAME = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")


class Resolver:
    """Finds the domain that a hand-written row means."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.files: dict[str, int] = dict(index.db.execute("SELECT path, id FROM files WHERE kind = 'domain'"))

    def domain_of(self, route: HandRoute) -> int | None:
        paths = [path for written in route.files if (path := knowledge_path(written))]
        if paths:
            return next((self.files[path] for path in paths if path in self.files), None)
        # A row may say only "load that domain", and then one of its keywords is the domain's name.
        names = [*route.names, *(route.fields.get("keywords", []) if route.is_row else [])]
        return next(filter(None, (self.index.file_named(name) for name in names)), None)

    def skills_of(self, route: HandRoute) -> list[str]:
        words = (name for name in route.names if route.is_row and not self.index.file_named(name))
        return [
            name for name in words if _SKILL_NAME.fullmatch(name) or self.index.file_named(name, schema.SKILL)
        ]


def hand_routes(index: Index) -> Iterator[tuple[str, HandRoute]]:
    """The index comes first, because its section titles are names that SOUL.md rows may use."""
    for path, block in generated.BLOCKS.items():
        try:
            text = generated.Block(read_text(index.tree.home, path) or "", block).outside
        except GridError:
            continue  # `check` reports it
        for route in read_hand_routes(text, has_sections=path == layout.INDEX):
            yield path, route


def knowledge_path(written: str) -> str:
    """A path as a user wrote it, made relative to the home. Empty if it is no file of the knowledge folders."""
    path = posixpath.normpath(written.replace("\\", "/"))
    _, found, rest = f"/{path}".rpartition(f"/{layout.KNOWLEDGE}/")
    if found and not path.startswith("../../"):
        path = f"{layout.KNOWLEDGE}/{rest}"
    elif "/" not in path or path.startswith(("domains/", "../domains/")):
        path = f"{layout.DOMAINS}/{path.removeprefix('../').removeprefix('domains/')}"
    is_elsewhere = path.startswith(f"{layout.ARCHIVE}/") or path.endswith(("/domain-index.md", "/SKILL.md"))
    return path if path.startswith(f"{layout.KNOWLEDGE}/") and not is_elsewhere else ""


def join(index: Index) -> None:
    for table in ("subjects", "triggers", "names"):
        index.db.execute(f"DELETE FROM {table} WHERE by_hand")
    resolver = Resolver(index)
    routes = [route for _, route in hand_routes(index)]
    paths = {knowledge_path(written) for route in routes for written in route.files}
    index.set_meta(
        "outside domains", "\n".join(sorted(p for p in paths if p and not p.startswith(layout.DOMAINS)))
    )
    joined: dict[int, list[HandRoute]] = {}
    for route in routes:
        skills = resolver.skills_of(route) if route.is_row and route.names else []
        file = resolver.domain_of(route)
        if file is None:
            file = next(filter(None, (index.file_named(name, schema.SKILL) for name in skills)), None)
        elif not route.is_row:
            index.add_names(file, route.names)
        if file is not None and file != resolver.files.get(layout.INBOX):
            route.fields.setdefault("skills", []).extend(skills)
            joined.setdefault(file, []).append(route)
    for file, subject in index.subjects(list(joined)).items():
        _insert_by_hand(index, file, subject, joined[file])


def _insert_by_hand(index: Index, file: int, subject: Subject, routes: list[HandRoute]) -> None:
    for route in routes:
        for name, values in route.fields.items():
            known = subject.all(name)
            subject.by_hand.setdefault(name, []).extend(v for v in dict.fromkeys(values) if v not in known)
    if any(subject.by_hand.values()):
        insert_subject(index, file, subject, [], by_hand=True)
