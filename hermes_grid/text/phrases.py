"""Find keywords in a message, in any script.

Both are cut into tokens: a word of a spaced script, one character of an unspaced script, or one
symbol. A keyword occurs where its tokens do, so each edge gets the boundary that its script needs.
"""

from __future__ import annotations

from hermes_grid.text.fold import CharacterTable, fold, is_unspaced, is_word_character
from hermes_grid.text.vocabulary import (
    FUNCTION_WORDS,
    IRREGULAR_PLURALS,
    NOT_INFLECTIONS,
    is_cyrillic,
    stem,
    without_umlaut_keys,
)

_VOWELS = "aeiou"

_EMPHASIS = "*_~`"
_JOINERS = _EMPHASIS + "-"
_CONTRACTIONS = ("s", "t", "d", "m", "re", "ve", "ll")
_WORD, _UNSPACED, _SYMBOL, _GAP = "wus "
_BETWEEN = "\x1f"  # white space to Python, so never part of a token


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


class _Kinds(CharacterTable):
    def convert(self, character: str) -> str:
        if character.isspace() or character in _JOINERS:
            return _GAP
        if not is_word_character(character):
            return _SYMBOL
        return _UNSPACED if is_unspaced(character) else _WORD


_KINDS = _Kinds()


class Phrase:
    """Folded text as tokens, with the gap before each token and one after the last."""

    def __init__(self, text: str) -> None:
        self.folded = fold(text)
        self.tokens: list[str] = []
        self.gaps: list[str] = []
        kinds = self.folded.translate(_KINDS) + _GAP
        start = gap_start = 0
        for at in range(len(self.folded)):
            if kinds[at] == _GAP:
                start = at + 1
            elif kinds[at] != _WORD or kinds[at + 1] != _WORD:
                self.gaps.append(self.folded[gap_start:start])
                token = self.folded[start : at + 1]
                self.tokens.append(stem("russian", token) if is_cyrillic(token) else token)
                start = gap_start = at + 1
        self.gaps.append(self.folded[gap_start:])


class Said(Phrase):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._joined = _join(self.tokens)

    def keys(self) -> set[str]:
        """Every look-up key that a keyword occurring here could have."""
        found = {trunk(token) for token in set(self.tokens)} | {""}
        neighbours = zip(self.tokens, self.tokens[1:], strict=False)
        return found | {first + second for first, second in neighbours if _is_pair(first, second)}

    def says(self, keyword: str, exceptions: list[str]) -> bool:
        """Whether each part of the keyword occurs somewhere outside the excepted phrases."""
        excepted = {
            (first, last)
            for phrase in exceptions
            for start, end in self._spans(phrase)
            for first in range(start, end)
            for last in range(first + 1, end + 1)
        }
        return all(self._spans(part) - excepted for part in _parts(keyword))

    def _spans(self, text: str) -> set[tuple[int, int]]:
        found: set[tuple[int, int]] = set()
        for phrase in _spellings(text):
            if not phrase.tokens:  # nothing but joiners, such as "--"
                literal = phrase.folded.strip()
                return {(-1, -1)} if literal and literal in self.folded else set()
            for last in inflections(phrase.tokens[-1], is_acronym=text.isupper()):
                starts = self._starts([*phrase.tokens[:-1], last])
                found.update((at, at + len(phrase.tokens)) for at in starts if self._fits(phrase, at))
        return found

    def _starts(self, tokens: list[str]) -> list[int]:
        needle, starts, passed, offset = _join(tokens), [], 0, 0
        hit = self._joined.find(needle)
        while hit >= 0:
            passed += self._joined.count(_BETWEEN, offset, hit)
            starts.append(passed)
            offset, hit = hit, self._joined.find(needle, hit + 1)
        return starts

    def _fits(self, phrase: Phrase, start: int) -> bool:
        end = start + len(phrase.tokens)
        # Joiners at a keyword's edge are meant: "A*" is not the word "a".
        if not self.gaps[start].endswith(phrase.gaps[0].lstrip()):
            return False
        if not self.gaps[end].startswith(phrase.gaps[-1].rstrip()) or self._splits_contraction(start, end):
            return False
        return all(
            _gap_fits(phrase.tokens[i - 1], phrase.tokens[i], phrase.gaps[i], self.gaps[start + i])
            for i in range(1, len(phrase.tokens))
        )

    def _splits_contraction(self, start: int, end: int) -> bool:
        if self.tokens[end : end + 2] == ["'", "t"] and not self.gaps[end]:
            return True
        follows_apostrophe = start > 1 and self.tokens[start - 1] == "'" and not self.gaps[start - 1]
        return follows_apostrophe and self.tokens[start] in _CONTRACTIONS


def keyword_keys(keyword: str) -> set[str]:
    """The keys to file a keyword under. A message that says it has one of them."""
    if (
        keyword.isalpha() and without_umlaut_keys(keyword) == keyword
    ):  # most are one plain word, and a cold index has thousands
        folded = fold(keyword)
        if folded.isascii() and folded.isalpha():
            return {trunk(folded)}
        if len(folded) > 1 and _is_pair(folded[0], folded[1]):
            return {folded[:2]}
    keys = set()
    for phrase in _spellings(_parts(keyword)[0]):
        first, second = [*phrase.tokens, "", ""][:2]
        keys.add(first + second if second and _is_pair(first, second) else trunk(first))
    return keys


def _parts(keyword: str) -> list[str]:
    """Split `a + b`. Chinese is typed without the spaces; "C++" and "Google+" stay whole."""
    plain = keyword.replace("＋", "+")
    is_tight_chinese = "++" not in plain and any(map(is_unspaced, plain))
    parts = plain.split("+" if is_tight_chinese else " + ")
    return parts if all(fold(part).strip() for part in parts) else [keyword]


def _spellings(text: str) -> list[Phrase]:
    phrases = list(map(Phrase, dict.fromkeys([text, without_umlaut_keys(text)])))
    return phrases + [Phrase(each.folded.replace("-", "")) for each in phrases if "-" in each.gaps[1:-1]]


def _gap_fits(left: str, right: str, wanted: str, found: str) -> bool:
    if found == wanted or (found.split() == wanted.split() != []):
        return True
    found = found.strip(_EMPHASIS) if found != "_" else found
    if not found:
        return True
    is_blank_line = found.count("\n") > 1 or "\u2029" in found
    is_dash_or_bullet = len(found) > 1 and ("-" in found or "* " in found.lstrip(" "))
    if is_blank_line or is_dash_or_bullet:
        return False
    # A space between Latin and Han is typing style; one inside a Chinese word or "C++" is not.
    return bool(wanted) or {left[0].translate(_KINDS), right[0].translate(_KINDS)} == {_WORD, _UNSPACED}


def _is_pair(first: str, second: str) -> bool:
    return _KINDS[ord(first[0])] == _UNSPACED == _KINDS[ord(second[0])]


def _join(tokens: list[str]) -> str:
    return _BETWEEN + _BETWEEN.join(tokens) + _BETWEEN
