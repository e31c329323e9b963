"""Cut an entry into the statements that it makes."""

from __future__ import annotations

import re

from hermes_grid.text.plain import sentences

_UNBROKEN = re.compile(
    r"```.*?```|`[^`\n]*`|\([^()]*\)|（[^（）]*）|“[^“”]*”|「[^「」]*」|\"[^\"\n]*\""
    r"|(?<![^\n])[ \t]*\d{1,3}\. ",  # the number of an item in a list
    re.DOTALL,
)
_NEW_SUBJECT = r"(?:he|she|they|his|her|their|[A-Z]\w+ (?:is|was|has|does))\b"
_INSIDE_A_SENTENCE = re.compile(
    rf", (?!\d{{4}}\b)|，| (?=(?:and|but) {_NEW_SUBJECT})"
    r"| (?=and (?:is|are|was|has|have|can|does|must|never|also|the|my)\b)"
)
# What opens like this only qualifies the clause before it, and means nothing without it.
_DEPENDENT = re.compile(
    r"(?i:at|in|on|from|to|by|with|without|for|until|except|unless|which|who|where|when|because|so|or|not"
    rf"|otherwise|e\.g|i\.e)\b|but (?!{_NEW_SUBJECT})"
    r"|但(?!是?[他她])|因为|所以|否则|不然|除非|除了|而不|即|也就是"
)
_CONDITION = re.compile(
    r"\s*(?:(?:if|when|whenever|unless|before|after|once)\b|如果|要是|假如|万一|一旦|只要)", re.IGNORECASE
)
_ONE_PIECE = re.compile(r"\||last:|\[\d{4}-.*\n\s*·")  # a row of a table, or a checkpoint


def clauses(text: str) -> list[str]:
    """Joined again, they are the text. Nothing is cut inside brackets, quotes, code or a condition."""
    if _ONE_PIECE.match(text):
        return [text]
    masked = _UNBROKEN.sub(lambda found: "x" * len(found[0]), text)
    ends, offset = [], 0
    for sentence in sentences(masked):
        inner = () if _CONDITION.match(sentence) else _INSIDE_A_SENTENCE.finditer(sentence)
        ends += [offset + cut.end() for cut in inner if not _DEPENDENT.match(sentence, cut.end())]
        offset += len(sentence)
        ends.append(offset)
    pieces: list[str] = []
    for start, end in zip([0, *ends], ends, strict=False):
        if pieces and not any(map(str.isalnum, text[start:end])):
            pieces[-1] += text[start:end]
        else:
            pieces.append(text[start:end])
    return pieces
