"""Reduce text and names to the form in which they are compared. Folded text is never shown."""

from __future__ import annotations

import os
import sys
import unicodedata

_PLAIN = {"ı": "i", "ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ё": "е", "’": "'", "‘": "'", "ʼ": "'"}
_PLAIN |= dict.fromkeys("‐‑‒–−", "-") | dict.fromkeys("“”", '"')
_UNSPACED = (
    ("\u3041", "\u30fa"),  # kana
    ("\u30fc", "\u31ff"),  # the kana length mark, bopomofo
    ("\u3005", "\u3007"),  # 々〆〇
    ("\u3400", "\u4dbf"),  # rarer Han
    ("\uac00", "\ud7af"),  # Hangul, whose particles attach to the word
    ("\uf900", "\ufaff"),
    ("\U00020000", "\U000323af"),
    ("\u0e00", "\u109f"),  # Thai, Lao, Tibetan, Myanmar
    ("\u1780", "\u17ff"),  # Khmer
)

_SUFFIXES = ("知识聚合", "知识库", "领域", "域", "domain")


def package_data(*parts: str) -> str:
    for folder in sys.path:
        path = os.path.join(folder, *parts)
        if os.path.isfile(path):
            with open(path, encoding="utf-8-sig") as file:
                return file.read()
    raise ModuleNotFoundError(f"{'/'.join(parts)} is missing; reinstall hermes-grid")


class CharacterTable(dict[int, str]):
    """A `str.translate` table that works out each character when it first meets it."""

    def __missing__(self, code: int) -> str:
        self[code] = converted = self.convert(chr(code))
        return converted

    def convert(self, character: str) -> str:
        raise NotImplementedError


class _Folding(CharacterTable):
    _traditional = ""

    def convert(self, character: str) -> str:
        if is_han(character):
            return self._simplify(character)
        if _is_invisible(character):
            return ""
        # Only Latin and Greek lose their accents: й and パ are letters of their own.
        if character < "\u0400" or "\u1e00" <= character < "\u2000":
            letters = unicodedata.normalize("NFD", character.casefold())
            return "".join(_PLAIN.get(c, c) for c in letters if not unicodedata.combining(c))
        return "".join(_PLAIN.get(c, c) for c in character.casefold())

    def _simplify(self, character: str) -> str:
        # Searching OpenCC's table as a string costs far less at start-up than parsing it.
        self._traditional = self._traditional or "\n" + package_data("opencc", "dictionary", "TSCharacters.txt")
        for _ in range(2):  # the table has one chain of two steps
            at = self._traditional.find(character)
            while at >= 0 and self._traditional[at - 1] != "\n":
                at = self._traditional.find(character, at + 1)
            if at < 0:
                break
            character = self._traditional[at + 2]
        return character


def _is_invisible(character: str) -> bool:
    is_selector = "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
    return is_selector or unicodedata.category(character) in ("Cf", "Cs")


FOLDING = _Folding()


def fold(text: str) -> str:
    """Remove differences of width, case, accent, Chinese script and invisible characters."""
    if text.isascii():
        return text.lower()
    return composed(text).translate(FOLDING)


def composed(text: str) -> str:
    # NFKC would turn "NAS™" into the single word "NASTM".
    return unicodedata.normalize("NFKC", text.replace("™", "®"))


def squeeze(text: str) -> str:
    """Fold, then keep letters and digits only: for comparisons that forgive punctuation and spacing."""
    folded = fold(text)
    return "".join(filter(str.isalnum, folded)) or "".join(folded.split())


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U000323af"


def is_unspaced(character: str) -> bool:
    """Whether the character's script puts no spaces between words."""
    if character < "\u0e00":
        return False
    return "\u4e00" <= character <= "\u9fff" or any(first <= character <= last for first, last in _UNSPACED)


def is_word_character(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")


def name_keys(name: str) -> list[str]:
    """Look-up keys, the strictest first."""
    loose = squeeze(name)
    bare = next((loose.removesuffix(suffix) for suffix in _SUFFIXES if loose.endswith(suffix)), loose)
    return list(dict.fromkeys(filter(None, [fold(name).strip(), f" {loose}", bare and f" {bare}"])))
