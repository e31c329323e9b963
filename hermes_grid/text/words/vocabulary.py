"""The word lists of lists.txt."""

from __future__ import annotations

import os


def _read_lists() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "lists.txt"), encoding="utf-8") as file:
        lists = [part.split("]") for part in file.read().split("[")[1:]]
    return {name: words.split() for name, words in lists}


_LISTS = _read_lists()
FUNCTION_WORDS = frozenset(_LISTS["function"])
EVERYDAY_WORDS = _LISTS["everyday"]
TOO_COMMON = FUNCTION_WORDS.union(EVERYDAY_WORDS, _LISTS["poor keywords"])  # to be a keyword
CALENDAR_WORDS = frozenset(_LISTS["calendar"])
ROLES = frozenset(_LISTS["roles"])
COURTESIES = frozenset(_LISTS["courtesies"])
NOT_INFLECTIONS = frozenset(_LISTS["not inflections"])
IRREGULAR_VERBS = dict(pair.split("=") for pair in _LISTS["irregular verbs"])
IRREGULAR_PLURALS = dict(pair.split("=") for pair in _LISTS["irregular plurals"])
