"""The one type of finding, and the list of rules."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

ERROR, WARNING, ADVICE = "error", "warning", "advice"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    path: str
    line: int
    message: str


class Rule(NamedTuple):
    severity: str
    finds: str
    is_fixable: bool = False


# Names are public. None may hold a word that Hermes' scanner bans in a comment, such as "secret" or "ignore".
RULES = {
    "memory-full": Rule(WARNING, "MEMORY.md is above `demote_at`.", True),
    "over-limit": Rule(ERROR, "MEMORY.md or USER.md is over its limit, so every write fails.", True),
    "soul-missing": Rule(ERROR, "SOUL.md is missing or empty."),
    "soul-too-long": Rule(WARNING, "SOUL.md is longer than `soul_limit`."),
    "soul-reset": Rule(ERROR, "SOUL.md of a tree that was set up is Hermes' default again."),
    "soul-changed": Rule(WARNING, "SOUL.md changed while the agent was working, in the last week."),
    "scanner-block": Rule(ERROR, "Hermes' scanner would drop SOUL.md, or hide a hot entry."),
    "byte-order-mark": Rule(ERROR, "A byte order mark hides the first entry of MEMORY.md or USER.md.", True),
    "wrong-encoding": Rule(ERROR, "A hot file is not UTF-8, so Hermes cannot read it.", True),
    "no-separators": Rule(WARNING, "Several notes have no `§` between them, so one edit could erase them all."),
    "loose-separators": Rule(WARNING, "Blank lines around `§` make Hermes refuse edits.", True),
    "too-many-pins": Rule(WARNING, "Pinned entries take more than half of a hot file's limit."),
    "hermes-cannot-read": Rule(ERROR, "The user that Hermes runs as may not read a file."),
    "private-in-hot": Rule(WARNING, "A private domain has a checkpoint or pointer in a hot file.", True),
    "broken-settings": Rule(ERROR, "grid.yaml or config.yaml cannot be used."),
    "unreadable-file": Rule(ERROR, "A file cannot be read: its bytes, its size, its permissions or its link."),
    "broken-header": Rule(ERROR, "Front matter cannot be understood."),
    "dangling-path": Rule(ERROR, "A path or pointer in SOUL.md, the index or a hot file leads nowhere."),
    "dangling-link": Rule(WARNING, "A markdown link, wikilink or path in a note leads nowhere."),
    "empty-domain": Rule(WARNING, "A domain has nothing to load."),
    "no-keywords": Rule(WARNING, "Nothing routes to a domain."),
    "shared-keyword": Rule(WARNING, "Two domains have the same keyword."),
    "everyday-keyword": Rule(WARNING, "A keyword is so common that it would fire on most messages."),
    "stale-block": Rule(WARNING, "A generated block is out of date.", True),
    "broken-markers": Rule(ERROR, "The markers of a generated block do not form one pair."),
    "missing-skill": Rule(WARNING, "A domain names a skill that is not installed."),
    "missing-project": Rule(WARNING, "A domain names a project that does not exist."),
    "plugin-absent": Rule(ERROR, "The plugin is enabled, but its files or its command are gone."),
    "plugin-failing": Rule(WARNING, "A hook has failed since the last turn that worked."),
    "job-stopped": Rule(WARNING, "A scheduled job is more than two days late."),
    "near-duplicate": Rule(WARNING, "Two entries say nearly the same."),
    "contradiction": Rule(WARNING, "Two entries give one subject different values."),
    "stale-checkpoint": Rule(WARNING, "A checkpoint has been open for more than two weeks."),
    "credential": Rule(ERROR, "A line holds a key, token or password. The value is never shown."),
    "open-vault": Rule(ERROR, "Other users may enter `secrets/`.", True),
    "merge-markers": Rule(ERROR, "A file holds the markers of an unfinished merge."),
    "conflict-copy": Rule(WARNING, "A sync tool left a second copy of a file, which never loads."),
    "file-name": Rule(WARNING, "A name under `knowledge/` or `projects/` is not lower-case with hyphens."),
    "unused-skill": Rule(WARNING, "A skill has been neither used nor routed to for 90 days."),
    "profile-full": Rule(
        ADVICE, "USER.md is above `demote_at`. It is demoted only when a write needs the room."
    ),
    "standing-rule": Rule(ADVICE, "A lasting rule sits in MEMORY.md, where it can be demoted."),
    "first-person": Rule(ADVICE, 'A hot entry says "I", which could mean the user or the agent.'),
    "worded-as-order": Rule(ADVICE, "A hot entry is an order and not a fact."),
    "many-facts": Rule(ADVICE, "A hot entry holds many facts."),
    "skill-without-steps": Rule(ADVICE, "A skill has no list of steps and no command."),
}
