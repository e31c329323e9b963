"""Whether a text holds some words as whole words: "Ann" is not in "annual", nor 小明 in 小明星."""

from __future__ import annotations

import re
from itertools import accumulate

from hermes_grid.text.words.chinese import tagged_words
from hermes_grid.text.words.fold import fold, is_han, is_unspaced, is_word_character
from hermes_grid.text.words.sameness import loose_spans, loosely

_INSIDE_A_NUMBER = re.compile(r"(?<=\d[.,:])\d|(?<=\d)[.,:]\d")
# As in don't and Ann-Marie.
_INSIDE_A_COMPOUND = re.compile(r"(?<=[a-z])(?:-|['’](?!s\b))[a-z]|(?<=[a-z][-'’])[a-z]", re.IGNORECASE)
_LETTERS = re.compile(r"[a-z]+")
_UNMISTAKABLE = 4  # so many Chinese characters in a row are not there by chance
_CONTEXT = 20


def holds_whole(text: str, words: str, *, is_strict: bool = True) -> bool:
    """Unless `is_strict`, spacing is free, and any Chinese character, hyphen or apostrophe may end a word."""
    folded, is_short = fold(text), is_strict and len(loosely(words)) < _UNMISTAKABLE
    return any(
        all(_is_boundary(folded, at, is_short) for at in span)
        and (not is_strict or _is_spelt(folded, span, words))
        for span in loose_spans(folded, words)
    )


def is_word_boundary(text: str, at: int) -> bool:
    return _is_boundary(text, at, asks_dictionary=False) and not _INSIDE_A_COMPOUND.match(text, at)


def _is_spelt(folded: str, span: tuple[int, int], words: str) -> bool:
    """Forgiving spaces and stops must not make "a new" of "anew"."""
    is_cut_alike = _LETTERS.findall(folded, *span) == _LETTERS.findall(fold(words))
    return is_cut_alike and not any(_INSIDE_A_COMPOUND.match(folded, at) for at in span)


def _is_boundary(folded: str, at: int, asks_dictionary: bool) -> bool:
    if at in (0, len(folded)):
        return True
    pair = folded[at - 1 : at + 1]
    if all(map(is_han, pair)) and asks_dictionary:
        before = "".join(word for word, _ in tagged_words(folded[max(at - _CONTEXT, 0) : at]))
        words = tagged_words(folded[max(at - _CONTEXT, 0) : at + _CONTEXT])
        return len(before) in accumulate(len(word) for word, _ in words)
    is_in_a_word = all(is_word_character(character) and not is_unspaced(character) for character in pair)
    return not (is_in_a_word or _INSIDE_A_NUMBER.match(folded, at))
