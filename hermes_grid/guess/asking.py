"""What a message may mean beyond its words: 护照 asks for "passport" too, and "and then?" follows up."""

from __future__ import annotations

import functools
import os
from itertools import pairwise

from hermes_grid.text.fold import fold
from hermes_grid.text.terms import is_distinctive, word_count
from hermes_grid.text.vocabulary import COURTESIES, IRREGULAR_PLURALS

_LONGEST = 4  # Chinese characters
_LONGEST_FOLLOW_UP = 60
_MOST_FOLLOW_UP_WORDS = 3


def equivalents(runs: list[str]) -> dict[str, str]:
    """The words that stand for a word of a message, each with that word. `runs` are the folded message."""
    by_word = _lines_by_word()
    found: dict[str, str] = {}
    for said in _candidates(runs):
        for other in by_word.get(said, "").split():
            found.setdefault(other.replace("_", " "), said.replace("_", " "))
    return found


def _candidates(runs: list[str]) -> list[str]:
    """Words and their singulars, pairs of words, and every short stretch of Chinese."""
    found = [f"{first}_{second}" for first, second in pairwise(runs)]
    for run in runs:
        if run.isascii():
            found += [run, run.removesuffix("s"), IRREGULAR_PLURALS.get(run, run)]
        else:
            found += [run[start : start + size] for start in range(len(run)) for size in range(1, _LONGEST + 1)]
    return found


@functools.cache
def _lines_by_word() -> dict[str, str]:
    with open(os.path.join(os.path.dirname(__file__), "glossary.txt"), encoding="utf-8") as file:
        return {word: line for line in file if not line.startswith("#") for word in line.split()}


def may_follow_up(text: str, terms: set[str], words: list[str]) -> bool:
    """Too short to say by itself what it is about, and more than a greeting or thanks."""
    if len(text) > _LONGEST_FOLLOW_UP:
        return False
    count = word_count(frozenset(filter(is_distinctive, terms)))
    is_courtesy = not COURTESIES.isdisjoint(words) and count < 2
    return count <= _MOST_FOLLOW_UP_WORDS and not (is_courtesy and "?" not in fold(text))
