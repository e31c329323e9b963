"""The one data model: an entry with its marks, a domain or skill, and a checkpoint."""

import zlib
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from hermes_grid import places
from hermes_grid.messages import Message, verbatim
from hermes_grid.text.amended import STRIKE, last_amended, saved_texts
from hermes_grid.text.closed import as_closed
from hermes_grid.text.plain import as_shown, without_label

OPEN, RULES, LESSONS, HISTORY = "open", "rules", "lessons", "history"
DEMOTED, SUPERSEDED, LINKS, TIMELINE = "demoted", "superseded", "links", "timeline"
OTHER = "other"  # a section of the user's own

# In English and Chinese. They are read back from the files, so they are not in the catalogue.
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
SAFETY, RULE, LESSON, FACT = KINDS = "safety", "rule", "lesson", "fact"  # the weightiest first
SECTION_OF_KIND = {SAFETY: RULES, RULE: RULES, LESSON: LESSONS}
GUEST, JOB, IMPORTED = SOURCES = "guest", "job", "imported"  # the least trusted first
_SWITCHES = (
    *("superseded", "tidied", "unshared", "private", "settled", "harmless", "released", "unsure"),
    *("final", "again", "moved", "placed"),
)
FLAGS = (*KINDS, *_SWITCHES, *SOURCES)
SOURCE_LABELS = {
    GUEST: Message("from a guest, not the user"),
    JOB: Message("from a scheduled job"),
    IMPORTED: Message("imported"),
    "": verbatim(""),
}
HEADING_SEPARATOR = " · "
LONGEST_TOPIC = 300  # that is sent whole
PINS = ("📌", "[pin]")


