"""Ordinary English inflections of a keyword, and nothing looser."""

from __future__ import annotations

from hermes_grid.text.words.vocabulary import FUNCTION_WORDS, IRREGULAR_PLURALS, NOT_INFLECTIONS

_VOWELS = "aeiou"


def inflections(word: str, *, is_acronym: bool = False) -> set[str]:
    """The word and its forms. Endings are only ever added, so "Windows" does not match "window"."""
    if not (word.isascii() and word.isalpha() and len(word) > 1):
        return {word}
    forms = _plurals(word)
    if len(word) > 2 and not is_acronym:
        forms |= _verb_forms(word)
    return {word} | (forms - FUNCTION_WORDS - NOT_INFLECTIONS)


def trunk(word: str) -> str:
    """A look-up key that a word shares with all its inflections, and with a few strangers."""
    rest = IRREGULAR_PLURALS.get(word, word).rstrip("deginsy")
    return rest.rstrip(rest[-1:]) + rest[-1:]


def _plurals(word: str) -> set[str]:
    forms = {plural for plural, singular in IRREGULAR_PLURALS.items() if singular == word}
    if word.endswith(("s", "x", "z", "sh")):
        return forms | {word + "es", word + word[-1] + "es"}
    if word[-1] == "y" and word[-2] not in _VOWELS:
        return forms | {word[:-1] + "ies"}
    if word.endswith(("o", "ch")) and len(word) > 3:
        forms.add(word + "es")
    return forms | {word + "s"}


def _verb_forms(word: str) -> set[str]:
    if word[-1] == "e":
        progressive = word[:-2] + "y" if word[-2] == "i" else word if word[-2] in "eoy" else word[:-1]
        return {word + "d", progressive + "ing"}
    if word[-1] == "y" and word[-2] not in _VOWELS:
        return {word[:-1] + "ied", word + "ing"}
    stems = [word]
    if word[-1] not in _VOWELS + "wxy" and word[-2] in _VOWELS and word[-3] not in _VOWELS:
        # One syllable always doubles: "caring" belongs to "care", not to "car".
        is_one_syllable = not any(letter in _VOWELS for letter in word[:-2])
        stems = [word + word[-1]] if is_one_syllable else [word, word + word[-1]]
    return {stem + ending for stem in stems for ending in ("ed", "ing")}
