"""Suggest keywords, and add them on request."""

from __future__ import annotations

from dataclasses import replace

from hermes_grid.actions.choose import choose_domain
from hermes_grid.actions.domains import set_domains
from hermes_grid.documents.manifest import DomainEdit
from hermes_grid.index.queries import Index
from hermes_grid.recall.suggest import Suggestions, suggest


def suggest_keywords(index: Index, name: str | None, apply: bool) -> Suggestions:
    found = suggest(index, choose_domain(index, name)[0] if name else None)
    edits = {slug: DomainEdit(added={"keywords": words}) for slug, words in found.keywords.items() if words}
    if not (apply and edits):
        return found
    set_domains(index, edits)
    return replace(found, applied=not index.tree.dry_run)
