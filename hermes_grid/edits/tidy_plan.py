"""A plan as a model wrote it, cut down to what has the right form and may be believed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from hermes_grid import model, places
from hermes_grid.edits.successor import CALLER, PLAN, Revision
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import clean_cues, clean_topic
from hermes_grid.guess.restating import differ_in_a_value
from hermes_grid.messages import Message
from hermes_grid.model import Entry, Placed
from hermes_grid.outcome import AMENDED, RETIRED
from hermes_grid.text.amended import writers_words
from hermes_grid.text.answers import object_in
from hermes_grid.text.dates import split_date
from hermes_grid.text.plain import one_line, preview
from hermes_grid.text.sameness import is_all_of, keeps_other_words, loosely
from hermes_grid.text.terms import distinctive_terms

_MOST_CUES = 16
_LONGEST_WORD = 40
_LONGEST_TITLE = 80


@dataclass(frozen=True)
class PlannedDomain:
    slug: str
    title: str
    keywords: tuple[str, ...]
    split_from: str  # a domain, some of whose topics it is to take
    sections: tuple[str, ...]
    join_into: str


@dataclass(frozen=True)
class Answer:
    id: str
    domain: str
    section: str
    cues: tuple[str, ...]
    until: str
    is_rule: bool | None  # None if the plan does not say
    is_safety: bool | None
    replaced_id: str
    replaced_words: str


@dataclass
class Plan:
    domains: list[PlannedDomain] = field(default_factory=list)
    answers: dict[str, Answer] = field(default_factory=dict)
    skipped: list[Message] = field(default_factory=list)

    def skip(self, name: object, reason: Message) -> None:
        shown = preview(name if isinstance(name, str) else type(name).__name__, 40)
        self.skipped.append(Message('Skipped "{name}": {reason}', name=shown, reason=reason))


def read_plan(given: Mapping[str, Any] | str) -> Plan:
    fields = object_in(given, "entries", "domains") if isinstance(given, str) else given
    fields = {"entries": fields} if isinstance(fields, list) else fields
    if not isinstance(fields, Mapping) or not fields.keys() & {"entries", "domains"}:
        raise GridError(
            'a plan is an object with "domains" and "entries". `{command[tidy --task]}` shows its form.'
        )
    plan = Plan()
    for item in _items(plan, fields, "domains", "slug"):
        title = _text(plan, item, "title")[:_LONGEST_TITLE]
        slug, source, into = (_text(plan, item, name) for name in ("slug", "split_from", "join_into"))
        listed = item.get("sections")
        sections = tuple(str(name) for name in listed) if isinstance(listed, list) else ()
        plan.domains.append(PlannedDomain(slug, title, _words(plan, item, "keywords"), source, sections, into))
    for item in _items(plan, fields, "entries", "id"):
        answer = _answer(plan, item)
        plan.answers.setdefault(answer.id, answer)
    return plan


def _answer(plan: Plan, item: Mapping[str, Any]) -> Answer:
    until, rest = split_date(_text(plan, item, "until"))
    if rest.strip():
        plan.skip(rest, Message('"until" must be a day, such as 2027-03-31.'))
        until = ""
    replaces = item.get("replaces") or {}
    if not isinstance(replaces, Mapping):
        plan.skip("replaces", Message('it needs an "id" and a "text".'))
        replaces = {}
    return Answer(
        id=_text(plan, item, "id"),
        domain=_text(plan, item, "domain"),
        section=clean_topic(_text(plan, item, "section")),
        cues=_words(plan, item, "cues"),
        until=until,
        is_rule=_yes_or_no(item.get("rule")),
        is_safety=_yes_or_no(item.get("safety")),
        replaced_id=_text(plan, replaces, "id"),
        replaced_words=_text(plan, replaces, "text"),
    )


def _yes_or_no(value: object) -> bool | None:
    return {"true": True, "false": False}.get(str(value).lower())


def _items(plan: Plan, fields: Mapping[str, Any], name: str, key: str) -> list[Mapping[str, Any]]:
    listed, items = fields.get(name) or [], []
    for item in listed if isinstance(listed, list | tuple) else [listed]:
        if isinstance(item, Mapping) and isinstance(item.get(key), str):
            items.append(item)
        else:
            plan.skip(name, Message('an item has no "{key}".', key=key))
    return items


def _text(plan: Plan, item: Mapping[str, Any], name: str) -> str:
    value = item.get(name) or ""
    if isinstance(value, str) and one_line(value).isprintable():
        return one_line(value)
    plan.skip(name, Message("it is not text."))
    return ""


def _words(plan: Plan, item: Mapping[str, Any], name: str) -> tuple[str, ...]:
    listed = item.get(name) or []
    texts = [
        _text(plan, {name: word}, name) for word in (listed if isinstance(listed, list | tuple) else [listed])
    ]
    return tuple(word for word in clean_cues(texts) if len(word) <= _LONGEST_WORD)[:_MOST_CUES]


def may_correct(newer: Placed, older: Placed, words: str) -> bool:
    """For the two as they stood before the plan moved them."""
    new, old = newer[1], older[1]
    shared = distinctive_terms(writers_words(new.in_full)) & distinctive_terms(writers_words(old.in_full))
    has_words = not words or loosely(words) in loosely(old.in_full)
    return has_words and any(not term[0].isdigit() for term in shared) and _is_later(newer, older)


def end_alike(new: Entry, old: Entry) -> bool:
    """Joined, a passing note would last for good, or a lasting one would end."""
    return bool(new.marks.until) == bool(old.marks.until)


def joined(newer: Placed, older: Placed, words: str, *, is_approved: bool) -> Revision:
    (path, new), old = newer, older[1]
    is_whole = not words or is_all_of(words, old.text) or is_all_of(words, old.in_full)
    is_replaced = is_whole or keeps_other_words(new.text, writers_words(old.text), words)
    is_alike = old.headings == new.headings and differ_in_a_value(old.text, new.text)
    return Revision(
        RETIRED if is_replaced and is_alike else AMENDED,
        new,
        outdated=words if is_approved else "",  # struck words are called false, and a plan may be wrong
        place=path if older[0] == places.INBOX or new.section == model.RULES else "",
        saved_in=[newer],
        asker=CALLER if is_approved else PLAN,
    )


def _is_later(newer: Placed, older: Placed) -> bool:
    """Within one day, only the order of one list tells."""
    new, old = newer[1], older[1]
    if new.date != old.latest_date:
        return new.date > old.latest_date
    return newer[0] == older[0] and _list_of(new) == _list_of(old) and new.start > old.start


def _list_of(entry: Entry) -> tuple[object, ...]:
    return entry.section, entry.date, entry.headings, entry.marks.filed_under
