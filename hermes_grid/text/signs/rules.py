"""How much an entry's wording says that it must be respected even when nobody asks."""

from __future__ import annotations

import re
from collections.abc import Iterable

from hermes_grid.text.amended import writers_words
from hermes_grid.text.plain import sentences
from hermes_grid.text.signs.urgency import GUESSES, PREFERENCE, RULE, SAFETY
from hermes_grid.text.words.terms import is_distinctive, units_in_order

_STEM = 6  # letters, so that "allergy" is "allergic"
# For each grade, a pattern for any text in lower case, and one that only text beyond ASCII can match.
_WORDING = {
    SAFETY: (
        r"\b(?:allerg|anaphyla|epipen|intoleran|co?eliac|diabet|epilep|asthma|pregnan|pacemaker"
        r"|medicat|meds\b|medical condition|inhaler|insulin|blood thinner|contraindicat"
        r"|(?:takes?|taking|on|prescribed) [\w -]{1,30}\d ?(?:mg|mcg|µg|iu)\b"
        r"|(?:can ?not|can['’]t|must not|mustn['’]t|never) (?:eat|drink)\b)",
        r"[过過]敏|忌口|禁忌|不耐受|糖尿病|哮喘|癫痫|[怀懷]孕|高血[压壓]|痛[风風]|胰岛素"
        r"|[服用吃停][药藥]|不能[吃喝]|[吃服].{0,15}\d ?(?:mg|毫克)",
    ),
    RULE: (
        r"\b(?:never|always|must|do not|don['’]t|from now on|ask (?:\w+ )?(?:first|before)|rule(?=:)"
        r"|niemals|immer(?! (?:noch|wieder))|nunca|siempre|jam[aá]s|jamais|toujours)\b"
        r"|\bnie (?:ohne|wieder|mehr|ein\w*|d(?:ie|as|en)|\w+en)\b|\bnie[.!]",
        r"必须|必須|不要|禁止|不得|务必|永远|绝不|严禁|一律|始终|不准|不许|切勿|别再|以后[都别]|规[则矩][:：]"
        r"|絶対|決して|必ず|(?<![非通正異日])常に|절대|항상|반드시|언제나|\b(?:никогда|всегда|нельзя)\b",
    ),
    PREFERENCE: (
        r"\b(?:prefers?|avoids?|dislikes?|hates?|refuses?|aversion|vegan|vegetarian|won['’]t|not allowed"
        r"|can['’]t stand|doesn['’]t (?:like|want|eat)|lesson(?=:))\b",
        r"不喜[欢歡]|偏好|讨厌|討厭|不[吃喝买接]|吃素|素食|只能|用户要求|教训[:：]",
    ),
}


def urgency_of(text: str, among: Iterable[int] = GUESSES) -> int:
    """0 for an ordinary fact."""
    lowered = writers_words(text).lower()
    return next((urgency for urgency in among if _is_worded_as(urgency, lowered)), 0)


def limits_in(text: str, *, is_stated: bool) -> list[list[str]]:
    """The telling words of each sentence that is a safety limit, less any dose."""
    limits = (each for each in sentences(writers_words(text)) if is_stated or urgency_of(each) == SAFETY)
    return [[word[:_STEM] for word in units_in_order(each) if _tells(word)] for each in limits]


def _tells(word: str) -> bool:
    return not word[0].isdigit() and (is_distinctive(word) or not word.isascii())


def _is_worded_as(urgency: int, lowered: str) -> bool:
    plain, wide = _WORDING[urgency]
    return bool(re.search(plain, lowered) or (not lowered.isascii() and re.search(wide, lowered)))
