"""How one text bears on another: it asks for it to be kept, says it again, changes a value, or says more.

These only decide whether to ask first, or to keep both.
"""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from hermes_grid.guess.claims import is_negated, numbers_in
from hermes_grid.text.amended import saved_texts, writers_words
from hermes_grid.text.plain import sentences
from hermes_grid.text.sameness import as_given, is_distilled
from hermes_grid.text.terms import distinctive_terms, units_in_order
from hermes_grid.text.vocabulary import CALENDAR_WORDS

_FRAME = re.compile(r"\b(?:user|remember|please|forget)\b(?:['’]s)?|用户|记住|记一下|别忘了|请", re.IGNORECASE)
_FEWEST_UNITS = 2

_GOES_ON = re.compile(
    r"(?:[,;.!?]\s|(?<!\d),|[;\n，；、。！？—|]|\s[-–/&+]\s|\b(?:and|but|or|also|plus|while|except|unless)\b"
    r"|[和并且但也还除(（]|[\u3400-\u9fff] (?=[\u3400-\u9fff]))\W*+\w",
    re.IGNORECASE,
)

_LONGEST = 300
_POLITE = (
    r"(?:(?:ok(?:ay)?|also|and|oh|hey|btw|please|just|另外|还有|对了"
    r"|好的?|请|麻烦|你要?|帮我|给我|一定要?)[,，]?\s*)*"
)
_ASKS = (
    r"remember(?! (?:to|when|how|what|where|who|the time|me)\b)|keep in mind|bear in mind|make a note|note down"
    r"|(?:do not|don['’]t) forget(?! to\b)|for future reference|from now on"
    r"|记住(?!了)|記住(?!了)|记一下|记下来?|记着|别忘了|从现在起|从今以后|今后|以后(?:都|请|一律|要)"
)
_REQUEST = re.compile(
    rf"{_POLITE}(?:{_ASKS})(?![a-z])(?: that| this)?[\s:：,，]*(.*)", re.IGNORECASE | re.DOTALL
)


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


def may_say_several_things(text: str) -> bool:
    return bool(_GOES_ON.search(text))


def differ_in_a_value(old: str, new: str) -> bool:
    """Whether they open alike for most of the old text, and the new one lacks only its numbers or one word."""
    had, has = _units(old), _units(new)
    shared = list(takewhile(lambda pair: pair[0] == pair[1], zip(had, has, strict=False)))
    missing = set(had) - set(has)
    are_values = all(word[0].isnumeric() or word in CALENDAR_WORDS for word in missing)
    return 2 * len(shared) > len(had) and (are_values or len(missing) == 1)


def _units(text: str) -> list[str]:
    return units_in_order(writers_words(as_given(text)))


def end_of_request(message: str) -> int:
    """Where the words that ask for the rest to be remembered end, or 0. In doubt there are none."""
    request = _REQUEST.fullmatch(message) if len(message) <= _LONGEST else None
    if not request or message.rstrip("。.").endswith(("?", "？", "吗", "呢")):
        return 0
    return request.start(1) if distinctive_terms(request[1]) else 0
