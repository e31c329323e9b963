"""How a note is phrased, for advice that makes nothing fail, and whether a link is only an example."""

from __future__ import annotations

import re

from hermes_grid.model import without_pin
from hermes_grid.text.plain import sentences

_MANY_FACTS = 4
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|「[^」]*」|`[^`]*`')
_FIRST_PERSON = re.compile(r"(?:^|[.:;,]\s+)(?:I|I'm|I've|[Mm]y|We)\s|(?<!自)我(?![国方])")
_ORDER = re.compile(
    r"(?:please|use|run|send|ask|keep|write|reply|answer|make sure"
    r"|remember to|avoid|be|you (?:must|should))\s|请|记得|你要",
    re.IGNORECASE,
)
_STEP = re.compile(r"^\s*(?:\d+[.)、]|[-*+] |```|#+ *(?:step|第.步|步骤))", re.IGNORECASE | re.MULTILINE)
_PLACEHOLDER = re.compile(r"/(?:SLUG|NAME|[xX]+|名称)(?:/|\.md)")
# A template's blank, or a daily note's link to the day before or after, which may never be written.
_TO_BE_FILLED_IN = re.compile(r"<%|\{\{|^\[\[\d{4}-\d\d-\d\d\]\]$")
_SHOWS_THE_FORM = re.compile(
    r"\W*(?:url|(?:wiki)?link(?:-to-[\w-]+)?|file ?name|链接|网址|文件名)\W*", re.IGNORECASE
)


def says_i(note: str) -> bool:
    return bool(_FIRST_PERSON.search(_unquoted(note)))


def is_an_order(note: str) -> bool:
    return bool(_ORDER.match(_unquoted(note)))


def facts_if_many(note: str) -> int:
    """0 for a note with few."""
    facts = sum(bool(piece.strip()) for piece in sentences(_unquoted(note)))
    return facts if facts >= _MANY_FACTS else 0


def has_steps(text: str) -> bool:
    return bool(_STEP.search(text))


def is_placeholder_path(path: str) -> bool:
    return bool(_PLACEHOLDER.search(path))


def is_example_link(target: str) -> bool:
    return bool(_TO_BE_FILLED_IN.search(target) or _SHOWS_THE_FORM.fullmatch(target))


def _unquoted(note: str) -> str:
    return _QUOTED.sub("", without_pin(note))
