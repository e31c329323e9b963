"""How much a note speaks of. These guesses only decide whether to ask first, or to keep both notes."""

from __future__ import annotations

import re
from itertools import takewhile

from hermes_grid.text.amended import writers_words
from hermes_grid.text.words.sameness import as_given
from hermes_grid.text.words.terms import units_in_order
from hermes_grid.text.words.vocabulary import CALENDAR_WORDS

_GOES_ON = re.compile(
    r"(?:[,;.!?]\s|(?<!\d),|[;\n，；、。！？—|]|\s[-–/&+]\s|\b(?:and|but|or|also|plus|while|except|unless)\b"
    r"|[和并且但也还除(（]|[\u3400-\u9fff] (?=[\u3400-\u9fff]))\W*+\w",
    re.IGNORECASE,
)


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
