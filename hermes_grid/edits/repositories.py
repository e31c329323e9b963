"""The domain of a repository: making it, and binding another to it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hermes_grid.edits.filing import editable_notes, free_domain_path
from hermes_grid.errors import GridError
from hermes_grid.formats.header_edit import new_domain_text, with_field, with_item, without_item
from hermes_grid.formats.headers import read_domain
from hermes_grid.index.view import View
from hermes_grid.store.repository import address_of, checkout_at, is_repository, short_name
from hermes_grid.store.writer import Change
from hermes_grid.text.terms import is_distinctive
from hermes_grid.text.vocabulary import is_everyday_keyword
from hermes_grid.text.yaml_edit import flow_list


def repository_at(folder: str) -> tuple[str, ...]:
    """Its names."""
    if (
        names := checkout_at(os.path.expanduser(folder)).names
        if os.path.isdir(os.path.expanduser(folder))
        else ()
    ):
        return names
    raise GridError(
        "this is no folder of a git repository. A home folder does not count as one. Check the path."
    ).at(folder)


def home_of_repository(view: View, change: Change, names: Sequence[str], named: str = "") -> str:
    """The path of its domain, which is made on first use. Of several, the writer may name one."""
    view = view.for_owner()
    paths = [file.path for file in view.domains_of(*names)]
    if not paths:
        return _create(view, change, names[0])
    chosen = view.subject_named(named) if named else None
    own = (path for path in paths if os.path.basename(path).startswith("repo-"))
    path = chosen.path if chosen and chosen.path in paths else next(own, paths[0])
    _add_place(change, path, names[0])  # it may have gained an origin, by which other clones know it
    return path


def _create(view: View, change: Change, place: str) -> str:
    name = short_name(place)
    path = free_domain_path(change.tree, f"repo {name}")
    # "shop" alone would load it in a chat about shopping.
    keywords = [name] if is_distinctive(name.lower()) and not is_everyday_keyword(name) else []
    keywords = keywords or [f"{name} {word}" for word in ("repo", "repository", "project", "仓库", "项目")]
    text = new_domain_text(view.tree.say("Repository {name}", name=name))
    change.write(
        path, with_field(with_field(text, "keywords", flow_list(keywords)), "places", flow_list([place]))
    )
    change.has_new_domain = True
    change.note("Started {path} for the repository {name}.", path=path, name=address_of(place))
    return path


def bind(change: Change, path: str, folders: Sequence[str]) -> None:
    for place in (repository_at(folder)[0] for folder in folders):
        _add_place(change, path, place)
        change.note(
            "Its rules now open work in the repository {name}. Elsewhere it comes only by keyword or search.",
            name=address_of(place),
        )


def unbind(change: Change, path: str, repositories: Sequence[str]) -> None:
    """Each is a folder, or a name as the header has it, since the folder may be gone."""
    for given in repositories:
        names = checkout_at(os.path.expanduser(given)).names if os.path.isdir(os.path.expanduser(given)) else ()
        bound = list(filter(is_repository, read_domain(path, editable_notes(change, path)).places))
        meant = [place for place in bound if place in names or given in (place, address_of(place))]
        if not meant:
            raise GridError(
                "it does not belong to '{given}'. Its repositories: {bound}",
                given=given,
                bound=list(map(address_of, bound)) or "—",
            ).at(change.tree.absolute(path))
        for place in meant:
            change.write(path, without_item(editable_notes(change, path).text, "places", place))


def _add_place(change: Change, path: str, place: str) -> None:
    notes = editable_notes(change, path)
    if place not in read_domain(path, notes).places:
        change.write(path, with_item(notes.text, "places", place))
