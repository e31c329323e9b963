"""The domains of a plan: which may be made, and which keywords they may have."""

from __future__ import annotations

from hermes_grid.actions.domains.edit import apply_edit, create_domain
from hermes_grid.actions.tidy.plan import Plan, PlannedDomain
from hermes_grid.documents.manifest import DomainEdit
from hermes_grid.documents.records import Subject
from hermes_grid.errors import GridError
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.store import places
from hermes_grid.store.slugs import require_slug, slugify
from hermes_grid.store.writer import Change
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.threats import INJECTION, find_threat
from hermes_grid.text.words.fold import fold
from hermes_grid.text.words.terms import all_terms
from hermes_grid.text.words.vocabulary import is_everyday_keyword

_MOST_KEYWORDS = 30  # in a domain; past that it would load for half of all messages


class PlannedDomains:
    """A new domain is made only when a note goes to it, so none is left empty."""

    def __init__(self, view: View, change: Change, plan: Plan) -> None:
        self._view, self._change, self._plan = view, change, plan
        self._taken = {fold(word): d.path for d in view.for_owner().domains() for word in d.all("keywords")}
        self._new: dict[str, PlannedDomain] = {}
        self._paths: dict[str, str] = {}
        for planned in plan.domains:
            if existing := self._existing(planned.slug):
                self._add_keywords(existing, planned)
            elif planned.slug != places.slug_of(places.INBOX):
                self._new.setdefault(slugify(planned.slug), planned)

    def path_of(self, slug: str) -> str:
        """Where notes for this domain go: the inbox, if it neither exists nor can be made."""
        if slug not in self._paths:
            existing = self._existing(slug)
            self._paths[slug] = existing.path if existing else self._create(slug)
        return self._paths[slug]

    def _existing(self, slug: str) -> Subject | None:
        domain = self._view.subject_named(slug)
        is_usable = (
            domain and domain.path != places.STARTER and domain.path not in self._view.for_owner().problems()
        )
        return domain if domain and is_usable and not domain.places else None

    def _create(self, slug: str) -> str:
        planned = self._new.get(slugify(slug))
        if planned is None:
            if slug != places.slug_of(places.INBOX):
                self._plan.skip(slug, Message('no such domain exists or is listed under "domains".'))
            return places.INBOX
        name = slug if "/" in slug or "\\" in slug else slugify(slug)
        try:
            require_slug(name)
            if (
                self._view.tree.exists(places.domain_path(name))
                or self._is_secret(planned.title)
                or self._is_secret(name)
            ):
                raise GridError("this name cannot be used.")
            keywords = self._usable(planned, places.domain_path(name), 0)
            edit = DomainEdit(planned.title or name, added={"keywords": keywords})
            return create_domain(self._view, self._change, name, edit)
        except GridError as error:
            self._plan.skip(slug, error.reason)
            return places.INBOX

    def _add_keywords(self, domain: Subject, planned: PlannedDomain) -> None:
        if domain.path == places.INBOX or domain.is_shared:  # guests would see them
            return
        keywords = self._usable(planned, domain.path, len(domain.all("keywords")), is_private=domain.is_private)
        try:
            if keywords:
                apply_edit(self._change, domain, DomainEdit(added={"keywords": keywords}))
                self._change.note("{slug} gained the keywords: {keywords}", slug=domain.slug, keywords=keywords)
        except GridError as error:
            self._plan.skip(domain.slug, error.reason)

    def _usable(
        self, planned: PlannedDomain, path: str, present: int, *, is_private: bool = False
    ) -> list[str]:
        keywords: list[str] = []
        for word in planned.keywords:
            if self._taken.get(fold(word)) == path or present + len(keywords) >= _MOST_KEYWORDS:
                continue
            if is_everyday_keyword(word):
                self._plan.skip(word, Message("an everyday word cannot be a keyword."))
            elif fold(word) in self._taken or (self._is_secret(word) and not is_private):
                self._plan.skip(word, Message("it belongs to another domain."))
            else:
                self._taken[fold(word)] = path
                keywords.append(word)
        return keywords

    def _is_secret(self, words: str) -> bool:
        """Titles and keywords reach groups in SOUL.md, so none may come only from private notes."""
        if holds_credential(words) or find_threat(words, INJECTION):
            return True
        return any(self._is_only_private(term) for term in all_terms(words) if len(term) > 1)

    def _is_only_private(self, term: str) -> bool:
        view = self._view.for_owner()
        postings = view.note_postings(term)
        in_inbox = view.entries_at(posting for posting in postings if posting.file.path == places.INBOX)
        marked = {posting for posting, entry in in_inbox.items() if entry.marks.is_private}
        return bool(postings) and all(posting.file.is_private or posting in marked for posting in postings)
