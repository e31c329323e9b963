"""One matched domain, worded for the agent within the room it is given."""

from __future__ import annotations

from itertools import accumulate, filterfalse

from hermes_grid import model
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.model import Entry, Subject
from hermes_grid.recall.checkpoints import Placed
from hermes_grid.recall.note_list import may_be_cut, source_of
from hermes_grid.recall.query import Match
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.sent import Sent
from hermes_grid.store.repository import address_of, is_repository
from hermes_grid.store.tree import project_path
from hermes_grid.text.fold import squeeze
from hermes_grid.text.plain import bullet, clip

_FIRST = {model.RULES: 0, model.LESSONS: 1, model.LINKS: 2}
_SHOWN_AT = {model.RULES: -2, model.LESSONS: -1, model.LINKS: 1}
_UNDATED_FIRST = "9999"  # what a person wrote with no date is mostly a description of the subject
_SMALL = 600  # characters of a domain that always comes whole
_FEWEST = 3  # notes of a larger one, even if none fits
_ROOM_IN_DOUBT = 2000
_MOST_NEW = 3
_LEFT_OUT_ROOM = 70
_SHORTEST_EXCERPT = 200
_LONGEST_NAME = 80


class DomainText:
    def __init__(self, selection: Selection, match: Match, checkpoints: list[Placed], sent: Sent) -> None:
        view = selection.view
        self.tree = view.tree
        self.match = match
        self.sent = sent
        self.facts = _facts(view, match.subject, [c for c in checkpoints if c.domain == match.file.path])
        listed = view.entries_in(match.file)
        self.entries: list[Entry] = []
        self.withheld: list[Entry] = []
        for entry in listed.values():
            if entry.is_suspect or entry.is_past(self.tree.today):
                self.withheld.append(entry)
            elif entry.section != model.OPEN and (shown := entry.shown()).text:
                self.entries.append(shown)
        self.shown: list[Entry] = []
        self._labels: dict[object, str] = {}
        self.path = self.tree.absolute(match.file.path)
        scores = selection.notes.scores
        self._fit = {listed[posting].start: scores[posting] for posting in scores if posting in listed}
        self._wanted = self._called_for(selection)
        self._whole = self._lines(self._wanted, self.facts)
        self.whole_size = sum(len(line) + 1 for line in self._whole)  # after the heading
        self.whole_size += _LEFT_OUT_ROOM * (len(self._wanted) < len(self.entries))

    def _called_for(self, selection: Selection) -> list[Entry]:
        """A message that says nothing but the keyword asks for all of it."""
        newest = _newest_first(list(filterfalse(_always_comes, self.entries)))
        if (
            selection.is_only_keywords
            or len(newest) <= _FEWEST
            or sum(len(entry.text) for entry in self.entries) <= _SMALL
        ):
            return self.entries
        starts = {note.entry.start for note in selection.notes.fitting if note.path == self.match.file.path}
        best = sorted(newest, key=self._fits, reverse=True)
        starts.update(entry.start for entry in best[:_FEWEST])
        if not selection.is_answered_in(self.match):  # with no cues, a note may be meant in other words
            without_cues = [entry for entry in best if not entry.marks.cues]
            sizes = accumulate(len(entry.text) for entry in without_cues)
            starts.update(
                e.start for e, size in zip(without_cues, sizes, strict=True) if size <= _ROOM_IN_DOUBT
            )
        if self.sent.has_line_starting(self.name):  # it may have been saved since
            starts.update(entry.start for entry in newest[:_MOST_NEW] if entry.latest_date == self.tree.today())
        return [entry for entry in self.entries if entry.start in starts or _always_comes(entry)]

    @property
    def name(self) -> str:
        """The least that is said of a matched domain."""
        return f"## {clip(self.match.subject.title, _LONGEST_NAME)} · {self.path}"

    @property
    def heading(self) -> str:
        words = clip(", ".join(self.match.keywords or self.match.fitting_words), _LONGEST_NAME)
        reason = Message("matched") if self.match.keywords else Message("shares the words")
        return f"{self.name} · {self.tree.say(reason)}: {words}"

    def render(self, room: int) -> str:
        """What the conversation has already still takes its room, or each turn would bring weaker notes."""
        facts, self.shown = self.facts, self._wanted
        if self.whole_size > room:
            facts = _lines_within(facts, room - _LEFT_OUT_ROOM)
            self.shown = self._choose(room - _LEFT_OUT_ROOM - sum(len(line) + 1 for line in facts))
        is_known = self.sent.has_line_starting(self.name)
        if self.whole_size > room and room < _LEFT_OUT_ROOM:
            return "" if is_known else self.name
        fresh = [entry for entry in self.shown if not self.sent.has_entry(entry)]
        facts = [fact for fact in facts if not (is_known and self.sent.has_lines(fact))]
        lines = self._whole if (fresh, facts) == (self._wanted, self.facts) else self._lines(fresh, facts)
        if is_known:
            return "\n".join([self.heading, *lines]) if lines else ""
        return "\n".join([self.heading, *lines, *self._left_out()])

    def _choose(self, room: int) -> list[Entry]:
        """Rules and lessons, then the entries that best fit the message, then the newest."""
        rest = _newest_first([entry for entry in self._wanted if _role(entry) not in _FIRST])
        rest.sort(key=self._fits, reverse=True)
        first = sorted(
            (e for e in self._wanted if _role(e) in _FIRST), key=lambda e: (_FIRST[_role(e)], -self._fits(e))
        )
        chosen: list[Entry] = []
        labels: set[str] = set()
        for entry in first + rest:
            label = self._label(entry)
            overhead = 1 + (0 if label in labels else len(label) + 1)
            if len(bullet(entry.text)) + overhead > room:
                is_wanted = self._fits(entry) or not chosen
                if room - overhead < _SHORTEST_EXCERPT or not (is_wanted and may_be_cut(entry)):
                    continue
                entry = excerpt(entry, room - overhead)
            chosen.append(entry)
            labels.add(label)
            room -= len(bullet(entry.text)) + overhead
        return sorted(chosen, key=lambda entry: entry.start)

    def _fits(self, entry: Entry) -> float:
        return self._fit.get(entry.start, 0)

    def _lines(self, entries: list[Entry], facts: list[str]) -> list[str]:
        groups: dict[str, list[str]] = {}
        newest_first = sorted(entries, key=lambda entry: entry.date or _UNDATED_FIRST, reverse=True)
        for entry in sorted(newest_first, key=lambda entry: _SHOWN_AT.get(_role(entry), 0)):
            groups.setdefault(self._label(entry), []).append(bullet(entry.text))
        return facts + [line for label, bullets in groups.items() for line in (label, *bullets)]

    def _label(self, entry: Entry) -> str:
        place = _role(entry), entry.headings, entry.date, entry.marks.source, entry.marks.filed_under
        if place not in self._labels:
            self._labels[place] = self._worded_label(entry)
        return self._labels[place]

    def _worded_label(self, entry: Entry) -> str:
        if _role(entry) == model.LESSONS:
            name = self.tree.say("Warnings, from past mistakes")
        elif entry.section == model.LINKS:
            name = self.tree.say("Related, not loaded")
        elif _role(entry) == model.DEMOTED or entry.marks.filed_under:
            name = clip(entry.marks.filed_under, _LONGEST_NAME)
        else:
            name = model.heading_of(_role(entry), self.tree.settings.language)
        label = " ".join(filter(None, [name, clip(entry.topic, model.LONGEST_TOPIC), entry.date]))
        source = entry.marks.source and source_of(self.tree, entry)
        label = " · ".join(filter(None, [label or self.tree.say("Notes"), source]))
        return self.tree.say("{label}:", label=label)

    def _left_out(self) -> list[str]:
        number = len(self.entries) - len(self.shown)
        more = Count(number, "more note", "more notes")
        return [self.tree.say("({entries}: read that file, or search.)", entries=more)] if number else []


