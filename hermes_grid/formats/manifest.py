"""The manifest that `init --from` reads."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from typing import Any

from hermes_grid.errors import GridError, about
from hermes_grid.formats.headers import HEADER_LISTS, read_priority
from hermes_grid.store.files import read_text
from hermes_grid.store.settings_files import read_language
from hermes_grid.text.field_values import as_boolean, as_list, as_text
from hermes_grid.text.yaml_read import load_mapping


@dataclass
class DomainEdit:
    """What to put into a domain, new or existing. None leaves a value as it is."""

    title: str | None = None
    private: bool | None = None
    priority: int | None = None
    added: dict[str, list[str]] = field(default_factory=dict)  # by header field
    removed: dict[str, list[str]] = field(default_factory=dict)
    rules: list[str] = field(default_factory=list)
    shared: bool | None = None
    bound: list[str] = field(default_factory=list)  # folders of repositories
    unbound: list[str] = field(default_factory=list)


@dataclass
class Manifest:
    language: str = ""
    identity: str = ""
    rules: list[str] = field(default_factory=list)
    profile: list[str] = field(default_factory=list)
    domains: dict[str, DomainEdit] = field(default_factory=dict)


def read_manifest(path: str) -> Manifest:
    with about(path):
        text = read_text(os.path.dirname(path), os.path.basename(path))
        if text is None:
            raise GridError("there is no such file. Check the path.")
        fields = _known(load_mapping(text), ("language", "identity", "rules", "profile", "domains"))
        domains = fields.get("domains") or {}
        if not isinstance(domains, dict) or not all(isinstance(each, dict) for each in domains.values()):
            raise GridError(
                "'domains' must map each slug to its fields, as in `garden: {{keywords: [compost]}}`."
            )
        return Manifest(
            read_language("language", fields["language"]) if fields.get("language") else "",
            as_text("identity", fields.get("identity", "")),
            _statements("rules", fields),
            _statements("profile", fields),
            {str(slug): _domain(each) for slug, each in domains.items()},
        )


def _domain(given: dict[str, Any]) -> DomainEdit:
    fields = _known({name.lower(): value for name, value in given.items()}, (*_DOMAIN_FIELDS, *HEADER_LISTS))
    return DomainEdit(
        title=as_text("title", fields.get("title", "")) or None,
        private=as_boolean("private", fields.get("private", "")) or None,
        priority=read_priority(as_text("priority", fields.get("priority", ""))) or None,
        added={name: as_list(name, fields.get(name, "")) for name in HEADER_LISTS},
        rules=_statements("rules", fields),
        shared=as_boolean("shared", fields.get("shared", "")) or None,
    )


_DOMAIN_FIELDS = ("title", "private", "shared", "priority", "rules")


def _statements(name: str, fields: dict[str, Any]) -> list[str]:
    """Sentences are never split at commas, and `- Units: metric` is a sentence although YAML sees a map."""
    items = fields.get(name) or []
    texts = []
    for item in items if isinstance(items, list) else [items]:
        pairs = item.items() if isinstance(item, dict) else []
        texts += [f"{key}: {as_text(name, value)}" for key, value in pairs] or [as_text(name, item)]
    return [text for text in texts if text]


def _known(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    if unknown := sorted(fields.keys() - set(names)):
        raise GridError(
            "'{unknown}' is not a field here. The fields are: {names}.", unknown=unknown[0], names=names
        )
    return fields
