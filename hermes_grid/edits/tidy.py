"""Apply a plan as one change. It is untrusted: what it may not do is skipped and named."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from hermes_grid import model, places
from hermes_grid.edits.choose import Found, quoted
from hermes_grid.edits.demote import unname_in_pointers
from hermes_grid.edits.domains import apply_edit, create_domain
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import Filing, rewrite, take_out
from hermes_grid.edits.regrouping import join, split
from hermes_grid.edits.revise import NeedsOwnerError, RefusedError, revise
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.tidy_plan import Answer, Plan, PlannedDomain, end_alike, joined, may_correct, read_plan
from hermes_grid.errors import GridError
from hermes_grid.formats.headers import require_slug, slugify
from hermes_grid.formats.manifest import DomainEdit
from hermes_grid.formats.marks import clean_cues
from hermes_grid.formats.notes import is_topic
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.lasting import grade_of, is_rule_or_limit
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.guess.urgency import RULE, SAFETY
from hermes_grid.index import kinds
from hermes_grid.index.cache import run_job
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message, verbatim
from hermes_grid.model import Entry, Marks, Subject
from hermes_grid.outcome import AMENDED, Outcome
from hermes_grid.recall.destination import can_take, private_home
from hermes_grid.store import proposals
from hermes_grid.store.notices import add_to_count
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.fold import fold
from hermes_grid.text.terms import all_terms
from hermes_grid.text.vocabulary import is_everyday_keyword

_MOST_SKIPS_NAMED = 20

_MOST_KEYWORDS = 30  # in a domain; past that it would load for half of all messages


class _Placed(NamedTuple):
    path: str
    entry: Entry


def tidy(
    view: View, plan: Mapping[str, Any] | str, *, is_background: bool = False, is_approved: bool = False
) -> Outcome:
    """`is_approved` is for the part of a plan that has waited for the owner's yes."""
    tree = view.tree
    if not view.caller.is_alone_in_person:
        raise GridError("only the owner may tidy, and not in a group.")
    checked = read_plan(plan)
    with editing(view, "tidy") as change:
        tidying = _Tidying(view.without_private() if is_background else view, change, checked, is_approved)
        for answer in checked.answers.values():
            tidying.answer(answer)
        tidying.save()
        tidying.report()
        tidying.join()
        sync_blocks(view, change)
    if is_background:
        add_to_count(tree, places.TIDIED_AWAY, len(change.revised) + len(tidying.ended))
    for item in [] if tree.dry_run else tidying.waiting:
        proposals.propose(tree, proposals.CHANGE_OF_RULE, {"plan": {"entries": [item]}})
    regrouped = _regroup(tree, checked)
    skipped = list({tree.say(message): message for message in checked.skipped}.values())
    if (more := len(skipped) - _MOST_SKIPS_NAMED) > 0:
        skipped[_MOST_SKIPS_NAMED:] = [Message("Skipped {more} more.", more=more)]
    return outcome(change, *regrouped, *skipped)


def _regroup(tree: Tree, plan: Plan) -> list[Message]:
    """Each is a change of its own, so that it can be undone alone."""
    messages = []
    for planned in (each for each in plan.domains if each.join_into or each.split_from):
        try:
            if planned.join_into:
                done = run_job(tree, join, planned.slug, planned.join_into, is_planned=True)
            else:
                sections, keywords, slug = list(planned.sections), list(planned.keywords), slugify(planned.slug)
                done = run_job(
                    tree, split, planned.split_from, slug, planned.title, sections, keywords, is_planned=True
                )
            messages += done.messages
        except GridError as error:
            plan.skip(planned.slug, error.reason)
    return messages


def _under_topic(entry: Entry, topic: str, path: str) -> Entry:
    """One that has a topic keeps it. One that is given none is an event, and is not asked about again."""
    if not entry.may_have_topic or entry.marks.filed_under or path == places.INBOX:
        return entry
    is_usable = is_topic(topic) and not (holds_credential(topic) or find_threat(topic, INJECTION))
    return entry.with_marks(is_placed=True, filed_under=topic if is_usable else "")


