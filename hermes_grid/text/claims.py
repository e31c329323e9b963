"""Read a short statement as a subject and a value, where its wording leaves little doubt."""

from __future__ import annotations

import re

from hermes_grid.text.fold import fold, squeeze
from hermes_grid.text.terms import all_terms

_LONGEST = 200
_SAID_BY = re.compile(r"^(?:📌|\[pin\]|the user said:|用户说:)\s*")
_NUMBER = re.compile(
    r"\d+(?:[.:/-]\d+)*|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:周|星期)[一二三四五六日天]"
)
_LINK = re.compile(r"\s(?:is|are)\s|:\s|(?<!\d):(?!//)|\s?=\s?|是|为")
_ONE_PLACE = re.compile(r"(.+?)(\s(?:lives|works) (?:in|at)\s|住在|就职于)(.+)")
# Things of which a subject has only one.
_ATTRIBUTE = re.compile(
    r"\b(?:default|main|primary|preferred|favou?rite|current)\b|默认|主力|首选|最喜欢"
    r"|(?:name|address|ip|port|zone|editor|shell|browser|version|city|birthday|email|number|currency|units?"
    r"|employer|doctor|dentist|landlord|manager|host|model|名字|名称|地址|端口|时区|编辑器|版本|城市|生日|邮箱|电话|型号)$"
)
_BEFORE_A_VALUE = re.compile(
    r"\b(?:is|are|at|on|every|to|for|after|port|uses?|has|costs?|takes?|runs?|keeps?)\b|[:=是为用在每]|端口"
)
_NEGATION = re.compile(r"\b(?:not|never|no|cannot)\b|n't|不|没|别|禁止")
_FILLER = {"the", "a", "an", "s", "now", "的"}


def claim_of(text: str, *, is_diary: bool) -> tuple[object, object] | None:
    """In a diary, "ran 5 km" and "ran 7 km" are two events, so only named attributes count there."""
    if len(text) > _LONGEST or "\n" in text:
        return None
    plain = _SAID_BY.sub("", fold(text)).rstrip(".。 ")
    if place := _ONE_PLACE.fullmatch(plain):
        return (_key(place[1]), place[2].strip()), squeeze(place[3])
    link = _LINK.search(plain)
    if link and _ATTRIBUTE.search(subject := plain[: link.start()].strip()):
        value = plain[link.end() :]
        if numbers_in(value):
            return (_key(subject), "number"), numbers_in(value)
        if len(all_terms(value)) <= 7 and not _NEGATION.search(value):
            return (_key(subject), "words"), _key(value)
    lead = _BEFORE_A_VALUE.search(plain)
    if is_diary or not lead or not (values := numbers_in(plain[lead.end() :])):
        return None
    # A number before the verb names the subject, as in "disk 2 is…".
    subject_terms = _key(plain[: lead.end()] + _NUMBER.sub(" ", plain[lead.end() :]))
    return ((subject_terms, "sentence"), values) if len(subject_terms) > 2 and len(values) == 1 else None


def numbers_in(text: str) -> tuple[str, ...]:
    return tuple(_NUMBER.findall(fold(text)))


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(fold(text)))


def _key(text: str) -> tuple[str, ...]:
    return tuple(term for term in all_terms(text.replace("的", "")) if term not in _FILLER)
