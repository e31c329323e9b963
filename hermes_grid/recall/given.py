"""What a conversation was given, read back from our blocks, and which of its notes have changed since."""

from __future__ import annotations

import re

from hermes_grid import model, places, recall
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Entry, Placed
from hermes_grid.recall.sent import CLOSING, Sent
from hermes_grid.store.tree import Tree
from hermes_grid.text.amended import later_lines
from hermes_grid.text.plain import bullet, without_label

LIMITS, RULES, LOCAL, GUESSES, WITHDRAWN = "limits", "rules", "local", "guesses", "withdrawn"
COMING, CURRENT, FOR_MESSAGE = NOTES = "coming", "current", "for message"
HEADINGS = {
    LIMITS: Message("## Safety limits: respect these in every answer"),
    RULES: Message("## The user's standing rules"),
    LOCAL: Message("## Rules of this repository"),
    GUESSES: Message("## Guesses: only worded like limits, rules or preferences, so judge each"),
    WITHDRAWN: Message("## Withdrawn: these were retired, changed or ended, so stop following them as written"),
    COMING: Message("## Notes that name today or one of the next few days, and later ones on the same"),
    CURRENT: Message("## Current notes, on the same things as some that you were given"),
}
LEAD = Message("From the user's memory files, for this message:")
REWRITTEN = Message(
    "## A rewritten note (the first text is current and wins; what it only leaves out may still hold)"
)
_BULLET = r"(?<![^\n])- .*\n(?:\n*  .*\n)*"
_LABEL = re.compile(r"^- (?:\[[^\]\n]*\] )?")  # a text that opens with a bracket has a label before it
_MOST_LOOKED_UP = 10


class Given:
    """The last heading under which each bullet came counts, since a note may be withdrawn and return."""

    def __init__(self, tree: Tree, seen: str) -> None:
        self.parts: dict[str, str] = {}  # by text
        self._withdrawn: set[str] = set()
        if seen:
            self._read(tree, seen)
        self.sent = Sent(seen, self._withdrawn)

    def _read(self, tree: Tree, seen: str) -> None:
        parts = {tree.say(heading): part for part, heading in HEADINGS.items()}
        headings = "|".join(map(re.escape, parts))
        lead, rewritten, closing = map(re.escape, (tree.say(LEAD), tree.say(REWRITTEN), CLOSING))
        for heading, bullets, context in re.findall(
            rf"(?<=\n)(?:({headings})\n((?:{_BULLET})+)|{lead}\n((?s:.*?)){closing})", seen
        ):
            listed = bullets or re.sub(rf"{rewritten}\n{_BULLET}", "", context)
            for line in map(str.rstrip, re.findall(_BULLET, listed)):
                if not line.startswith("- (An entry is"):  # what a host put in the place of a note
                    self._add(_LABEL.sub("", line).replace("\n  ", "\n"), parts.get(heading, FOR_MESSAGE))

    def _add(self, text: str, part: str) -> None:
        """A note may return with its headings before it."""
        self._withdrawn = {old for old in self._withdrawn if not text.endswith(old)}
        if part == WITHDRAWN:
            self._withdrawn.add(without_label(text))
        self.parts[text] = part

    def texts(self, *parts: str) -> list[str]:
        return [text for text, part in self.parts.items() if part in parts]

    def under(self, *parts: str) -> Sent:
        return Sent("".join(f"\n{bullet(text)}\n" for text in self.texts(*parts)))


def changed_notes(view: View, given: Given) -> tuple[list[str], list[Placed]]:
    """The texts that no longer hold, and the notes that amend or replace any that were given."""
    forms = {text: _forms(text) for text in given.texts(*NOTES) if not text.endswith("…")}
    known: dict[int, list[Placed]] = {}
    for placed in view.for_owner().entries_digested({Entry(f).digest for each in forms.values() for f in each}):
        known.setdefault(placed[1].digest, []).append(placed)
    gone, current = [], []
    for text, own in forms.items():
        notes = [placed for form in own for placed in known.get(Entry(form).digest, [])]
        live = [placed for placed in notes if _is_live(view, placed[1])]
        if any(later_lines(entry.shown().text) == later_lines(text) for _, entry in live):
            continue
        if live:
            current += live
            was_undone = not any(later_lines(e.shown().text).startswith(later_lines(text)) for _, e in live)
            gone += [text] * was_undone
        elif notes or not _may_be_elsewhere(view, text):
            gone.append(text)
            current += [now for _, entry in notes for now in recall.versions.Versions(view).current(entry)]
    for text in gone[:_MOST_LOOKED_UP]:  # an edit by hand leaves no trace of what it replaced
        current += recall.similar.on_the_same_thing(view, text)[:1]
    return gone, [placed for placed in dict.fromkeys(current) if _may_load(view, *placed)]


def _forms(text: str) -> list[str]:
    """A note that came by itself has its headings before it."""
    return [text, *(text[found.end() :] for found in re.finditer(": ", text[: model.LONGEST_TOPIC + 2]))]


def _is_live(view: View, entry: Entry) -> bool:
    return not (entry.is_superseded or entry.is_past(view.tree.today))


def _may_load(view: View, path: str, entry: Entry) -> bool:
    return _is_live(view, entry) and not entry.is_suspect and entry in view.entries_of(path)


def _may_be_elsewhere(view: View, text: str) -> bool:
    """In a file that cannot be read just now, or in a hot file with its headings before it."""
    owners = view.for_owner()
    is_any_broken = any(not path.startswith(places.SKILLS) for path in owners.problems())
    return is_any_broken or any(entry.text.endswith(text) for _, entry in owners.all_entries(kinds.HOT))