class _Tidying:
    """It works out what each entry becomes and where it goes, and then edits each file once."""

    def __init__(self, view: View, change: Change, plan: Plan, is_approved: bool) -> None:
        self.view, self.change, self.plan, self.is_approved = view, change, plan, is_approved
        self.domains = PlannedDomains(view, change, plan)
        self.copies: dict[str, list[_Placed]] = {}
        self.broken = view.for_owner().problems()
        for path, entry in view.all_entries(kinds.DOMAIN):
            if (
                path != places.STARTER
                and path not in self.broken
                and entry.section not in (model.LINKS, model.OPEN)
            ):
                self.copies.setdefault(entry.id, []).append(_Placed(path, entry))
        self.becomes: dict[_Placed, Entry] = {}
        self.moves: dict[_Placed, str] = {}
        self.answered: list[Answer] = []
        self.waiting: list[dict[str, Any]] = []  # for the owner's yes

    def answer(self, answer: Answer) -> None:
        if answer.id not in self.copies:
            self.plan.skip(answer.id, Message("no note has this id now."))
            return
        self.answered.append(answer)
        for placed in self.copies[answer.id]:
            entry = placed.entry._replace(marks=self._marks(placed.entry, answer))
            if (path := self._destination(placed, answer)) != placed.path:
                self.moves[placed] = path
                entry = entry.marked("unshared").out_of_inbox()
            self.becomes[placed] = _under_topic(entry, answer.section, path)

    def save(self) -> None:
        filing = Filing(self.change)
        for path in dict.fromkeys(placed.path for placed in self.becomes):
            own = {placed: new for placed, new in self.becomes.items() if placed.path == path}
            take_out(self.change, path, [placed.entry for placed in own if placed in self.moves])
            rewrite(self.change, path, {p.entry: new for p, new in own.items() if p not in self.moves})
        for placed, path in self.moves.items():
            filing.add(path, self.becomes[placed])
        filing.save()
        if self.moves:
            unname_in_pointers(self.change, "\n".join(placed.entry.in_full for placed in self.moves))

    def join(self) -> None:
        """The oldest correction first, since a later one may correct it in turn."""
        now: dict[_Placed, _Placed | None] = {
            first: _Placed(self.moves.get(first, first.path), entry) for first, entry in self.becomes.items()
        }
        first = {answer: self.copies[answer.id][0].entry for answer in self.answered}
        for answer in sorted(first, key=lambda answer: (first[answer].date, first[answer].start)):
            if answer.replaced_id or answer.replaced_words:
                self._join(answer, now)

    def report(self) -> None:
        note, number = self.change.note, len(self.answered)
        note("Tidied {notes}.", notes=Count(number, "note", "notes"))
        self.change.messages += [
            verbatim(f"  {n} → {path}") for path, n in Counter(self.moves.values()).most_common()
        ]
        for entry in self.ended:
            text, day = quoted(self.view.tree, entry), entry.marks.until
            note("Note {id} loads until {day}:\n{text}", id=entry.id, day=day, text=text)
        for old, new in self.becomes.items():
            if new.marks.kind != old.entry.marks.kind and old.entry.section != model.RULES:
                kind = Message("standing rule") if new.marks.kind == model.RULE else Message("safety limit")
                note(
                    "Note {id} is now a {kind}:\n{text}", id=new.id, kind=kind, text=quoted(self.view.tree, new)
                )

    @property
    def ended(self) -> list[Entry]:
        """Those that the plan gave a last day."""
        return [new for old, new in self.becomes.items() if new.marks.until != old.entry.marks.until]

    def _marks(self, entry: Entry, answer: Answer) -> Marks:
        old, until = entry.marks, "" if entry.marks.until else answer.until
        if until and until < entry.latest_date:
            self.plan.skip(until, Message("note {id} may not end then.", id=answer.id))
            until = ""
        elif until and (is_rule_or_limit(entry) or answer.is_safety) and not self.is_approved:
            self._wait(entry, {"id": entry.id, "until": until})
            # Or the rule would end at once, whatever the owner answers.
            old = old._replace(is_unsure=answer.is_rule is None and grade_of(entry) == RULE)
            until = ""
        # Whoever stated a kind had the conversation before them, so a plan can only add that it is dangerous.
        kind = model.SAFETY if answer.is_safety else old.kind or (model.RULE if answer.is_rule else "")
        is_cleared = answer.is_safety is False and grade_of(entry) == SAFETY
        return old._replace(
            cues=clean_cues([*old.cues, *answer.cues]),
            until=old.until or until,
            kind=old.kind if old.is_hearsay else kind,
            is_harmless=old.is_harmless or is_cleared,
            is_tidied=True,
        )

    def _destination(self, placed: _Placed, answer: Answer) -> str:
        if not answer.domain or answer.domain == places.slug_of(placed.path):
            return placed.path
        if placed.path != places.INBOX:
            self.plan.skip(answer.domain, Message("note {id} is not in the inbox, so it stays.", id=answer.id))
            return placed.path
        if placed.entry.section == model.OTHER and placed.entry.headings:  # a person put it there
            return placed.path
        home = private_home(self.view, placed.entry)
        if placed.entry.marks.is_private and not home:
            return placed.path
        path = home or self.domains.path_of(answer.domain)
        file = self.view.for_owner().file_at(path)
        if file is None:
            return path
        if file.is_private and placed.entry.marks.source == model.GUEST:
            return placed.path
        text = "".join([placed.entry.in_full, *answer.cues])
        return path if path not in self.broken and can_take(file, text) else placed.path

    def _join(self, answer: Answer, now: dict[_Placed, _Placed | None]) -> None:
        newer, words = self.copies[answer.id][0], answer.replaced_words
        older = [old for old in self.copies.get(answer.replaced_id, []) if may_correct(newer, old, words)]
        if len({old.path for old in older}) > 1:  # the same words in another domain are another note
            older = [old for old in older if old.path in (newer.path, self.moves.get(newer))]
        new, copies = now[newer], list(filter(None, (now.get(old, old) for old in older)))
        if not (new and copies) or new.entry.id == copies[0].entry.id:
            self.plan.skip(
                words or answer.replaced_id,
                Message("note {id} may correct only words of an older note on the same thing.", id=answer.id),
            )
            return
        if not end_alike(new.entry, copies[0].entry):
            self.plan.skip(answer.replaced_id, Message("only one of the two notes has a last day."))
            return
        revision = joined(new, copies[0], words, is_approved=self.is_approved)
        try:
            result = revise(self.view, self.change, Found(*copies[0], list(copies)), revision)
        except NeedsOwnerError:
            self._wait(
                copies[0].entry, {"id": new.entry.id, "replaces": {"id": copies[0].entry.id, "text": words}}
            )
        except RefusedError as refusal:
            self.plan.skip(answer.replaced_id, refusal.reason)
        else:
            gone = [*copies, new] if revision.fate == AMENDED else copies
            became = _Placed(*result) if result and revision.fate == AMENDED else None
            now |= {first: became for first in [*now, *older] if now.get(first, first) in gone}

    def _wait(self, entry: Entry, answer: dict[str, Any]) -> None:
        self.waiting.append(answer)
        self.plan.skip(
            entry.text,
            Message(
                "a rule or a safety limit changes only when the owner agrees. `{command[pending]}` shows how."
            ),
        )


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
            elif planned.slug != places.slug_of(places.INBOX) and not planned.split_from:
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
                self._plan.skip(slug, Message('no such subject exists or is listed under "domains".'))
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
                self._plan.skip(word, Message("it belongs to another subject."))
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
