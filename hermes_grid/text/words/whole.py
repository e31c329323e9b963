"""Whether a text holds some words as whole words: "Ann" is not in "annual", nor 小明 in 小明星."""

from __future__ import annotations

import re
from itertools import accumulate

from hermes_grid.text.words.chinese import tagged_words
from hermes_grid.text.words.fold import fold, is_han, is_unspaced, is_word_character
from hermes_grid.text.words.sameness import loose_spans, loosely

_INSIDE_A_NUMBER = re.compile(r"(?<=\d[.,:])\d|(?<=\d)[.,:]\d")
_UNMISTAKABLE = 4  # so many Chinese characters in a row are not there by chance
_CONTEXT = 20


def holds_whole(text: str, words: str, *, cuts_chinese: bool = True) -> bool:
    """Where a Chinese word ends is the dictionary's guess. Without `cuts_chinese`, it may end anywhere."""
    folded, is_short = fold(text), cuts_chinese and len(loosely(words)) < _UNMISTAKABLE
    spans = loose_spans(folded, words)
    return any(all(_is_boundary(folded, at, is_short) for at in span) for span in spans)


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
