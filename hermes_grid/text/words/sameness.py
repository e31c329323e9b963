"""When two texts count as the same."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from hermes_grid.text.amended import STRIKE
from hermes_grid.text.words.fold import composed, fold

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
