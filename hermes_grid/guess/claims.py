"""Read a short statement as a subject and a value, where its wording leaves little doubt."""

from __future__ import annotations

import re
from collections.abc import Hashable

from hermes_grid.model import Entry
from hermes_grid.text.fold import fold, squeeze
from hermes_grid.text.plain import sentences
from hermes_grid.text.terms import all_terms, units

_LONGEST = 200
_SAID_BY = re.compile(r"^(?:📌|\[pin\]|the user said:|用户说:)\s*")
_NUMBER = re.compile(
    r"\d+(?:[.:/-]\d+)*|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:周|星期)[一二三四五六日天]|[一二两三四五六七八九十]+(?=[号点岁元])"
)
_LINK = re.compile(r"\s(?:is|are)\s|:\s|(?<!\d):(?!//)|\s?=\s?|是|为")
_ONE_PLACE = re.compile(r"(.+?)(\s(?:lives in|lives at|works at)\s|住在|就职于)(.+)")
# Things of which a subject has only one.
_ATTRIBUTE = re.compile(
    r"\b(?:default|main|primary|preferred|favou?rite|current)\b|默认|主力|首选|最喜欢"
    r"|(?:name|address|ip|port|zone|editor|shell|browser|version|city|birthday|email|number|currency|units?"
    r"|host|model|名字|名称|地址|端口|时区|编辑器|版本|城市|生日|邮箱|电话|型号)$"
    r"|\w ?(?:rate|price|rent|salary|budget|fee|deadline|房租|单价|价格|工资|预算|月供)$"  # of something named
)
_CLOCK = re.compile(r"current (?:time|date)$")  # a log says it again and again
_ROLE = re.compile(
    r"(?:\b(?:employer|doctor|dentist|landlord|manager|accountant|solicitor|lawyer|gp|vet|teacher|supervisor"
    r"|contact|insurer)|会计|律师|医生|房东|老师|负责人|对接人)$"
)
_ENDS_IN_NAME = re.compile(r"(?:\b(?:is|are)|:) (?:[A-Z][\w.&'’-]* ?){1,4}$|[是为：][^的个很\W]{2,4}$")
# After any other word a number is part of a name, as in "disk 2" or "day 3".
_VALUE = re.compile(
    r"(?:\b(?:is|are|at|on|every|to|for|after|of|port|uses?|has|costs?|takes?|keeps?)|(?<!\d)[:=]|[是为用在]|每.?|[早晚]上|[上下中]午|端口|保留)"
    rf"\s?[$£€¥]?({_NUMBER.pattern})"
)
_OWNED = re.compile(r"(?:[Tt]he )?(?:[A-Z]\w+|user)['’]s |My |[\u3400-\u9fff]{1,4}的")
_NEGATION = re.compile(r"\b(?:not|never|no|cannot)\b|n't|不|没|别|禁止")
_FILLER = {"the", "a", "an", "s", "now", "的"}

_VARYING = re.compile(
    r"(?<![a-z\d])\d+(?![a-z\d])|\b(?:one|two|three|four|five|six|seven|eight|nine|ten)\b|[一二两三四五六七八九十]"
    r"|(?<= is )\w+(?=\W*$)|(?<= are )\w+(?=\W*$)|(?<=是)\w{1,4}(?=\W*$)"
)
_SHORTEST_FRAME = 8
_FEWEST_SHARED_TERMS = 3
_MOST_TERMS = 200
_ALIKE = 0.85  # of the terms of both
CONTAINED = 0.7  # when one entry only adds to the other


def claim_of(text: str, *, is_diary: bool) -> tuple[object, object] | None:
    """In a diary, "ran 5 km" and "ran 7 km" are two events, so only named attributes count there."""
    if len(text) > _LONGEST or "\n" in text:
        return None
    plain = _SAID_BY.sub("", fold(text)).rstrip(".。 ")
    if place := _ONE_PLACE.fullmatch(plain):
        return (_key(place[1]), place[2].strip()), squeeze(place[3])
    link = _LINK.search(plain)
    subject = plain[: link.start()].strip() if link else ""
    if _CLOCK.search(subject):
        return None
    # "The dentist is away" is no second dentist.
    names_holder = _ROLE.search(subject) and _ENDS_IN_NAME.search(text.rstrip(".。 "))
    if link and (names_holder or _ATTRIBUTE.search(subject)):
        value = plain[link.end() :]
        if numbers_in(value):
            return (_key(subject), "number"), numbers_in(value)
        if len(all_terms(value)) <= 7 and not _NEGATION.search(value):
            return (_key(subject), "words"), _key(value)
    values = list(_VALUE.finditer(plain))
    if is_diary or not values or not values[0].start():
        return None
    start = values[0].start(1)
    subject_terms = _key(f"{plain[:start]} {_NUMBER.sub(' ', plain[start:])}")
    return ((subject_terms, "sentence"), numbers_in(plain[start:])) if len(subject_terms) > 2 else None


def statements_in(text: str) -> list[str]:
    """The entry itself, and each further sentence that cannot be about something left unsaid."""
    parts = [part.strip() for part in sentences(text)]
    return (
        [text]
        if len(parts) == 1
        else [parts[0].rstrip(";；"), *(p.rstrip(";；") for p in parts[1:] if is_owned(p))]
    )


def is_owned(statement: str) -> bool:
    """Whether it says whose thing it is about, so that it means the same in any file."""
    return bool(_OWNED.match(statement))


def numbers_in(text: str) -> tuple[str, ...]:
    return tuple(_NUMBER.findall(fold(text)))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def _key(text: str) -> tuple[str, ...]:
    return tuple(term for term in all_terms(text.replace("的", "")) if term not in _FILLER)


def signs_of_rivalry(entry: Entry) -> list[Hashable]:
    """Two entries with a sign in common give one subject a value, or differ by a number or by one word."""
    claim, terms = claim_of(entry.text, is_diary=False), frozenset(units(entry.text))
    signs: list[Hashable] = [claim[0]] if claim else []
    if len(frame := _VARYING.sub("#", entry.text.lower())) >= _SHORTEST_FRAME:
        signs.append(frame)
    shorter = (terms - {term} for term in ["", *terms] if len(terms) < _MOST_TERMS)
    signs += [rest for rest in shorter if len(rest) >= _FEWEST_SHARED_TERMS]
    return [(entry.section, entry.topic, entry.date, sign) for sign in signs]


def are_alike(first: set[str], second: tuple[str, ...]) -> bool:
    common = len(first.intersection(second))
    is_contained = common == min(len(first), len(second))
    return common / (len(first) + len(second) - common) >= (CONTAINED if is_contained else _ALIKE)
