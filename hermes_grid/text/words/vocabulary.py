"""The word lists of lists.txt."""

from __future__ import annotations

import os

from hermes_grid.text.words.fold import fold, is_han


def _read_lists() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "lists.txt"), encoding="utf-8") as file:
        lists = [part.split("]") for part in file.read().split("[")[1:]]
    return {name: words.split() for name, words in lists}


_LISTS = _read_lists()
FUNCTION_WORDS = frozenset(_LISTS["function"])
EVERYDAY_WORDS = _LISTS["everyday"]
TOO_COMMON = FUNCTION_WORDS.union(EVERYDAY_WORDS, _LISTS["poor keywords"])  # to be a keyword
GENERAL_NOUNS = frozenset(_LISTS["general nouns"])  # too wide to be a subject
CALENDAR_WORDS = frozenset(_LISTS["calendar"])
ROLES = frozenset(_LISTS["roles"])
COURTESIES = frozenset(_LISTS["courtesies"])
ALSO_ENGLISH = frozenset(_LISTS["also english"])  # stop words elsewhere, and no sign of another language
KOREAN_ENDINGS = frozenset(_LISTS["korean endings"])
NOT_INFLECTIONS = frozenset(_LISTS["not inflections"])
IRREGULAR_VERBS = dict(pair.split("=") for pair in _LISTS["irregular verbs"])
IRREGULAR_PLURALS = dict(pair.split("=") for pair in _LISTS["irregular plurals"])


def is_everyday_keyword(keyword: str) -> bool:
    """Whether it would fire on many messages that have nothing to do with its domain."""
    plain = " ".join(fold(keyword).split())
    is_one_letter = len(plain) == 1 and plain.isalnum() and not is_han(plain)
    return is_one_letter or plain in TOO_COMMON
