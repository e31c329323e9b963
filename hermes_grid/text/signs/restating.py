"""Whether a clause says again what another said, as the user's own words and the agent's note of them do."""

from __future__ import annotations

import re
from typing import NamedTuple

from hermes_grid.text.clauses import clauses
from hermes_grid.text.division import divide, has_own_subject
from hermes_grid.text.signs.claims import is_negated, numbers_in
from hermes_grid.text.words.sameness import as_given, is_distilled
from hermes_grid.text.words.terms import units_in_order

_FRAME = re.compile(r"\b(?:user|remember|please|forget)\b(?:['’]s)?|用户|记住|记一下|别忘了|请", re.IGNORECASE)
_FEWEST_UNITS = 2
_STOPS = " \n.。,，;；!！"


class Statement(NamedTuple):
    units: list[str]
    values: tuple[frozenset[str], bool]  # its numbers and days, and whether it is negated

    @staticmethod
    def of(text: str) -> Statement:
        text = as_given(text)
        bare = _FRAME.sub(" ", re.sub(r"(?i)don['’]t forget", "", text))
        return Statement(units_in_order(bare), (frozenset(numbers_in(bare)), is_negated(bare)))

    def is_like(self, other: Statement) -> bool:
        """One may go on further. A word more anywhere else may name another person: "my mother lives in"."""
        fewer, more = sorted((self.units, other.units), key=len)
        is_same = set(fewer) == set(more[: len(fewer)]) or set(fewer) == set(more)
        return is_same and len(set(fewer)) >= _FEWEST_UNITS and self.values == other.values


def statements_of(text: str, topic: str) -> list[Statement]:
    """A clause with no subject of its own is about its headings."""
    own = clauses(as_given(text))
    alone = [clause for clause in own if not topic or has_own_subject(clause)]
    return [*map(Statement.of, alone), *(Statement.of(f"{topic} {clause}") for clause in own if topic)]


def restated_in(text: str, statements: list[Statement]) -> list[str]:
    """The clauses of the text that say one of these again."""
    own = ((clause.strip(_STOPS), Statement.of(clause)) for clause in clauses(as_given(text)))
    return [clause for clause, statement in own if any(map(statement.is_like, statements))]


def is_echo(text: str, statements: list[Statement]) -> bool:
    """Whether `distill` kept this text, and it says one of these again."""
    return is_distilled(text) and bool(restated_in(text, statements))


def without_restated(text: str, statements: list[Statement]) -> str:
    for clause in restated_in(text, statements):
        text = divide(text, clause, new="").rest
    return text
