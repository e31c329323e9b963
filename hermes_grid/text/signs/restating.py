"""Whether one text says again what another said, as the user's own words and the agent's note of them do."""

from __future__ import annotations

import re
from typing import NamedTuple

from hermes_grid.text.amended import saved_texts
from hermes_grid.text.plain import sentences
from hermes_grid.text.signs.claims import is_negated, numbers_in
from hermes_grid.text.words.sameness import as_given, is_distilled
from hermes_grid.text.words.terms import units_in_order

_FRAME = re.compile(r"\b(?:user|remember|please|forget)\b(?:['’]s)?|用户|记住|记一下|别忘了|请", re.IGNORECASE)
_FEWEST_UNITS = 2


class Statement(NamedTuple):
    units: list[str]
    numbers: frozenset[str]  # and days
    is_negated: bool

    @staticmethod
    def of(text: str) -> Statement:
        bare = _FRAME.sub(" ", re.sub(r"(?i)don['’]t forget", "", as_given(text)))
        return Statement(units_in_order(bare), frozenset(numbers_in(bare)), is_negated(bare))

    def is_within(self, other: Statement) -> bool:
        """The other may go on further. A word more anywhere else may name another person: "my mother lives"."""
        own = set(self.units)
        opens_it = own in (set(other.units[: len(self.units)]), set(other.units))
        agrees = self.numbers <= other.numbers and self.is_negated == other.is_negated
        return opens_it and agrees and len(own) >= _FEWEST_UNITS


def statements_of(text: str, topic: str = "") -> list[Statement]:
    """That of the whole text, and of each sentence. Under a heading they are about that heading."""
    saved = saved_texts(as_given(text))
    texts = dict.fromkeys([*saved, *(sentence for each in saved for sentence in sentences(each))])
    lead = set(units_in_order(topic))
    return [Statement.of(each if lead <= set(units_in_order(each)) else f"{topic} {each}") for each in texts]


def restates(text: str, statements: list[Statement]) -> bool:
    """Whether some of the text says one of these again."""
    return any(
        own.is_within(other) or other.is_within(own) for own in statements_of(text) for other in statements
    )


def is_echo(text: str, statements: list[Statement]) -> bool:
    """Whether `distill` kept this text, and it says nothing beyond one of these."""
    return is_distilled(text) and any(map(Statement.of(text).is_within, statements))
