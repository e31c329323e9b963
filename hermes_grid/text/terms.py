"""The terms by which text is searched: stems of spaced words, and characters and pairs of unspaced ones."""

from __future__ import annotations

import os
from itertools import groupby
from operator import add

import Stemmer

from hermes_grid.text.fold import FOLDING, CharacterTable, composed, is_unspaced, is_word_character
from hermes_grid.text.vocabulary import (
    EVERYDAY_WORDS,
    FUNCTION_WORDS,
    IRREGULAR_PLURALS,
    IRREGULAR_VERBS,
    is_cyrillic,
    is_hangul,
    is_hiragana,
    is_katakana,
    korean_stem,
    latin_language,
    small_words,
    stem,
    without_umlaut_keys,
)

_REMEMBERED_STEMS = 100_000
_LONGEST_WORD = 64
_SHORTEST_PREFIX = 4
PREFIX = "*"  # ends a term that stands for every word that begins so


class _WordsOnly(CharacterTable):
    """Folds, and turns all but letters and digits into spaces, in one pass."""

    def convert(self, character: str) -> str:
        return "".join(c if is_word_character(c) else " " for c in FOLDING[ord(character)])


class _Tokens(CharacterTable):
    def convert(self, character: str) -> str:
        folded = _WORDS_ONLY[ord(character)]
        return "".join(" · " if c == " " else f" {c} " if is_unspaced(c) else c for c in folded)


class _Stems(dict[str, str]):
    def __missing__(self, word: str) -> str:
        if len(self) > _REMEMBERED_STEMS:
            self.clear()
        if word.isascii() and word not in FUNCTION_WORDS:
            term = stem("english", IRREGULAR_VERBS.get(word) or IRREGULAR_PLURALS.get(word, word))[
                :_LONGEST_WORD
            ]
        else:
            term = stem("russian", word) if is_cyrillic(word) else word
        self[word] = term
        return term


_WORDS_ONLY = _WordsOnly()

_ASCII_WORDS_ONLY = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256)).lower()

_TOKENS = _Tokens()

_STEMS = _Stems()

_EVERYDAY = frozenset(EVERYDAY_WORDS + Stemmer.Stemmer("english", 0).stemWords(EVERYDAY_WORDS))


def all_terms(text: str) -> list[str]:
    """Every term in order, function words included."""
    if text.isascii():
        return list(map(_STEMS.__getitem__, text.encode().translate(_ASCII_WORDS_ONLY).decode().split()))
    return terms_of_runs(runs_of(text))


def terms_of_runs(runs: list[str], language: str = "") -> list[str]:
    """`language` is that of the words in Latin script, if it is not English."""
    found: list[str] = []
    for run in runs:
        if not is_unspaced(run[0]):
            found.append(_term_of(run, language))
        elif is_katakana(run):
            found.append(run.rstrip("ー") or run)  # サーバー is also written サーバ
        else:
            letters = korean_stem(run) if is_hangul(run) else run
            found += letters
            found += map(add, letters, letters[1:])
    return found


def _term_of(word: str, language: str) -> str:
    """The index holds English stems, since a note's language is not known. Another's stem begins them."""
    if not (language and word.isascii() and word.isalpha()):
        return _STEMS[word]
    beginning = os.path.commonprefix([_STEMS[word], stem(language, word)])  # noqa: RUF071 (letters are meant)
    return beginning + PREFIX if len(beginning) >= _SHORTEST_PREFIX else _STEMS[word]


def tokens(text: str) -> str:
    """What the index holds. A pair is two characters in a row, so whatever parts them leaves a stop."""
    if text.isascii():
        return " ".join(all_terms(text))
    spaced = composed(text).translate(_TOKENS)
    return " ".join(map(_STEMS.__getitem__, spaced.split()))


def tokens_to_index(text: str) -> str:
    """With a second spelling of each word that has an umlaut."""
    if text.isascii() or without_umlaut_keys(text := composed(text)) == text:
        return tokens(text)
    respelt = (other for word in text.split() if (other := without_umlaut_keys(word)) != word)
    return tokens(" ".join([text, *respelt]))


def units(text: str) -> set[str]:
    """Stems and single characters that carry meaning: they survive a rewording better than pairs do."""
    return set(units_in_order(text))


def units_in_order(text: str) -> list[str]:
    return [token for token in tokens(text).split() if token not in FUNCTION_WORDS and token != "·"]


def as_tokens(term: str) -> str:
    return " ".join(term) if is_unspaced(term[0]) else term


def terms(text: str) -> set[str]:
    """The terms that carry meaning."""
    return {term for term in all_terms(text) if not is_function_term(term)}


def distinctive_terms(text: str) -> set[str]:
    return set(filter(is_distinctive, terms(text)))


def is_distinctive(term: str) -> bool:
    """Whether the term says something about a subject by itself."""
    return is_word(term) and term not in _EVERYDAY and not (len(term) < 3 and term.isdigit())


def is_word(term: str) -> bool:
    """False for a lone Chinese character, and for a pair that leans on a function character."""
    if not is_unspaced(term[0]) or is_katakana(term):
        return True
    return len(term) == 2 and FUNCTION_WORDS.isdisjoint(term) and not any(map(is_hiragana, term))


def strength(term: str) -> float:
    return 1.0 if is_distinctive(term) else 0.5


def word_count(chosen: frozenset[str]) -> float:
    """About how many telling words the terms make. Two pairs that overlap make one and a half."""
    pairs = {term for term in chosen if is_unspaced(term[0]) and not is_katakana(term)}
    characters = {character for pair in pairs if is_distinctive(pair) for character in pair}
    others = {character for pair in pairs for character in pair} - characters
    return sum(map(strength, chosen - pairs)) + len(characters) / 2 + len(others) / 4


def as_written(runs: list[str], chosen: set[str], language: str = "") -> list[str]:
    """The words of the text that gave the chosen terms, for showing to a person."""
    words = []
    for run in runs:
        if is_unspaced(run[0]) and not is_katakana(run):
            kept = [run[max(i - 1, 0) : i + 1] in chosen or run[i : i + 2] in chosen for i in range(len(run))]
            words += "".join(c if keep else " " for c, keep in zip(run, kept, strict=True)).split()
        elif chosen.issuperset(terms_of_runs([run], language)):
            words.append(run)
    return list(dict.fromkeys(words))


def runs_of(text: str) -> list[str]:
    """Folded words, and unbroken stretches of unspaced script."""
    runs = []
    for chunk in composed(text).translate(_WORDS_ONLY).split():
        if chunk.isascii() or ("\u4e00" <= min(chunk) <= max(chunk) <= "\u9fff"):
            runs.append(chunk)
        else:
            runs += ["".join(run) for _, run in groupby(chunk, _script)]
    return runs


def _script(character: str) -> tuple[bool, bool]:
    return is_unspaced(character), is_katakana(character)


def is_function_term(term: str) -> bool:
    return term in FUNCTION_WORDS or (
        is_unspaced(term[0]) and (FUNCTION_WORDS.issuperset(term) or is_hiragana(term))
    )


def stands_for(term: str, other: str) -> bool:
    return term == other or (term.endswith(PREFIX) and other.startswith(term[:-1]))


def foreign_small_words(text: str) -> set[str]:
    """Its words, folded, that are only grammar in a language other than English and Chinese."""
    runs = runs_of(text)
    return small_words(latin_language(text, runs), runs)
