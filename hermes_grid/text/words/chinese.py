"""Whole Chinese words, by dictionary. It takes a fifth of a second to load, so a warm route never asks."""

from __future__ import annotations

import re
from itertools import pairwise

from hermes_grid.text.words.fold import fold

_RUN = re.compile(r"[\u3400-\u9fff]+")


def tagged_words(text: str) -> list[tuple[str, str]]:
    """Each word as it is written, with jieba's tag for its part of speech. Unknown names are guessed."""
    runs = _RUN.findall(text)
    if not runs:
        return []
    import rjieba

    return [(word, tag) for run in runs for word, tag in rjieba.tag(run, True)]


def real_words(text: str) -> set[str]:
    """The folded words of two characters or more, and the nouns of one."""
    if text.isascii():
        return set()
    words = set()
    for run in _RUN.findall(fold(text)):
        tagged = tagged_words(run)
        words |= {word for word, tag in tagged if len(word) > 1 or tag == "n"}
        # The dictionary lacks many names and new words, and leaves their characters alone.
        words |= {first + second for (first, _), (second, _) in pairwise(tagged) if len(first + second) == 2}
    return words
