"""Compare entries by what they state, since a correction leaves an entry in two pieces."""

from __future__ import annotations

import re
from collections.abc import Iterable

from hermes_grid.documents.records import Entry
from hermes_grid.text.clauses import clauses
from hermes_grid.text.dates import DATE
from hermes_grid.text.words.sameness import loosely, wording

_PRONOUN = re.compile(r"^(?:she|her|his|he|their|they|its|it|[他她它]们?的?)(?=.)")

Statement = tuple[str, str]  # a topic and a clause


def statements_made(entries: Iterable[Entry]) -> set[Statement]:
    return {
        (topic_key(entry), wording(clause.strip().removeprefix("and ").removeprefix("but ")))
        for entry in entries
        for clause in clauses(entry.text)
    }


def topic_key(entry: Entry) -> str:
    """The same before it is written into a heading and after it is read from one."""
    if not entry.headings:
        return ""
    return "".join(filter(str.isalnum, loosely(DATE.sub("", entry.topic).replace("&lt;", "<"))))


def are_among(made: set[Statement], known: set[Statement]) -> bool:
    """What is left of a corrected entry names the subject for which a pronoun stood."""
    for topic, clause in made - known:
        rest = _PRONOUN.sub("", clause)
        if rest == clause or not any(topic == other and said.endswith(rest) for other, said in known):
            return False
    return True
