"""Spot a short message that opens by asking to have something remembered. In doubt, find nothing."""

from __future__ import annotations

import re

from hermes_grid.text.words.terms import distinctive_terms

_LONGEST = 300
_POLITE = (
    r"(?:(?:ok(?:ay)?|also|and|oh|hey|btw|please|just|另外|还有|对了"
    r"|好的?|请|麻烦|你要?|帮我|给我|一定要?)[,，]?\s*)*"
)
_ASKS = (
    r"remember(?! (?:to|when|how|what|where|who|the time|me)\b)|keep in mind|bear in mind|make a note|note down"
    r"|(?:do not|don['’]t) forget(?! to\b)|for future reference|from now on"
    r"|记住(?!了)|記住(?!了)|记一下|记下来?|记着|别忘了|从现在起|从今以后|今后|以后(?:都|请|一律|要)"
)
_REQUEST = re.compile(
    rf"{_POLITE}(?:{_ASKS})(?![a-z])(?: that| this)?[\s:：,，]*(.*)", re.IGNORECASE | re.DOTALL
)


def after_request(message: str) -> str:
    """What follows the words that ask, or nothing. It serves to compare; only the whole message is kept."""
    request = _REQUEST.fullmatch(message) if len(message) <= _LONGEST else None
    if not request or message.rstrip("。.").endswith(("?", "？", "吗", "呢")):
        return ""
    return request[1] if distinctive_terms(request[1]) else ""