class Marks(NamedTuple):
    """What is known about an entry beyond its words."""

    cues: tuple[str, ...] = ()  # other words for which it matters
    until: str = ""  # the last day on which it loads
    kind: str = ""  # as a person or the model stated it
    domain: str = ""  # the name of the one that it is to go to; a filed note has none
    source: str = ""  # if it is not the owner's own
    is_superseded: bool = False
    is_tidied: bool = False
    is_unshared: bool = False  # no person chose its domain, so guests still may not see it
    is_private: bool = False
    is_settled: bool = False  # an earlier version that no longer loads, and still leads to its successor
    is_harmless: bool = False  # it is no safety limit, however it is worded
    is_released: bool = False  # it is no attack, however it is worded
    is_unsure: bool = False  # tidying left open whether it is a rule
    is_final: bool = False  # it was retired, amended or made private in every copy, so a merge brings none back
    is_again: bool = False  # it was saved after such a decision about the same words
    is_moved: bool = False  # by a person, from another file
    is_placed: bool = False  # a writer or tidying chose its place on the page, and no hand
    filed_under: str = ""  # its topic there. Unlike a heading that a person wrote, that is no part of the note.
    origin: str = ""  # the name of the import that brought it
    retired_on: str = ""
    successors: tuple[str, ...] = ()  # of an earlier version: the keys of the text that took its place

    @property
    def flags(self) -> list[str]:
        """Those that are written as one word."""
        switches = [name for name in _SWITCHES if getattr(self, f"is_{name}")]
        return list(filter(None, [self.kind, *switches, self.source]))

    @property
    def is_standing(self) -> bool:
        return self.kind in (SAFETY, RULE)

    @property
    def is_hearsay(self) -> bool:
        """Whether it was saved with the owner absent. An import is of the owner's choosing."""
        return self.source in (GUEST, JOB)

    @property
    def of_audience(self) -> "Marks":
        """Those that say who may see the entry and who wrote it. No part of it may lose them."""
        return Marks(is_unshared=self.is_unshared, is_private=self.is_private, source=self.source)

    def with_flags(self, flags: Collection[str]) -> "Marks":
        """These on, and the others off. Of several kinds or sources, the first in its list holds."""
        switches: dict[str, Any] = {f"is_{name}": name in flags for name in _SWITCHES}
        kind, source = (next((name for name in names if name in flags), "") for names in (KINDS, SOURCES))
        origin = self.origin if source == IMPORTED else ""
        return self._replace(kind=kind, source=source, origin=origin, **switches)

    def joined(self, other: "Marks") -> "Marks":
        """For one text that was saved twice. If the owner said it either time, it is the owner's."""
        both = Marks(
            tuple(dict.fromkeys(self.cues + other.cues)),
            max(self.until, other.until),
            domain=other.domain or self.domain,
            filed_under=self.filed_under or other.filed_under,
            retired_on=max(self.retired_on, other.retired_on),
            successors=tuple(dict.fromkeys(self.successors + other.successors)),
        ).with_flags(self.flags + other.flags)
        source = max(self.source, other.source, key=(*SOURCES, "").index)
        origin = (self.origin or other.origin) if source == IMPORTED else ""
        return both._replace(source=source, origin=origin)

    def in_place_of(self, old: "Marks") -> "Marks":
        """For a new text. What it leaves unsaid it takes from the old one, but no verdict on the old words."""
        inherits_kind = old.kind != FACT and not (old.is_hearsay or self.is_hearsay)
        return self._replace(
            cues=self.cues or old.cues,
            kind=self.kind or (old.kind if inherits_kind else ""),
            domain=self.domain or old.domain,
            filed_under=self.filed_under or old.filed_under,
            is_unshared=self.is_unshared or old.is_unshared,
            is_private=self.is_private or old.is_private,
            is_tidied=False,
        )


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
    def digest(self) -> int:
        """What finds it by the text that a conversation was sent, after a move, a pin or an amendment too."""
        first = without_label(without_pin(saved_texts(self.shown().text)[0])).replace(STRIKE, "")
        # Sending turns some brackets round.
        return zlib.crc32(" ".join(first.replace("[", "(").replace("]", ")").split()).encode())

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
    def all_that_is_sent(self) -> str:
        return f"{self.marks.filed_under}\n{self.topic}\n{self.text}"

    @property
    def is_superseded(self) -> bool:
        return self.section == SUPERSEDED or self.marks.is_superseded

    def is_past(self, today: Callable[[], str]) -> bool:
        return bool(self.marks.until) and self.marks.until < today()

    def shown(self) -> "Entry":
        """Without what its writer hid. An earlier release did not reword a checkpoint that it closed."""
        text = as_closed(as_shown(self.text)) if self.section == HISTORY else as_shown(self.text)
        return self if text is self.text else self._replace(text=text)

    @property
    def may_have_topic(self) -> bool:
        """It is a plain note, and stands where we put it."""
        return self.section in (HISTORY, DEMOTED) and not self.is_superseded

    def under(self, section: str) -> "Entry":
        return self._replace(section=section)

    def with_marks(self, **fields: Any) -> "Entry":
        return self._replace(marks=self.marks._replace(**fields))

    def marked(self, *flags: str, without: Collection[str] = ()) -> "Entry":
        kept = {*self.marks.flags, *flags}.difference(without)
        return self._replace(marks=self.marks.with_flags(kept))

    def retired(self, day: str = "", successors: tuple[str, ...] = ()) -> "Entry":
        marks = self.marks.of_audience._replace(is_superseded=True, retired_on=day, successors=successors)
        marks = marks._replace(is_again=self.marks.is_again, filed_under=self.marks.filed_under)
        if successors and self.marks.kind == SAFETY:  # the new text may have left the limit out
            marks = marks._replace(kind=SAFETY)
        return self._replace(section=SUPERSEDED, marks=marks)

    def demoted(self) -> "Entry":
        return self._replace(text=without_pin(self.text), section=DEMOTED)

    def in_our_section(self) -> "Entry":
        """One that stood in none is filed under History."""
        return self.under(HISTORY) if self.section == OTHER else self

    def out_of_inbox(self) -> "Entry":
        """As a domain holds it. A rule of the inbox opens every conversation, and must go on doing so."""
        return self.marked(RULE) if self.section == RULES else self.in_our_section()


class Subject:
    """A domain or a skill: something that keywords lead to."""

    def __init__(self, path: str, title: str, priority: int = 0, is_private: bool = False) -> None:
        self.path = path
        self.title = title
        self.priority = priority
        self.is_private = is_private
        self.is_shared = False  # with guests
        self.places: list[str] = []  # the chats and repositories to which it belongs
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
    job: str = ""
    worktree: str = ""
    machine: str = ""  # that has the worktree

    @property
    def workplace(self) -> str:
        return self.job or self.worktree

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


def section_on_page(section: str) -> str:
    """A demoted note stands under History, with a mark."""
    return HISTORY if section == DEMOTED else section


def heading_of(section: str, language: str) -> str:
    """Empty for a section of the user's own."""
    return HEADINGS.get(section, ("", ""))[language == "zh"]
