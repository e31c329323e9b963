"""Two names for one thing, as a note gives them: "Northwind (NWL)", "Tianji (天玑)", "Son Theo", "猫叫汤圆"."""

from __future__ import annotations

import re
from collections.abc import Iterator

from hermes_grid.text.chinese import tagged_words
from hermes_grid.text.fold import fold
from hermes_grid.text.terms import distinctive_terms
from hermes_grid.text.vocabulary import CALENDAR_WORDS, ROLES

_HAN = r"[\u3400-\u9fff]"
_LONGEST_NOTE = 1000
# Left to `re` to compile on first use: a range of Han is slow to compile, and most notes need none of these.
_IN_BRACKETS = (
    rf"(\b(?:[A-Z][A-Za-z&]+ ){{0,3}}[A-Za-z]{{2,20}}|{_HAN}{{2,8}})['\"”」]? ?"
    rf"[(（]([A-Z][A-Za-z&]{{1,15}}|{_HAN}{{2,6}})[)）,，]"
)
_ENGLISH_ROLE = "|".join(sorted(role for role in ROLES if role.isascii()))
_CHINESE_ROLE = "|".join(sorted(role for role in ROLES if not role.isascii()))
_ANY_ROLE = re.compile(f"{_ENGLISH_ROLE}|{_CHINESE_ROLE}")
_NAME = r"(?P<name>[A-Z][a-z]{2,15})\b"
_TITLE = r"(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?"
_ROLE_AND_NAME = (
    rf"\b(?P<role>(?i:{_ENGLISH_ROLE}))(?:,|:| =| is)?(?: called| named)? {_TITLE}{_NAME}",
    rf"\b{_NAME} \((?:\w+ )?(?P<role>{_ENGLISH_ROLE})\b",
)
_CHINESE_ROLE_AND_NAME = rf"(?P<role>{_CHINESE_ROLE})(?P<link>名?叫|小名|是|：)?[“「]?(?P<rest>{_HAN}{{2,4}})"
_PET_NAME = re.compile(r"(.)\1|[小阿老](?![时学区孩心说师是家])")  # 朵朵, 小满, 老周


def alias_pairs(text: str) -> list[tuple[str, str]]:
    """Folded."""
    text = text[:_LONGEST_NOTE]
    pairs = [(fold(first), fold(second)) for first, second in (*_in_brackets(text), *_roles(text))]
    return [pair for pair in pairs if all(map(_can_be_a_name, pair))]


def _in_brackets(text: str) -> Iterator[tuple[str, str]]:
    """Brackets also hold remarks, so only initials or a change of script count."""
    if "(" not in text and "（" not in text:
        return
    for found in re.finditer(_IN_BRACKETS, text):
        name, other = found.groups()
        if name.isascii() and not other.isascii():
            yield name.split()[-1], other
        elif not name.isascii() and other.isascii():
            yield tagged_words(name)[-1][0], other
        elif other.isupper():
            yield next((word for word in name.split() if word[0] == other[0]), ""), other


def _roles(text: str) -> Iterator[tuple[str, str]]:
    """People say "my son" where the notes say "Theo"."""
    if not _ANY_ROLE.search(text.lower()):  # far quicker than the patterns, and most notes have none
        return
    for pattern in _ROLE_AND_NAME:
        yield from ((found["role"], found["name"]) for found in re.finditer(pattern, text))
    for found in re.finditer(_CHINESE_ROLE_AND_NAME, text):
        word, tag = tagged_words(found["rest"])[0]
        if tag.startswith("nr") and len(word) > 1:
            yield found["role"], word
        elif found["link"] in ("叫", "名叫", "小名") or _PET_NAME.match(found["rest"]):
            yield found["role"], found["rest"][:2]


def _can_be_a_name(word: str) -> bool:
    return word in ROLES or (word not in CALENDAR_WORDS and bool(distinctive_terms(word)))
