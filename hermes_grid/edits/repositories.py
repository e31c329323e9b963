"""The domain of a repository: making it, and binding another to it."""

from __future__ import annotations

import os
from collections.abc import Sequence

from hermes_grid import places
from hermes_grid.edits.filing import editable_notes, free_domain_path
from hermes_grid.errors import GridError
from hermes_grid.formats.header_edit import new_domain_text, with_field, with_item, without_item
from hermes_grid.formats.headers import read_domain
from hermes_grid.index.view import View
from hermes_grid.store.repository import address_of, checkout_at, is_repository, short_name
from hermes_grid.store.writer import Change
from hermes_grid.text.yaml_edit import flow_list

_OF_CODE = ("repo", "repository", "project", "code", "仓库", "项目", "代码")


def repository_at(folder: str) -> tuple[str, ...]:
    """Its names."""
    if names := _names_at(folder):
        return names
    raise GridError(
        "this is no folder of a git repository. A home folder does not count as one. Check the path."
    ).at(folder)


def _names_at(folder: str) -> tuple[str, ...]:
    folder = os.path.expanduser(folder)
    return checkout_at(folder).names if os.path.isdir(folder) else ()


def home_of_repository(view: View, change: Change, names: Sequence[str], named: str = "") -> str:
    """The path of its own domain, which is made on first use, or of another of its domains that is named."""
    view = view.for_owner()
    files, chosen = view.domains_of(*names), view.subject_named(named) if named else None
    for file in files:
        if names[0] not in file.places:  # it has gained an origin, and its folder may be reused for another
            _add_place(change, file.path, names[0])
            change.write(file.path, without_item(editable_notes(change, file.path).text, "places", names[1]))
    paths = [file.path for file in files if chosen and file.path == chosen.path]
    paths += [file.path for file in files if places.slug_of(file.path).startswith("repo-")]
    paths += [file.path for file in files if set(file.places) <= set(names)]
    return paths[0] if paths else _create(view, change, names[0])


def _create(view: View, change: Change, place: str) -> str:
    name = short_name(place)
    # With its owner, since two machines may each start one for a different "api".
    full_name = "/".join(address_of(place).split("/")[-2:])
    path = free_domain_path(change.tree, f"repo {full_name}")
    # A plain word, such as "shop", is mostly said of something else.
    keywords = [f"{name} + {word}" for word in _OF_CODE] if name.isalpha() else [name]
    text = new_domain_text(view.tree.say("Repository {name}", name=full_name))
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
        names = _names_at(given)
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
