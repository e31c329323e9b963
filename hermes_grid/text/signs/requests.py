"""Spot, by wording alone, a request to remember something or a correction. In doubt, find nothing."""

from __future__ import annotations

import re

from hermes_grid.text.plain import sentences
from hermes_grid.text.words.terms import distinctive_terms

_LONGEST = 300
_QUOTED_MATERIAL = re.compile(r"```.*?(?:```|\Z)|^>.*?$", re.DOTALL | re.MULTILINE)
_POLITE = (
    r"(?:(?:ok(?:ay)?|also|and|oh|hey|btw|please|just|另外|还有|对了"
    r"|好的?|请|麻烦|你要?|帮我|给我|一定要?)[,，]?\s*)*"
)
_ASKS = (
    r"remember(?! (?:to|when|how|what|where|who|the time|me)\b)|keep in mind|bear in mind|make a note|note down"
    r"|(?:do not|don['’]t) forget(?! to\b)|for future reference"
    r"|记住(?!了)|記住(?!了)|记一下|记下来?|记着|别忘了"
)
_REQUEST = re.compile(rf"{_POLITE}(?:{_ASKS})(?![a-z])(?: that| this)?[\s:：,，]*(.*)", re.IGNORECASE)
_REQUEST_AFTER = re.compile(
    rf"(.*?)[,，]\s*{_POLITE}(?:remember (?:that|this)|记住|记一下)[.!。！]?", re.IGNORECASE
)
_STANDING_WISH = re.compile(
    rf"{_POLITE}(?:from now on\b|从现在起|从今以后|今后|以后(?:都|请|一律|要))", re.IGNORECASE
)
_CORRECTION = re.compile(
    r"(?:no[,!]\s*)?(?:(?:that['’]s|that is|this is|you['’]re|you got (?:it"
    r"|that)) (?:wrong|incorrect|not right)|wrong[,!:]"
    r"|correction:|i (?:already )?told you|不对|不對|错了|你[搞弄记]错了"
    r"|纠正一下|更正|我说过)[\s:：,，.。!！—-]*(.*)"
    r"|((?:no|actually)[,!].*\b(?:not|never|don['’]t|instead)\b.*"
    r"|(?:please )?(?:never|don['’]t|do not)\b.*\bagain\b.*"
    r"|不是.{1,30}[,，]而?是.*|(?:以后|下次)(?:不要|别).*|(?:不要|别)再.*)",
    re.IGNORECASE,
)


def things_to_remember(message: str) -> list[str]:
    said = _sentences(message)
    found: list[str] = []
    for number, sentence in enumerate(said):
        if request := _REQUEST.fullmatch(sentence):
            points_back = sentence.lower().rstrip(".!").endswith("that") or number + 1 == len(said)
            beside = said[number - 1 : number] if points_back else said[number + 1 : number + 2]
            found += [request[1]] if request[1].strip(".!。！") else beside
        elif request := _REQUEST_AFTER.fullmatch(sentence):
            found.append(request[1])
        elif _STANDING_WISH.match(sentence):
            found.append(sentence)
    return _worth_keeping(found, words_needed=1)


def corrections(message: str) -> list[str]:
    said = _sentences(message)
    found: list[str] = []
    for number, sentence in enumerate(said):
        if correction := _CORRECTION.fullmatch(sentence):
            rest = correction[1] or correction[2]
            found += [rest] if rest else said[number + 1 : number + 2]
    return _worth_keeping(found, words_needed=2)


def _sentences(message: str) -> list[str]:
    pieces = sentences(_QUOTED_MATERIAL.sub("\n", message[:20_000]), at_clauses=False)
    return [piece.strip() for piece in pieces if 0 < len(piece.strip()) <= _LONGEST]


def _worth_keeping(found: list[str], words_needed: int) -> list[str]:
    statements = (text for text in found if not text.rstrip("。.").endswith(("?", "？", "吗", "呢")))
    return [text for text in dict.fromkeys(statements) if len(distinctive_terms(text)) >= words_needed]
