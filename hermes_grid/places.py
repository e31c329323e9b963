"""Where things are in a tree. Paths inside a tree are relative to its home and use forward slashes."""

from __future__ import annotations

import os

SOUL = "SOUL.md"
MEMORY = "memories/MEMORY.md"
USER = "memories/USER.md"
ENTRY_LISTS = (MEMORY, USER)
HOT_MARKS = "memories/marks.md"  # what was stated about their entries
ERASED = "memories/erased.md"  # fingerprints, by which another machine erases the same notes
SETTINGS = "grid.yaml"
CONFIG = "config.yaml"  # Hermes' own settings
DIRECTORY = "DIRECTORY.md"
KNOWLEDGE = "knowledge"
DOMAINS = "knowledge/domains"
ARCHIVE = "knowledge/archive"
OLDER = "knowledge/older"  # what no longer fitted in its file
INDEX = "knowledge/references/domain-index.md"
STARTER = "knowledge/domains/memory-grid.md"
DREAMS = "memory/dreaming/"  # OpenClaw's reports, of what it has not accepted as memory
INBOX = "knowledge/domains/inbox.md"
PROJECTS = "projects"
SKILLS = "skills"
PAGE_FOLDERS = (f"{KNOWLEDGE}/", f"{PROJECTS}/")
SECRETS = "secrets"
OWN = ".grid"
HISTORY = ".grid/history"
SOUL_COPY = ".grid/soul.md"
PAGE_COPIES = ".grid/pages"  # each domain as it was last seen
USAGE = ".grid/usage.tsv"
FAULTS = ".grid/faults.log"
LOCK = ".grid/lock"
PROVISIONAL = ".grid/provisional.json"
WATERMARK = ".grid/distill.json"
DISTILL_WANTED = ".grid/distill-wanted"  # by a schedule, of the plugin
FINDINGS = ".grid/findings.json"
TIDY_REMINDER = ".grid/tidy-reminder.json"
TIDY_WAITING = ".grid/tidy-waiting.json"  # since when a few notes have waited for more
QUESTIONS = ".grid/questions.json"  # those that the owner was asked, and when
DICTIONARY_REMINDER = ".grid/dictionary-reminder.json"
POINTERS = ".grid/pointers.json"
TIDIED_AWAY = ".grid/tidied-away.json"
RESTORED = ".grid/restored.json"  # how many cut rules were made whole
DECLINED = ".grid/declined.json"
GUESTS = ".grid/guests.json"  # who has written, and whether the owner has heard of them
JOBS = ".grid/jobs"
CACHE = ".grid/cache"
LAST_TURN = ".grid/cache/last-turn.json"  # why the last context loaded
NO_CUT_RULES = ".grid/cache/no-cut-rules"  # so the opening need not look again
HOT_RULES = ".grid/cache/hot-rules.json"  # those that each conversation began with
JUST_SAVED = ".grid/cache/just-saved.json"  # by the host's own tool, since the last turn
OLD_HOT_MARKS = ".grid/marks.json"  # moved to HOT_MARKS by the next change
PROPOSALS = ".grid/pending"  # writes for the model that wait for the user's approval
DISPLACED = ".grid/displaced"  # text that Hermes is about to overwrite

_WRITABLE = (SOUL, SETTINGS, DIRECTORY, "MEMORY.md", "USER.md", "memories", KNOWLEDGE, PROJECTS, "memory")


def domain_path(slug: str) -> str:
    return f"{DOMAINS}/{slug}.md"


def slug_of(path: str) -> str:
    return path.removeprefix(f"{DOMAINS}/").removeprefix(f"{KNOWLEDGE}/").rsplit(".", 1)[0]


def is_writable_place(path: str) -> bool:
    """The history may come from another machine, so the paths in it are checked too."""
    parts = path.replace("\\", "/").split("/")
    is_copy_at_top = len(parts) == 1 and path.startswith(("SOUL", "MEMORY", "USER")) and path.endswith(".md")
    return (parts[0] in _WRITABLE or is_copy_at_top) and ".." not in parts and not os.path.isabs(path)


def is_linked(path: str) -> bool:
    """Only the notes of a linked folder have absolute paths."""
    return os.path.isabs(path)


def as_shown(home: str, full: str) -> str:
    """From the home, for a file that lies in it."""
    return full.removeprefix(home + os.sep)
