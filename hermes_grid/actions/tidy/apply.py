"""Apply a plan as one change. It is untrusted: what it may not do is skipped and named."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from hermes_grid.actions.cold.filing import Filing, rewrite, take_out
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.actions.hot.pointer import unname_in_pointers
from hermes_grid.actions.revising.choose import Found
from hermes_grid.actions.revising.report import quoted
from hermes_grid.actions.revising.revise import NeedsOwnerError, RefusedError, revise
from hermes_grid.actions.tidy.domains import PlannedDomains
from hermes_grid.actions.tidy.joining import end_alike, joined, may_correct
from hermes_grid.actions.tidy.plan import Answer, Plan, read_plan
from hermes_grid.documents import records
from hermes_grid.documents.lasting import grade_of, is_rule_or_limit
from hermes_grid.documents.marks import clean_cues
from hermes_grid.documents.records import Entry, Marks
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message, verbatim
from hermes_grid.outcome import AMENDED, Outcome
from hermes_grid.recall.destination import can_take, private_home
from hermes_grid.store import places, proposals
from hermes_grid.store.notices import add_to_count
from hermes_grid.store.writer import Change
from hermes_grid.text.signs.urgency import RULE, SAFETY

_MOST_SKIPS_NAMED = 20


class _Placed(NamedTuple):
    path: str
    entry: Entry


def tidy(
    view: View, given: Mapping[str, Any] | str, *, is_background: bool = False, is_approved: bool = False
) -> Outcome:
    """`is_approved` is for the part of a plan that has waited for the owner's yes."""
    tree = view.tree
    if not view.caller.is_alone_in_person:
        raise GridError("only the owner may tidy, and not in a group.")
    plan = read_plan(given)
    with editing(view, "tidy") as change:
        tidying = _Tidying(view.without_private() if is_background else view, change, plan, is_approved)
        for answer in plan.answers.values():
            tidying.answer(answer)
        tidying.save()
        tidying.report()
        tidying.join()
        sync_blocks(view, change)
    if is_background:
        add_to_count(tree, places.TIDIED_AWAY, len(change.revised) + len(tidying.ended))
    for item in [] if tree.dry_run else tidying.waiting:
        proposals.propose(tree, proposals.CHANGE_OF_RULE, {"plan": {"entries": [item]}})
    skipped = list({tree.say(message): message for message in plan.skipped}.values())
    if (more := len(skipped) - _MOST_SKIPS_NAMED) > 0:
        skipped[_MOST_SKIPS_NAMED:] = [Message("Skipped {more} more.", more=more)]
    return outcome(change, *skipped)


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
                and entry.section not in (records.LINKS, records.OPEN)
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
            self.becomes[placed] = entry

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
            if new.marks.kind != old.entry.marks.kind and old.entry.section != records.RULES:
                kind = Message("standing rule") if new.marks.kind == records.RULE else Message("safety limit")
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
        kind = records.SAFETY if answer.is_safety else old.kind or (records.RULE if answer.is_rule else "")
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
        home = private_home(self.view, placed.entry)
        if placed.entry.marks.is_private and not home:
            return placed.path
        path = home or self.domains.path_of(answer.domain)
        file = self.view.for_owner().file_at(path)
        if file is None:
            return path
        if file.is_private and placed.entry.marks.source == records.GUEST:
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
