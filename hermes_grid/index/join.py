"""Join the rows that a user wrote by hand to the domains that they mean."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hermes_grid import places
from hermes_grid.errors import GridError
from hermes_grid.formats import generated
from hermes_grid.formats.hand_routes import HandRoute, knowledge_path, read_hand_routes
from hermes_grid.index import kinds
from hermes_grid.index.database import Database
from hermes_grid.index.load import insert_subject
from hermes_grid.model import Subject
from hermes_grid.store.files import read_text
from hermes_grid.text.fold import name_keys

_SKILL_NAME = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)+")


class _Resolver:
    """Finds the domain that a hand-written row means."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.files: dict[str, int] = dict(db.execute("SELECT path, id FROM files WHERE kind = 'domain'"))

    def domain_of(self, route: HandRoute) -> int | None:
        paths = [path for written in route.files if (path := knowledge_path(written))]
        if paths:
            return next((self.files[path] for path in paths if path in self.files), None)
        # A row may say only "load that domain", and then one of its keywords is the domain's name.
        names = [*route.names, *(route.fields.get("keywords", []) if route.is_row else [])]
        return next(filter(None, (self.db.file_named(name) for name in names)), None)

    def skills_of(self, route: HandRoute) -> list[str]:
        words = (name for name in route.names if route.is_row and not self.db.file_named(name))
        return [name for name in words if _SKILL_NAME.fullmatch(name) or self.db.file_named(name, kinds.SKILL)]


def _hand_routes(db: Database) -> Iterator[tuple[str, HandRoute]]:
    """The index comes first, because its section titles are names that SOUL.md rows may use."""
    for path, block in generated.BLOCKS.items():
        try:
            text = generated.GeneratedBlock(read_text(db.tree.home, path) or "", block).outside
        except GridError:
            continue  # `check` reports it
        for route in read_hand_routes(text, has_sections=path == places.INDEX):
            yield path, route


def loose_routes(db: Database) -> list[tuple[str, HandRoute]]:
    resolver = _Resolver(db)
    return [(path, route) for path, route in _hand_routes(db) if not resolver.domain_of(route)]


def join(db: Database) -> None:
    for table in ("subjects", "triggers", "names"):
        db.execute(f"DELETE FROM {table} WHERE by_hand")
    resolver = _Resolver(db)
    routes = [route for _, route in _hand_routes(db)]
    paths = {knowledge_path(written) for route in routes for written in route.files}
    db.set_meta(
        "outside domains", "\n".join(sorted(p for p in paths if p and not p.startswith(places.DOMAINS)))
    )
    joined: dict[int, list[HandRoute]] = {}
    for route in routes:
        skills = resolver.skills_of(route) if route.is_row and route.names else []
        file = resolver.domain_of(route)
        if file is None:
            file = next(filter(None, (db.file_named(name, kinds.SKILL) for name in skills)), None)
        elif not route.is_row:
            keys = [(key, file) for name in route.names for key in name_keys(name)]
            db.execute_many("INSERT OR IGNORE INTO names VALUES (?, ?, 1)", keys)
        if file is not None and file != resolver.files.get(places.INBOX):
            route.fields.setdefault("skills", []).extend(skills)
            joined.setdefault(file, []).append(route)
    for file, subject in db.subjects(list(joined)).items():
        _insert_by_hand(db, file, subject, joined[file])


def _insert_by_hand(db: Database, file: int, subject: Subject, routes: list[HandRoute]) -> None:
    for route in routes:
        for name, values in route.fields.items():
            known = subject.all(name)
            subject.by_hand.setdefault(name, []).extend(v for v in dict.fromkeys(values) if v not in known)
    if any(subject.by_hand.values()):
        insert_subject(db, file, subject, [], by_hand=True)
