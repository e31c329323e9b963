"""Whole Chinese words, by dictionary. It takes a fifth of a second to load, so a warm route never asks."""

from __future__ import annotations

import functools
import re
from itertools import pairwise

from hermes_grid.messages import Message
from hermes_grid.text.fold import fold

NO_DICTIONARY = Message(
    "The Chinese dictionary (rjieba) cannot be loaded, so Chinese notes are matched less exactly. "
    "Reinstall hermes-grid."
)
_RUN = r"[\u3400-\u9fff]+"  # slow to compile, and a warm route has no use for it


@functools.cache
def has_dictionary() -> bool:
    """It is compiled code, which some machines cannot load."""
    try:
        import rjieba  # noqa: F401
    except ImportError:
        return False
    return True


def tagged_words(text: str, *, guesses_names: bool = True) -> list[tuple[str, str]]:
    """Each word as it is written, with jieba's tag for its part of speech.

    Without the dictionary a run of characters stays whole, so that nothing is cut or erased in mid-word.
    """
    runs = re.findall(_RUN, text)
    if not (runs and has_dictionary()):
        return [(run, "x") for run in runs]
    import rjieba

    return [(word, tag) for run in runs for word, tag in rjieba.tag(run, guesses_names)]


def real_words(text: str) -> set[str]:
    """The folded words of two characters or more, and the nouns of one."""
    if text.isascii():
        return set()
    words = set()
    for run in re.findall(_RUN, fold(text)):
        tagged = tagged_words(run)
        words |= {word for word, tag in tagged if len(word) > 1 or tag == "n"}
        # The dictionary lacks many names and new words, and leaves their characters alone.
        words |= {first + second for (first, _), (second, _) in pairwise(tagged) if len(first + second) == 2}
    return words
