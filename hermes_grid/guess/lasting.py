"""Which notes must be respected when nobody asks: those stated to be, and else those that are worded so."""

import re
from collections.abc import Iterable

from hermes_grid import model
from hermes_grid.guess.urgency import (
    GUESSES,
    PREFERENCE,
    RULE,
    SAFETY,
    STATED_LIMIT,
    STATED_RULE,
    STATED_SAFETY,
)
from hermes_grid.model import Entry
from hermes_grid.text.amended import writers_words
from hermes_grid.text.plain import sentences
from hermes_grid.text.sameness import is_distilled
from hermes_grid.text.terms import is_distinctive, units_in_order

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

_IDENTITY = re.compile(
    r"\b(?:name|time ?zone|language|allerg)|名字|姓名|称呼|用户叫|时区|语言|过敏", re.IGNORECASE
)


def urgency_of(text: str, among: Iterable[int] = GUESSES) -> int:
    """0 for an ordinary fact."""
    lowered = writers_words(text).lower()
    return next((urgency for urgency in among if _is_worded_as(urgency, lowered)), 0)


def _limits_worded_in(text: str, *, is_stated: bool) -> list[list[str]]:
    """The telling words of each sentence that is a safety limit, less any dose."""
    limits = (each for each in sentences(writers_words(text)) if is_stated or urgency_of(each) == SAFETY)
    return [[word[:_STEM] for word in units_in_order(each) if _tells(word)] for each in limits]


def _tells(word: str) -> bool:
    return not word[0].isdigit() and (is_distinctive(word) or not word.isascii())


def _is_worded_as(urgency: int, lowered: str) -> bool:
    plain, wide = _WORDING[urgency]
    return bool(re.search(plain, lowered) or (not lowered.isascii() and re.search(wide, lowered)))


def grade_of(entry: Entry) -> int:
    """0 for a note that can wait for its subject."""
    marks = entry.marks
    if marks.is_hearsay:
        return 0
    if marks.kind == model.SAFETY:
        return STATED_SAFETY
    may_be_limit = not marks.is_harmless and urgency_of(entry.in_full, [SAFETY])
    if marks.kind == model.RULE:
        return STATED_LIMIT if may_be_limit else STATED_RULE
    if may_be_limit:
        return SAFETY
    is_answered = marks.kind or (marks.is_tidied and not marks.is_unsure) or entry.section == model.RULES
    if is_answered or marks.source or is_distilled(entry.text):
        return 0
    # What was in the profile was meant for every conversation.
    return urgency_of(entry.in_full, [RULE, PREFERENCE]) or (PREFERENCE if entry.is_from_user_file else 0)


def is_rule_or_limit(entry: Entry) -> bool:
    """No guess and no plan may weaken such a note. Wording always counts here, since it only makes us ask."""
    is_stated = entry.marks.is_standing or entry.section == model.RULES
    return is_stated or bool(urgency_of(entry.in_full, [SAFETY, RULE]))


def limits_in(entry: Entry) -> list[list[str]]:
    return _limits_worded_in(entry.in_full, is_stated=entry.marks.kind == model.SAFETY)


def is_identity(text: str) -> bool:
    """Whether a profile entry is needed in conversations that never mention it."""
    return bool(_IDENTITY.search(text))
