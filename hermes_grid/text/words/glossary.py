"""Other words for everyday things, so that 护照 finds "passport", and "mum" finds "mother"."""

from __future__ import annotations

import functools
import os
from itertools import pairwise

from hermes_grid.text.words.vocabulary import IRREGULAR_PLURALS

_LONGEST = 4  # Chinese characters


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
