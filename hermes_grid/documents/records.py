"""What the files hold. Plain classes, because a warm route cannot afford to import dataclasses."""

from __future__ import annotations

from hermes_grid.store import layout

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


class Entry:
    """A list item, paragraph or table row. `start` and `end` are a span of lines, counted from 0."""

    __slots__ = ("date", "end", "is_suspect", "section", "start", "text", "topic")

    def __init__(
        self,
        text: str,
        start: int,
        end: int,
        section: str = OTHER,
        date: str = "",
        topic: str = "",
        is_suspect: bool = False,
    ) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.section = section
        self.date = date
        self.topic = topic  # the heading above it, less any date
        self.is_suspect = is_suspect  # reads like a prompt injection

    @property
    def line(self) -> int:
        return self.start + 1

    @property
    def is_from_user_file(self) -> bool:
        return self.topic.startswith(FROM_USER)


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
        return layout.slug_of(self.path)

    def all(self, field: str) -> list[str]:
        return list(dict.fromkeys(self.own[field] + self.by_hand.get(field, [])))


class Checkpoint:
    """`label` is whatever was given as the domain. The one-line form has none."""

    def __init__(
        self, date: str, label: str, done: str, next_step: str, paths: str, is_line: bool = False
    ) -> None:
        self.date = date
        self.label = label
        self.done = done
        self.next_step = next_step
        self.paths = paths
        self.is_line = is_line

    @property
    def names(self) -> list[str]:
        """What may name its domain."""
        return [path.strip() for path in self.paths.split(",")] if self.is_line else [self.label]


def revives(path: str, entry: Entry) -> bool:
    """Whether the entry can return without a keyword."""
    return entry.section == DEMOTED or (path == layout.INBOX and entry.section not in (SUPERSEDED, LINKS))
