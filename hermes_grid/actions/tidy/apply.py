"""Apply a plan as one change. It is untrusted: what it may not do is skipped and named."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from hermes_grid.actions.cold.filing import Filing, rewrite, take_out
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import editing, outcome
from hermes_grid.actions.hot.pointer import unname_in_pointers
from hermes_grid.actions.tidy.domains import PlannedDomains
from hermes_grid.actions.tidy.plan import Answer, Plan, read_plan
from hermes_grid.documents import records
from hermes_grid.documents.marks import clean_cues
from hermes_grid.documents.records import Entry, Marks
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import can_take, private_home
from hermes_grid.store import places
from hermes_grid.store.notices import note_tidied_away
from hermes_grid.store.writer import Change
from hermes_grid.text.division import divide
from hermes_grid.text.plain import count, preview
from hermes_grid.text.signs.rules import urgency_of
from hermes_grid.text.signs.urgency import SAFETY
from hermes_grid.text.words.sameness import loosely
from hermes_grid.text.words.terms import distinctive_terms

_MOST_SKIPS_NAMED = 20


class _Placed(NamedTuple):
    path: str
    entry: Entry


def tidy(view: View, given: Mapping[str, Any] | str, *, is_background: bool = False) -> Outcome:
    if not view.shows_private:
        raise GridError("only the owner may tidy, and not in a group.", "只有主人能整理，而且不能在群聊里。")
    plan = read_plan(given)
    with editing(view, "tidy") as change:
        tidying = _Tidying(view.without_private() if is_background else view, change, plan)
        for answer in plan.answers.values():
            tidying.answer(answer)
        tidying.save()
        sync_blocks(view, change)
        tidying.report()
    if is_background:
        note_tidied_away(view.tree, len(tidying.retired) + len(tidying.ended))
    skipped = [view.tree.say(*both) for both in dict.fromkeys(plan.skipped)]
    if (more := len(skipped) - _MOST_SKIPS_NAMED) > 0:
        skipped[_MOST_SKIPS_NAMED:] = [view.tree.say(f"Skipped {more} more.", f"另有 {more} 项被跳过。")]
    return outcome(change, *skipped)


class _Tidying:
    """It works out what each entry becomes and where it goes, and then edits each file once."""

    def __init__(self, view: View, change: Change, plan: Plan) -> None:
        self.view, self.change, self.plan = view, change, plan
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
        self.becomes: dict[_Placed, Entry | None] = {}  # None when all of it is retired
        self.moves: dict[_Placed, str] = {}
        self.retired: list[_Placed] = []
        self.answered = 0

    def answer(self, answer: Answer) -> None:
        if answer.id not in self.copies:
            self.plan.skip(answer.id, "no note has this id now", "现在没有这个 id 的笔记")
            return
        self.answered += 1
        for placed in self.copies[answer.id]:
            if entry := self._current(placed):
                marks = self._marks(entry, answer)
                if (path := self._destination(placed, answer)) != placed.path:
                    self.moves[placed] = path
                    marks = marks._replace(is_unshared=True)
                self.becomes[placed] = entry._replace(marks=marks)
        if answer.replaced_id or answer.replaced_words:
            self._replace(self.copies[answer.id][0], answer)

    def save(self) -> None:
        filing = Filing(self.change)
        for path in dict.fromkeys(placed.path for placed in self.becomes):
            own = {placed: new for placed, new in self.becomes.items() if placed.path == path}
            leaving = [placed for placed, new in own.items() if new is None or placed in self.moves]
            take_out(self.change, path, [placed.entry for placed in leaving])
            rewrite(self.change, path, {p.entry: new for p, new in own.items() if new and p not in self.moves})
        for placed, path in self.moves.items():
            if entry := self.becomes[placed]:
                filing.add(path, entry.out_of_inbox())
        for path, entry in self.retired:
            filing.add(path, entry)
        filing.save()
        if self.moves:
            unname_in_pointers(self.change, "\n".join(placed.entry.in_full for placed in self.moves))

    def report(self) -> None:
        note = self.change.note
        note(f"Tidied {count(self.answered, 'note')}.", f"整理了 {self.answered} 条笔记。")
        for path, entry in self.retired:
            text = preview(entry.text, 50)
            note(
                f'"{text}" is outdated, and is kept under Superseded in {path}.',
                f"「{text}」已过时，原文保留在 {path} 的“已取代”一节。",
            )
        for entry in self.ended:
            text, day = preview(entry.text, 50), entry.marks.until
            note(f'"{text}" loads until {day}.', f"「{text}」加载到 {day} 为止。")
        totals = Counter(path for placed, path in self.moves.items() if self.becomes[placed])
        self.change.record.notes += [f"  {total} → {path}" for path, total in totals.most_common()]

    @property
    def ended(self) -> list[Entry]:
        """Those that the plan gave a last day."""
        return [new for old, new in self.becomes.items() if new and new.marks.until != old.entry.marks.until]

    def _current(self, placed: _Placed) -> Entry | None:
        return self.becomes.get(placed, placed.entry)

    def _marks(self, entry: Entry, answer: Answer) -> Marks:
        old, until = entry.marks, answer.until
        is_lasting = old.is_rule or entry.section == records.RULES or urgency_of(entry.in_full) == SAFETY
        if until and not old.until and (until < entry.date or is_lasting):
            self.plan.skip(until, f"note {answer.id} may not end then", f"笔记 {answer.id} 不能在这一天到期")
            until = ""
        return old._replace(
            cues=clean_cues([*old.cues, *answer.cues]),
            until=old.until or until,
            is_rule=old.is_rule or (answer.is_rule and not old.is_guest),
            is_tidied=True,
        )

    def _destination(self, placed: _Placed, answer: Answer) -> str:
        if not answer.domain or answer.domain == places.slug_of(placed.path):
            return placed.path
        if placed.path != places.INBOX:
            self.plan.skip(
                answer.domain,
                f"note {answer.id} is not in the inbox, so it stays",
                f"笔记 {answer.id} 不在收件箱，所以不移动",
            )
            return placed.path
        home = private_home(self.view, placed.entry)
        if placed.entry.marks.is_private and not home:
            return placed.path
        path = home or self.domains.path_of(answer.domain)
        file = self.view.for_owner().file_at(path)
        if file is None:
            return path
        if file.is_private and placed.entry.marks.is_guest:
            return placed.path
        text = "".join([placed.entry.in_full, *answer.cues])
        return path if path not in self.broken and can_take(file, text) else placed.path

    def _replace(self, new: _Placed, answer: Answer) -> None:
        words = answer.replaced_words
        older = [old for old in self.copies.get(answer.replaced_id, []) if self._may_replace(new, old, words)]
        if not older:
            english = f"note {answer.id} may replace only words of an older note on the same thing"
            self.plan.skip(
                words or answer.replaced_id, english, f"笔记 {answer.id} 只能取代同一件事的旧笔记里的文字"
            )
        for old in older:
            if entry := self._current(old):
                named, rest = divide(entry.text, words, new="")
                self.becomes[old] = entry._replace(text=rest) if rest else None
                self.retired.append(_Placed(old.path, entry._replace(text=named).retired()))

    def _may_replace(self, new: _Placed, old: _Placed, words: str) -> bool:
        """Two notes cannot retire each other: one that has lost a part retires nothing."""
        newer, older = self._current(new), self._current(old)
        if not (words and newer and older) or newer.text != new.entry.text or new.entry.id == old.entry.id:
            return False
        is_limit = urgency_of(divide(older.text, words, new="").named) == SAFETY
        if newer.marks.is_guest or (is_limit and urgency_of(newer.in_full) != SAFETY):
            return False
        shared = distinctive_terms(newer.in_full) & distinctive_terms(older.in_full)
        is_on_same_thing = any(not term[0].isdigit() for term in shared)
        return is_on_same_thing and older.date <= newer.date and loosely(words) in loosely(older.text)
