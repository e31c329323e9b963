"""Which words mean little, and what their stems are: our lists in lists.txt, and those of other languages."""

from __future__ import annotations

import os
from collections.abc import Collection
from functools import cache

import Stemmer

from hermes_grid.text.fold import fold, is_han, package_data

_IN_LATIN_SCRIPT = ("german", "spanish", "french")
_WITHOUT_UMLAUT_KEYS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


def _read_lists() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "lists.txt"), encoding="utf-8") as file:
        lists = [part.split("]") for part in file.read().split("[")[1:]]
    return {name: words.split() for name, words in lists}


_LISTS = _read_lists()

FUNCTION_WORDS = frozenset(_LISTS["function"])

EVERYDAY_WORDS = _LISTS["everyday"]

TOO_COMMON = FUNCTION_WORDS.union(EVERYDAY_WORDS, _LISTS["poor keywords"])  # to be a keyword

GENERAL_NOUNS = frozenset(_LISTS["general nouns"])  # too wide to be a subject

WEEKDAYS = frozenset(_LISTS["weekdays"])

CALENDAR_WORDS = WEEKDAYS.union(_LISTS["months"])

DAY_WORDS = CALENDAR_WORDS.union(_LISTS["periods"])  # a text that names a day has one, or a year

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


_LONGEST_ENDING = max(map(len, KOREAN_ENDINGS))


@cache
def stop_words(language: str) -> frozenset[str]:
    """Folded, as the words that they are compared with."""
    return frozenset(fold(package_data("stop_words", "stop-words", f"{language}.txt")).split("\n"))


def stem(language: str, word: str) -> str:
    # A stemmer must not be shared between threads, and making one is cheap.
    return str(Stemmer.Stemmer(language, 0).stemWord(word))


def latin_language(text: str, words: Collection[str]) -> str:
    """German, Spanish or French, if its small words outnumber English ones among the text's folded words.

    One alone may be a name, such as Dan or MIT, so it counts only beside an accent.
    """
    distinct = {word for word in words if word.isascii()}
    if len(distinct) < 2:
        return ""
    needed = 1 if any(letter in text for letter in "äöüßáéíóúñ¿¡àâèêîôûç") else 2
    best, lead = "", 0
    for language in _IN_LATIN_SCRIPT:
        own = (distinct & stop_words(language)) - FUNCTION_WORDS - ALSO_ENGLISH
        english = (distinct & FUNCTION_WORDS) - stop_words(language)
        if len(own) >= needed and len(own) - len(english) > lead:
            best, lead = language, len(own) - len(english)
    return best


def small_words(language: str, words: Collection[str]) -> set[str]:
    """Those of the folded words that are stop words in this language, or in Russian."""
    found = {word for word in words if is_cyrillic(word) and word in stop_words("russian")}
    return found | (stop_words(language).intersection(words) if language else set())


def is_cyrillic(word: str) -> bool:
    return "\u0400" <= word[:1] <= "\u04ff"


def is_hiragana(text: str) -> bool:
    """Japanese writes its grammar in this script."""
    return "\u3041" <= min(text) <= max(text) <= "\u309f"


def is_katakana(text: str) -> bool:
    """And its borrowed words in this one, so that a run of it is a word."""
    return "\u30a1" <= min(text) <= max(text) <= "\u30fe"


def is_hangul(text: str) -> bool:
    return "\uac00" <= min(text) <= max(text) <= "\ud7af"


def korean_stem(word: str) -> str:
    """Less its particle or ending; nothing if it is only grammar. 회의 does not end in the particle 의."""
    for length in range(min(_LONGEST_ENDING, len(word)), 0, -1):
        if word[-length:] in KOREAN_ENDINGS and (length > 1 or len(word) != 2):
            return "" if word in stop_words("korean") else korean_stem(word[:-length])
    return "" if word in stop_words("korean") else word


def without_umlaut_keys(text: str) -> str:
    """As German is typed where the keyboard has none."""
    return text.translate(_WITHOUT_UMLAUT_KEYS)