def _always_comes(entry: Entry) -> bool:
    """Rules, lessons, and what a person wrote by hand. What we save has a date, and stands in our sections."""
    is_by_hand = (entry.section == model.OTHER or not entry.date) and not entry.marks.source
    return is_by_hand or entry.section in _FIRST or _role(entry) == model.LESSONS


def _newest_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.latest_date, entry.start), reverse=True)


def _role(entry: Entry) -> str:
    """A demoted note loads as what it was stated to be."""
    if entry.section == model.DEMOTED:
        return model.SECTION_OF_KIND.get(entry.marks.kind, entry.section)
    return entry.section


def excerpt(entry: Entry, room: int) -> Entry:
    """The start of an entry that is too long, cut so that its bullet fits the room."""
    text = clip(entry.text, room - 2)
    text = clip(text, max(len(text) - max(len(bullet(text)) - room, 0), room // 4))
    return entry._replace(text=text)


def _facts(view: View, domain: Subject, checkpoints: list[Placed]) -> list[str]:
    tree = view.tree
    facts = []
    if domain.places and view.is_of_another_repository(domain.path):
        names = ", ".join(address_of(place) for place in domain.places if is_repository(place))
        facts.append(tree.say("All of this holds only in the repository: ") + names)
    facts += [tree.say("Open checkpoint: ") + placed.describe(tree) for placed in checkpoints]
    skills = ((name, view.subject_named(name, kinds.SKILL)) for name in domain.all("skills"))
    absent = tree.say("not installed")
    lists = {
        tree.say("Skills: "): [f"{name} ({tree.absolute(s.path) if s else absent})" for name, s in skills],
        tree.say("Projects: "): [project_path(tree, project) for project in domain.all("projects")],
        tree.say("Rule in the index: "): _index_rules(view, domain),
        tree.say("Related in the index: "): domain.by_hand.get("links", []),
    }
    return facts + [label + ", ".join(values) for label, values in lists.items() if values]


def _index_rules(view: View, domain: Subject) -> list[str]:
    """A hand-written index often repeats a rule of the domain, which may since have been superseded."""
    rules = domain.by_hand.get("rule", [])
    entries = view.entries_of(domain.path, with_retired=True) if rules else []
    known = [squeeze(entry.text) for entry in entries]
    return [rule for rule in rules if not any(squeeze(rule) in text for text in known)]


def _lines_within(lines: list[str], room: int) -> list[str]:
    kept = []
    for line in lines:
        if len(line) < room or room > _SHORTEST_EXCERPT:
            kept.append(clip(line, room - 1))
            room -= len(kept[-1]) + 1
    return kept
