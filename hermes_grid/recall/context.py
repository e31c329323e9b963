"""Share the budget between matched domains, skills and single notes, and word the result."""

from __future__ import annotations

from itertools import groupby

from hermes_grid import places, recall
from hermes_grid.recall.checkpoints import open_checkpoints
from hermes_grid.recall.choosing import NOTES_ROOM, core_rules_of
from hermes_grid.recall.domain_text import DomainText
from hermes_grid.recall.given import LEAD, REWRITTEN
from hermes_grid.recall.note_list import (
    Note,
    NoteList,
    fair_shares,
    held_back_line,
    how_to_read,
    is_held_back,
    passages_of,
)
from hermes_grid.recall.query import Match
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.sent import Passage, Sent, wrap
from hermes_grid.text.plain import bullet, clip

_MORE_ROOM = 30  # for saying that there is more
_NOTE_OVERHEAD = 50  # about what its date, its place and a heading add
_FRAME = len(wrap(" "))
_MOST_LOADED = 40  # more domains than this can only be named


class Context:
    """The text for one message, and what went into it."""

    def __init__(self, selection: Selection, sent: Sent, budget: int) -> None:
        self.view = selection.view
        self.tree = selection.view.tree
        self.selection = selection
        self.sent = sent
        self.text = self._write(budget)
        if how := how_to_read(self.tree, self.text, sent):
            self.text = self._write(budget, how)

    def has(self, note: Note) -> bool:
        return (note.entry.topic, note.entry.shown().text) in self._loaded

    def _write(self, budget: int, how: str = "") -> str:
        self.passages: list[Passage] = []
        self.notes: list[Note] = []  # that come by themselves
        self.rules: list[Note] = []  # of the domains that those come from
        self.left_out: list[Note] = []  # for lack of room
        self.withheld = list(self.selection.notes.withheld)
        self.has_version = False
        self._loaded: set[tuple[str, str]] = set()  # topic and text of all that the agent now has
        tree = self.tree
        lead = tree.say(LEAD)
        if self.view.is_partial:
            lead = tree.say("The memory index is still being built, so this is partial:")
        lead = "\n".join(filter(None, [lead, how]))
        held_back = self._held_back_line(budget // 2)
        budget -= len(held_back) + bool(held_back)
        room = budget - _FRAME - len(lead)
        hints = [line for line in map(self._skill_line, self.selection.skills) if not self.sent.has_lines(line)]
        hints = [clip("\n".join(hints), room // 4)] if hints and room > 0 else []
        room -= sum(len(hint) + 1 for hint in hints)
        loaded = {match.file.path for match in self.selection.domains}
        notes = [
            note
            for note in (*self.selection.progress, *self.selection.notes.fitting)
            if note.path not in loaded
        ]
        needed = sum(len(note.entry.in_full) + _NOTE_OVERHEAD for note in notes)
        version = self._version(room // 2 if loaded else room)
        room -= sum(len(part) + 1 for part in version)
        parts = self._domains(self.selection.domains, room, min(needed, room // 4)) + hints + version
        room = budget - _FRAME - len(lead) - sum(len(part) + 1 for part in parts)
        parts += self._notes_with_rules(self._unloaded(notes), room, NOTES_ROOM - _FRAME - len(lead))
        parts += filter(None, [held_back])
        return wrap("\n".join([lead, *parts])) if parts or self.view.is_partial else ""

    def _held_back_line(self, room: int) -> str:
        held = [note.entry for note in self.selection.notes.withheld if is_held_back(note.path, note.entry)]
        held += [entry for match in self.selection.domains for entry in self.view.suspects_in(match.file)]
        line = held_back_line(self.tree, held)
        return line if len(line) <= room and not self.sent.has_lines(line) else ""

    def _skill_line(self, match: Match) -> str:
        name, path, words = match.subject.title, self.tree.absolute(match.file.path), ", ".join(match.keywords)
        return self.tree.say("Skill {name} · {path} · matched: {words}", name=name, path=path, words=words)

    def _domains(self, matches: list[Match], room: int, reserved: int) -> list[str]:
        if not matches:
            return []
        checkpoints = open_checkpoints(self.view)
        texts = [DomainText(self.selection, m, checkpoints, self.sent) for m in matches[:_MOST_LOADED]]
        withheld = (Note(text.match.file.path, entry, []) for text in texts for entry in text.withheld)
        self.withheld += withheld
        spare = room - sum(len(text.heading) + 1 for text in texts)
        if spare < 0 or len(matches) > _MOST_LOADED:
            return self._names_only(matches, texts, room)
        spare = max(spare - reserved, 0)
        parts = []
        for _, equals in groupby(texts, key=lambda text: text.match.subject.priority):
            tier = list(equals)
            shares = fair_shares([text.whole_size for text in tier], spare)
            spare -= sum(shares)
            parts += [text.render(share) for text, share in zip(tier, shares, strict=True)]
        shown = [entry for text in texts for entry in text.shown]
        self._loaded.update((entry.topic, entry.text) for entry in shown)
        self.passages += passages_of({bullet(entry.text): entry for entry in shown})
        return list(filter(None, parts))

    def _names_only(self, matches: list[Match], texts: list[DomainText], room: int) -> list[str]:
        names = "\n".join(text.name for text in texts)
        if len(names) >= room or len(matches) > len(texts):
            folder = self.tree.absolute("knowledge/domains")
            listed = ", ".join(match.subject.slug for match in matches)
            names = self.tree.say("{number} domains in {folder}: ", number=len(matches), folder=folder)
            names = clip(names + listed, room - 1) if len(names + listed) < room else clip(listed, room - 1)
        return [] if room < 2 or self.sent.has_lines(names) else [names]

    def _version(self, room: int) -> list[str]:
        version = self.selection.version
        if version is None:
            return []
        heading = self.tree.say(REWRITTEN)
        listed = NoteList(
            self.tree, heading, [recall.versions.beneath_current(self.tree, version)], room, self.sent
        )
        self.passages += listed.passages
        if listed.shown:
            self.has_version = True
            self._loaded.update((entry.topic, entry.shown().text) for _, entry in version.current)
        return [listed.text] if listed.text else []

    def _notes_with_rules(self, offered: list[Note], room: int, most_for_notes: int) -> list[str]:
        """A domain's Core rules come whenever one of its notes does. If room is short, notes give way."""
        notes = self._listed(offered, min(room, most_for_notes))
        rules = self._rules_of(notes.shown, room // 2)
        if rules.size + most_for_notes > room:
            notes = self._listed(offered, min(room - rules.size, most_for_notes))
            rules = self._rules_of(notes.shown, rules.size + 1)
        self.notes, self.rules = notes.shown, rules.shown
        self.left_out = notes.left_out + [
            note for note in self.selection.notes.beyond_room if not self.has(note)
        ]
        self.passages += notes.passages + rules.passages
        more = self.tree.say("({number} more: search for them.)", number=len(self.left_out))
        is_all_too_long = (
            notes.left_out and not notes.shown and room >= _MORE_ROOM and not self.sent.has_lines(more)
        )
        is_told = self.left_out and (notes.text or is_all_too_long)
        return list(filter(None, [notes.text, more if is_told else "", rules.text]))

    def _listed(self, notes: list[Note], room: int) -> NoteList:
        say, is_clear = self.tree.say, self.selection.notes.is_clear or self.selection.progress
        heading = say("## Older notes") if is_clear else say("## Possibly related")
        return NoteList(self.tree, heading, notes, room - _MORE_ROOM, self.sent, may_cut=True)

    def _rules_of(self, notes: list[Note], room: int) -> NoteList:
        """Less those that the opening has, or that have come already."""
        paths = dict.fromkeys(note.path for note in notes if note.path.startswith(places.DOMAINS))
        loaded = {places.INBOX, *(match.file.path for match in self.selection.domains)}
        shown = {(note.path, note.entry.start) for note in notes}
        rules = [rule for path in paths if path not in loaded for rule in core_rules_of(self.view, path)]
        rules = [rule for rule in rules if (rule.path, rule.entry.start) not in shown]
        heading = self.tree.say("## Core rules of those domains")
        return NoteList(self.tree, heading, rules, room, self.sent, is_newest_first=False)

    def _unloaded(self, notes: list[Note]) -> list[Note]:
        fresh = []
        for note in notes:
            if not self.has(note):
                self._loaded.add((note.entry.topic, note.entry.shown().text))
                fresh.append(note)
        return fresh
