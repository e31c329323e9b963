"""What the files hold."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from hermes_grid.store import places
from hermes_grid.text.amended import STRIKE, last_amended, saved_texts
from hermes_grid.text.markup.hidden import as_shown

OPEN, RULES, LESSONS, HISTORY = "open", "rules", "lessons", "history"
DEMOTED, SUPERSEDED, LINKS, TIMELINE = "demoted", "superseded", "links", "timeline"
OTHER = "other"  # a section of the user's own

# English, then Chinese.
HEADINGS = {
    OPEN: ("Open", "待接续"),
    RULES: ("Core rules", "核心规则"),
    LESSONS: ("Lessons", "教训"),
    HISTORY: ("History", "历史记录"),
    DEMOTED: ("Demoted", "降级记忆"),
    SUPERSEDED: ("Superseded", "已取代"),
    LINKS: ("Links", "跨域链接"),
    TIMELINE: ("Progress", "项目进展"),
}
LIST_FIELDS = ("keywords", "not", "skills", "projects", "links", "rule")
FROM_USER = "USER.md"
FLAGS = ("rule", "superseded", "tidied", "unshared", "private", "guest", "settled")
HEADING_SEPARATOR = " · "
PINS = ("📌", "[pin]")


class Marks(NamedTuple):
    """What is known about an entry beyond its words. The model never sees it."""

    cues: tuple[str, ...] = ()  # other words for which it matters
    until: str = ""  # the last day on which it loads
    is_rule: bool = False
    is_superseded: bool = False
    is_tidied: bool = False
    is_unshared: bool = False  # it left the inbox by a guess, so strangers still may not see it
    is_private: bool = False  # it is on a private subject, and could not go to that domain
    is_guest: bool = False  # someone other than the owner had it saved
    is_settled: bool = False  # an earlier version that no longer loads, and still leads to its successor
    retired_on: str = ""
    successors: tuple[str, ...] = ()  # of an earlier version: the keys of the text that took its place

    @property
    def flags(self) -> list[str]:
        """The names of those that are only on or off, and are on."""
        return [name for name in FLAGS if getattr(self, f"is_{name}")]

    @property
    def of_audience(self) -> "Marks":
        """Those that say who may see the entry and who wrote it. No part of it may lose them."""
        return Marks(is_unshared=self.is_unshared, is_private=self.is_private, is_guest=self.is_guest)

    def with_flags(self, flags: Collection[str]) -> "Marks":
        """These on, and the others off."""
        switches: dict[str, Any] = {f"is_{name}": name in flags for name in FLAGS}
        return self._replace(**switches)


class Entry(NamedTuple):
    """A list item, paragraph or table row, with all that stays with it when it moves."""

    text: str
    section: str = OTHER
    date: str = ""  # the day on which it was first written, if that is known
    headings: tuple[str, ...] = ()  # all those above it, less sections and dates
    marks: Marks = Marks()
    is_from_user_file: bool = False
    start: int = 0  # a span of lines, counted from 0
    end: int = 0
    is_suspect: bool = False  # reads like a prompt injection

    @property
    def id(self) -> str:
        """Equal text under other headings is another entry, and an edited entry has a new id."""
        import hashlib  # a warm route needs no ids

        return hashlib.blake2b("\n".join([*self.headings, self.text]).encode(), digest_size=5).hexdigest()

    @property
    def name(self) -> str:
        """Its id, but a retired text must not be taken for the same words saved again."""
        return Entry(self.text, headings=(SUPERSEDED, *self.headings)).id if self.is_superseded else self.id

    @property
    def key(self) -> str:
        """What its earlier versions know it by. That outlasts a move, a pin and an amendment."""
        first = without_pin(saved_texts(self.text)[0]).replace(STRIKE, "")
        return Entry(f"{self.topic}: {first}" if self.headings else first).id

    @property
    def latest_date(self) -> str:
        return max(self.date, last_amended(self.text))

    @property
    def line(self) -> int:
        return self.start + 1

    @property
    def topic(self) -> str:
        return HEADING_SEPARATOR.join(self.headings)

    @property
    def in_full(self) -> str:
        return f"{self.topic}: {self.text}" if self.headings else self.text

    @property
    def is_superseded(self) -> bool:
        return self.section == SUPERSEDED or self.marks.is_superseded

    def is_past(self, today: Callable[[], str]) -> bool:
        return bool(self.marks.until) and self.marks.until < today()

    def shown(self) -> "Entry":
        """Without what its writer hid."""
        text = as_shown(self.text)
        return self if text is self.text else self._replace(text=text)

    def under(self, section: str) -> "Entry":
        return self._replace(section=section)

    def marked(self, *flags: str, without: Collection[str] = ()) -> "Entry":
        kept = {*self.marks.flags, *flags}.difference(without)
        return self._replace(marks=self.marks.with_flags(kept))

    def retired(self, day: str = "", successors: tuple[str, ...] = ()) -> "Entry":
        marks = self.marks.of_audience._replace(is_superseded=True, retired_on=day, successors=successors)
        return self._replace(section=SUPERSEDED, marks=marks)

    def out_of_inbox(self) -> "Entry":
        """As a domain holds it. A rule of the inbox opens every conversation, and must go on doing so."""
        if self.section == RULES:
            return self.marked("rule")
        return self.under(HISTORY) if self.section == OTHER else self


class Subject:
    """A domain or a skill: something that keywords lead to."""

    def __init__(self, path: str, title: str, priority: int = 0, is_private: bool = False) -> None:
        self.path = path
        self.title = title
        self.priority = priority
        self.is_private = is_private
        self.own: dict[str, list[str]] = {name: [] for name in LIST_FIELDS}  # from its own file
        self.by_hand: dict[str, list[str]] = {}  # from the user's rows in SOUL.md and the index

    @property
    def slug(self) -> str:
        return places.slug_of(self.path)

    def all(self, field: str) -> list[str]:
        return list(dict.fromkeys(self.own[field] + self.by_hand.get(field, [])))


class Checkpoint(NamedTuple):
    date: str
    label: str  # whatever was given as the domain; the one-line form has none
    done: str
    next_step: str
    paths: str
    is_line: bool = False

    @property
    def names(self) -> list[str]:
        """What may name its domain."""
        return [path.strip() for path in self.paths.split(",")] if self.is_line else [self.label]


Placed = tuple[str, Entry]  # with the path of its file


def without_pin(text: str) -> str:
    mark = next((pin for pin in PINS if text[:5].lower().startswith(pin)), "")
    return text[len(mark) :].lstrip("\ufe0f").lstrip()


def is_set_aside(path: str, entry: Entry) -> bool:
    """Whether the entry was demoted or fitted nowhere, as against being filed on purpose."""
    if entry.is_superseded:
        return False
    return entry.section == DEMOTED or (path == places.INBOX and entry.section != LINKS)
