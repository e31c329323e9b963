"""What every conversation needs, whatever it is about: safety limits, rules, and guesses at more of them."""

from __future__ import annotations

from functools import cached_property
from itertools import filterfalse

from hermes_grid import model, places
from hermes_grid.guess import urgency
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Entry
from hermes_grid.recall.choosing import core_rules_of
from hermes_grid.recall.given import (
    CURRENT,
    GUESSES,
    HEADINGS,
    LIMITS,
    LOCAL,
    NOTES,
    RULES,
    WITHDRAWN,
    Given,
    changed_notes,
)
from hermes_grid.recall.note_list import Note, NoteList, held_back_line
from hermes_grid.recall.sent import defuse
from hermes_grid.recall.versions import Versions, beneath_current, limits_left_behind
from hermes_grid.store.own_files import load_text
from hermes_grid.text.plain import one_line

_LIMITS_ROOM, _EARLIER_ROOM, _RULES_ROOM, _WITHDRAWN_ROOM = 4000, 2400, 2400, 4500
_GUESSES_ROOM, _LEAST_GUESSES_ROOM = 1800, 1000  # the stated rules take the difference
_MOST_GUESSES = 60  # of each grade; more would never fit
_LONG_RULE = 600


class Standing:
    """`in_prompt` are the stated rules of the hot files that the host gave when the conversation began.

    `instructions` are the files of the repository that it gave.
    """

    def __init__(
        self,
        view: View,
        given: Given,
        in_prompt: tuple[str, ...] = (),
        instructions: tuple[str, ...] = (),
    ) -> None:
        self._view, self._tree, self._sent = view, view.tree, given.sent
        self._given = given
        self._in_prompt, self._instructions = in_prompt, instructions
        self._own_domains = [file.path for file in view.domains_of(*view.caller.repositories)]
        self._offered: set[str] = set()
        self._versions = limits_left_behind(view)
        self.limits = self._listed(LIMITS, self._graded(urgency.STATED_SAFETY), _LIMITS_ROOM, LIMITS)
        stated = self._graded(urgency.STATED_LIMIT, urgency.STATED_RULE)
        self.rules = self._listed(RULES, [note for note in stated if self._is_needed(note)], _RULES_ROOM, RULES)
        room = max(_GUESSES_ROOM - self.rules.size, _LEAST_GUESSES_ROOM)
        guessed = sorted(
            self._graded(*urgency.GUESSES, most=_MOST_GUESSES),
            key=lambda note: len(note.entry.text) > _LONG_RULE,
        )
        self.guesses = self._listed(GUESSES, guessed, room, LIMITS, RULES, GUESSES)
        self.earlier, self.local = (
            self._earlier_limits(),
            self._rules_of_repository() if self._own_domains else self._rules_of_chat(),
        )
        may_tell = not (view.is_partial or view.caller.is_guest)
        gone, current = changed_notes(view, given) if may_tell else ([], [])
        withdrawn = [Note(places.INBOX, Entry(text), []) for text in self._gone_rules() + gone if may_tell]
        self._withdrawn = self._listed(WITHDRAWN, withdrawn, _WITHDRAWN_ROOM)
        notes = [Note(path, entry, []) for path, entry in current]
        self._current = self._listed(CURRENT, notes, _WITHDRAWN_ROOM, *NOTES)
        lists = (self.limits, self.earlier, self.rules, self.local, self.guesses, self._current)
        self.passages = [passage for each in lists for passage in each.passages]

    @property
    def safety_text(self) -> str:
        return "\n".join(filter(None, [self.limits.text, self._count_left_out(self.limits, LIMITS)]))

    @property
    def other_text(self) -> str:
        held = [entry for _, entry in self._view.standing_entries(urgency.HELD_BACK)]
        notice = held_back_line(self._tree, held)
        parts = [self.earlier.text, self.rules.text, self._count_left_out(self.rules, RULES), self.local.text]
        parts.append(self._count_left_out(self.local, LOCAL))
        parts += ["" if self._sent.has_lines(notice) else notice, self._withdrawn.text, self._current.text]
        parts.append(self.guesses.text)
        return "\n".join(filter(None, parts))

    def _graded(self, *grades: int, most: int = -1) -> list[Note]:
        """Two machines may each have filed a copy."""
        notes = []
        for grade in grades:
            # A repository gets no private note unasked, but a body's safety comes before that.
            is_for_all = grade == urgency.STATED_SAFETY and self._view.caller.is_alone
            view = self._view.for_owner() if is_for_all else self._view
            for path, entry in view.standing_entries(grade, most):
                if (text := defuse(entry.shown().in_full)) not in self._offered:
                    self._offered.add(text)
                    notes.append(Note(path, entry, []))
        return list(filterfalse(self._is_in_instructions, notes))

    def _is_in_instructions(self, note: Note) -> bool:
        return note.path in self._own_domains and one_line(note.entry.text) in self._text_of_instructions

    @cached_property
    def _text_of_instructions(self) -> str:
        return one_line("\n".join(load_text(self._tree.speaker.worktree, name) for name in self._instructions))

    def _is_needed(self, note: Note) -> bool:
        text = note.entry.in_full
        is_in_prompt = note.path in self._tree.layout.entry_files and text in self._in_prompt
        return not is_in_prompt or self._given.parts.get(text) == WITHDRAWN

    def _listed(self, part: str, notes: list[Note], room: int, *known_under: str) -> NoteList:
        heading, known = self._tree.say(HEADINGS[part]), self._given.under(*known_under)
        return NoteList(self._tree, heading, notes, room, known, is_newest_first=False)

    def _count_left_out(self, listed: NoteList, part: str) -> str:
        number = len(listed.left_out)
        if part == LIMITS:
            line = self._tree.say(
                "({limits} did not fit. Search the notes before any advice on health or food. Tell "
                "the user; `{command[check]}` names them.)",
                limits=Count(number, "more safety limit", "more safety limits"),
            )
        else:
            line = self._tree.say(
                "({rules} did not fit. Each comes when a message shares its words.)",
                rules=Count(number, "more rule", "more rules"),
            )
        return line if number and not self._sent.has_lines(line) else ""

    def _earlier_limits(self) -> NoteList:
        heading = self._tree.say(
            "## Safety limits that a rewrite may have left out\n"
            "Respect the limit in the earlier version, unless the text above it says otherwise. To settle "
            "it, save what still holds, and grid_forget the version's id."
        )
        notes = [beneath_current(self._tree, version) for version in self._versions]
        return NoteList(self._tree, heading, notes, _EARLIER_ROOM, self._sent, is_newest_first=False)

    def _rules_of_repository(self) -> NoteList:
        notes = (note for path in self._own_domains for note in core_rules_of(self._view, path))
        own = [note for note in notes if not (note.entry.marks.is_hearsay or self._is_in_instructions(note))]
        return self._listed(LOCAL, own, _RULES_ROOM, LOCAL, RULES, GUESSES)

    def _rules_of_chat(self) -> NoteList:
        """A guest's rule is not for the owner's turn, even there."""
        view = self._view
        notes = [note for file in view.domains_of(view.caller.place) for note in core_rules_of(view, file.path)]
        notes = [note for note in notes if view.caller.is_guest or not note.entry.marks.is_hearsay]
        heading = self._tree.say("## Rules and limits of this chat")
        return NoteList(self._tree, heading, notes, _RULES_ROOM, self._sent)

    def _gone_rules(self) -> list[str]:
        given = dict.fromkeys(self._in_prompt, RULES) | self._given.parts
        unsettled = {version.entry.shown().in_full for version in self._versions}
        absent = (text for text in given if text not in self._offered and text not in unsettled)
        rules = (text for text in absent if given[text] not in (WITHDRAWN, *NOTES))
        return [text for text in rules if not self._holds(text, given[text])]

    def _holds(self, text: str, part: str) -> bool:
        """It may only have been amended, moved or made private. A guess holds for as long as it is true."""
        view, hot_files = self._view.for_owner(), self._tree.layout.entry_files
        notes = view.entries_keyed(Entry(text).key)
        if not notes:
            return any(path.startswith(places.DOMAINS) or path in hot_files for path in view.problems())
        live = [(path, e) for path, e in notes if not (e.is_superseded or e.is_past(self._tree.today))]
        if part == GUESSES:
            return bool(live) or any(Versions(view).current(entry) for _, entry in notes)
        # The marks of a hot entry may not have synced yet.
        return any(
            e.marks.is_standing or e.section == model.RULES or (path in hot_files and not e.marks.kind)
            for path, e in live
        )
