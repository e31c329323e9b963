"""Suggest keywords, and add them on request."""

from __future__ import annotations

from dataclasses import replace

from hermes_grid.actions.domains.edit import set_domains
from hermes_grid.documents.manifest import DomainEdit
from hermes_grid.index.view import View
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.recall.suggest import Suggestions, suggest


def suggest_keywords(view: View, name: str | None, apply: bool) -> Suggestions:
    found = suggest(view, choose_domain(view, name) if name else None)
    edits = {slug: DomainEdit(added={"keywords": words}) for slug, words in found.keywords.items() if words}
    if not (apply and edits):
        return found
    set_domains(view, edits)
    return replace(found, applied=not view.tree.dry_run)
