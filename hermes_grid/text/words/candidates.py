"""The words and set phrases in some notes that a person might choose as keywords."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

import rjieba

from hermes_grid.text.words.fold import fold, is_han
from hermes_grid.text.words.inflect import trunk
from hermes_grid.text.words.terms import all_terms, distinctive_terms, foreign_small_words, terms
from hermes_grid.text.words.vocabulary import CALENDAR_WORDS, FUNCTION_WORDS, TOO_COMMON

_HANDFUL = 15  # of notes
_NOTES_PER_MENTION = 40
_MENTIONS_OF_A_PHRASE = 2
_MOST = 400
_PIECES = re.compile(
    r"[\u3400-\u9fff]+|[^\W\d_\u3400-\u9fff][^\W_\u3400-\u9fff]*(?:[.'’-][A-Za-z0-9]+)*[+#]{0,2}|\S"
)
_NOT_PROSE = re.compile(
    r"https?://\S+|[\w/.-]+\.md\b|`[^`]*`|\[\[.*?\]\]|^\[\d{4}-.*|^· ?\w+[:：]", re.MULTILINE
)
_GLUE_TAGS = ("u", "y", "p", "c")  # jieba's, for particles, prepositions and conjunctions


def recurring_words(notes: list[str]) -> list[str]:
    """One mention is weak evidence, but a handful of notes may have no other kind."""
    needed = 1 if len(notes) <= _HANDFUL else max(2, round(len(notes) / _NOTES_PER_MENTION))
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    phrases: set[str] = set()
    for note in notes:
        own_words, own_phrases = _candidates(note)
        phrases |= own_phrases - own_words
        for word in own_words | own_phrases:
            spellings.setdefault((trunk(fold(word)), *all_terms(word)), Counter())[word] += 1
    common = sorted(spellings.values(), key=lambda counts: (-counts.total(), min(counts)))
    counted = ((_plainest(counts), counts.total()) for counts in common)
    counted = (
        (word, total)
        for word, total in counted
        if fold(word) not in TOO_COMMON and fold(word) not in CALENDAR_WORDS and (total > 1 or _is_noun(word))
    )
    return [word for word, total in counted if total >= max(needed, _MENTIONS_OF_A_PHRASE * (word in phrases))][
        :_MOST
    ]


def _is_noun(word: str) -> bool:
    """As far as the word alone can tell. Said only once, nothing else is likely to name a subject."""
    if is_han(word[0]):
        return all(tag.startswith("n") for _, tag in rjieba.tag(word, False))
    return not word.endswith(("ed", "ly", "ing"))


def _plainest(spellings: Counter[str]) -> str:
    """The shortest form matches its own inflections. A capital stays only if the word always has it."""
    return min(spellings, key=lambda word: (len(word), word != word.lower(), -spellings[word], word))


def _candidates(note: str) -> tuple[set[str], set[str]]:
    """Whole words, and pairs of whole words."""
    words, phrases = set(), set()
    pieces = _PIECES.findall(_NOT_PROSE.sub(" . ", note[:2000]))
    for number, piece in enumerate(pieces):
        if is_han(piece[0]):
            found = _chinese_candidates(piece)
            words |= found[0]
            phrases |= found[1]
        elif piece.istitle() and (not number or pieces[number - 1] in ".!?:"):
            pieces[number] = piece.lower()
    small = foreign_small_words(note[:2000])
    spaced = [piece if _is_spaced_word(piece) and fold(piece) not in small else "" for piece in pieces]
    words |= {
        word
        for word in spaced
        if (len(word) > 2 or word.isupper()) and len(word) > 1 and distinctive_terms(word)
    }
    pairs = (" ".join(pair) for pair in pairwise(spaced) if all(map(terms, pair)))
    return words, phrases | {phrase for phrase in pairs if "user" not in terms(phrase)}


def _is_spaced_word(piece: str) -> bool:
    return piece[0].isalpha() and not is_han(piece[0]) and "'" not in fold(piece)


def _chinese_candidates(run: str) -> tuple[set[str], set[str]]:
    tagged = [
        (word, tag, not tag.startswith(_GLUE_TAGS) and bool(terms(word)))
        for word, tag in rjieba.tag(run, False)
    ]
    words = {word for word, _, has_content in tagged if has_content and distinctive_terms(word)}
    # The dictionary lacks many names and new words, and cuts them into pieces.
    phrases = {
        first[0] + second[0]
        for first, second in pairwise(tagged)
        if (first[2] or second[2]) and len(first[0] + second[0]) <= 4
        if not any(
            word in FUNCTION_WORDS or word == "用户" or tag.startswith(_GLUE_TAGS)
            for word, tag, _ in (first, second)
        )
    }
    return words, phrases | {
        word for word, tag, has_content in tagged if has_content and len(word) == 1 and tag in ("n", "ng")
    }
