"""Exact comparisons: when two texts are the same, and where a text holds some words as whole words."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

from hermes_grid.text.amended import STRIKE
from hermes_grid.text.chinese import tagged_words
from hermes_grid.text.fold import composed, fold, is_han, is_unspaced, is_word_character

_FORGIVEN = re.compile(
    r"[\s\"'`*_()\[\]「」『』《》【】、。!?;·…—]|~(?=~)|(?<=~)~|[.,:](?!\d)|(?<!\d)[.,:]|-(?!\d)"
)
_CASE_MATTERS = re.compile(r"(?<=[/\\])[A-Za-z]+|(?<=\d)[KMGT][Bb]|(?<=\d )[KMGT][Bb]")

_OTHER_WIDTH = re.compile("[\uff00-\uffef]+")
# A word with its inner joiners, a Chinese character, or a symbol. Stops, quotes and brackets are none.
_LETTERS = r"[^\W\u3040-\u9fff]+"
_WORD = re.compile(rf"{_LETTERS}(?:[-.'’/:]{_LETTERS}|,\d+)*|[^\s.,;:!?\"'‘’“”()、。「」]")
_PIN = re.compile(r"^(?:📌\ufe0f?|\[pin\])\s*", re.IGNORECASE)
# How `distill` leads what it keeps, in English and in Chinese.
SAID, CORRECTED = ("The user said: ", "用户说："), ("The user corrected this: ", "用户纠正过：")

_INSIDE_A_NUMBER = re.compile(r"(?<=\d[.,:])\d|(?<=\d)[.,:]\d")
# As in don't and Ann-Marie.
_INSIDE_A_COMPOUND = re.compile(r"(?<=[a-z])(?:-|['’](?!s\b))[a-z]|(?<=[a-z][-'’])[a-z]", re.IGNORECASE)
_LATIN_RUN = re.compile(r"[a-z]+")
_UNMISTAKABLE = 4  # so many Chinese characters in a row are not there by chance
_CONTEXT = 20

# Signs inside one of these would change what it says, or where it leads.


def is_distilled(text: str) -> bool:
    return text.startswith(SAID + CORRECTED)


def as_given(text: str) -> str:
    """Without what we ourselves put before an entry."""
    text = _PIN.sub("", text)
    return next((text.removeprefix(lead) for lead in SAID + CORRECTED if text.startswith(lead)), text)


def wording(text: str) -> str:
    """Equal for the same fact. Case counts only in paths and units, as in /Data or 10 Mb."""
    text = as_given(text)
    return "\n".join([plainly(text), *_CASE_MATTERS.findall(_narrow(text))])


def plainly(text: str) -> str:
    """Forgives only letter case, width, runs of spaces and a final full stop."""
    return " ".join(_narrow(text).lower().split()).removesuffix(".").removesuffix("。").rstrip()


def is_all_of(words: str, text: str) -> bool:
    """Whoever quotes an amended note may leave our strike marks out."""
    return plainly(as_given(words).replace(STRIKE, "")) == plainly(as_given(text).replace(STRIKE, ""))


def keeps_other_words(new: str, old: str, outdated: str) -> bool:
    """Whether the new text has, in order, all the words of the old one but the outdated ones."""
    had, gone, has = (_WORD.findall(plainly(as_given(text))) for text in (old, outdated, new))
    spaced, named = f" {' '.join(had)} ", f" {' '.join(gone)} "
    for before, _, after in (spaced.partition(named), spaced.rpartition(named)):
        remaining = iter(has)
        if all(word in remaining for word in f"{before} {after}".split()):
            return True
    return False


def _narrow(text: str) -> str:
    """NFKC on all of it would also make 10² of 102."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _OTHER_WIDTH.sub(lambda found: composed(found[0]), text))


def loosely(text: str) -> str:
    """For finding a note. Forgives width, case, spacing and punctuation. Symbols count: 1.5 is not 15."""
    folded = fold(text)
    return _FORGIVEN.sub("", folded) or "".join(folded.split())


def loose_spans(folded: str, words: str) -> Iterator[tuple[int, int]]:
    """Where folded text holds the words, as `loosely` compares them."""
    wanted = loosely(words)
    if wanted not in _FORGIVEN.sub("", folded):
        yield from (found.span() for found in re.finditer(re.escape(fold(words)), folded))
        return
    forgiven = {found.start() for found in _FORGIVEN.finditer(folded)}
    kept = [at for at in range(len(folded)) if at not in forgiven]
    for found in re.finditer(f"(?={re.escape(wanted)})", "".join(folded[at] for at in kept)):
        yield kept[found.start()], kept[found.start() + len(wanted) - 1] + 1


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
    is_cut_alike = _LATIN_RUN.findall(folded, *span) == _LATIN_RUN.findall(fold(words))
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
