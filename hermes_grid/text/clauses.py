"""Take the part that a correction names out of an entry, and leave the rest able to stand alone."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from hermes_grid.text.plain import sentences
from hermes_grid.text.words.chinese import tagged_words
from hermes_grid.text.words.fold import fold, is_han
from hermes_grid.text.words.sameness import loosely
from hermes_grid.text.words.terms import distinctive_terms
from hermes_grid.text.words.vocabulary import FUNCTION_WORDS

_UNBROKEN = re.compile(
    r"```.*?```|`[^`\n]*`|\([^()]*\)|（[^（）]*）|“[^“”]*”|「[^「」]*」|\"[^\"\n]*\"", re.DOTALL
)
_INSIDE_A_SENTENCE = re.compile(
    r", |，| (?=and (?:is|are|was|has|have|can|does|must|never|also|he|she|they|his|her|their|the|my)\b)"
)
# What opens like this only qualifies the clause before it, and means nothing without it.
_DEPENDENT = re.compile(
    r"(?:at|in|on|from|to|by|with|without|for|until|except|unless|which|who|where|when|because|so|but|or|not"
    r"|otherwise|e\.g|i\.e)\b|但|因为|所以|否则|不然|除非|除了|而不|即|也就是",
    re.IGNORECASE,
)
_LABEL = re.compile(r"(?:📌 |\[pin\] )?([^:：\n.。;；,，]{1,40})(?:: |：)")
_OWN_SUBJECT = re.compile(r"(?:the|a|an|my|our|i|we|user)\b|用户|我", re.IGNORECASE)
_LEADING_WORDS = re.compile(r"(?:(?:the|a|an|my|our) )?((?:[^\W\d_][\w'’-]*(?: |$)){1,3})", re.IGNORECASE)
_LOOSE_ENDS = " \t\n,，;；、"


class Division(NamedTuple):
    named: str
    rest: str  # empty if the whole entry was named


def divide(text: str, words: str, new: str | None = None) -> Division:
    """The clauses that hold the words, and the others less those that the `new` text says again.

    With no new text at all, words of the label that leads an entry name all of it.
    """
    pieces = clauses(text)
    label = _LABEL.match(text)
    named = _holding(pieces, loosely(words))
    if not named or (label and new is None and loosely(words) in loosely(label[0])):
        return Division(text, "")  # it may have been found by its heading
    repeated = {loosely(_bare(piece)) for piece in clauses(new or "")}
    kept = [n for n, piece in enumerate(pieces) if n not in named and loosely(_bare(piece)) not in repeated]
    rest = _joined(pieces, kept)
    if not distinctive_terms(rest):
        return Division(text, "")
    subject = label[1] if label else _subject(pieces[0], words)
    gone = _joined(pieces, sorted(named))
    return Division(
        gone if 0 in named or not label else _led_by(subject, gone),
        rest if 0 in kept else _led_by(subject, rest),
    )


def clauses(text: str) -> list[str]:
    """Joined again, they are the text. Nothing is cut inside brackets, quotes or code."""
    masked = _UNBROKEN.sub(lambda found: "x" * len(found[0]), text)
    ends, offset = [], 0
    for sentence in sentences(masked):
        inner = _INSIDE_A_SENTENCE.finditer(sentence)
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


def _holding(pieces: list[str], wanted: str) -> set[int]:
    """The numbers of the pieces that any occurrence of the loose text touches."""
    loose = [loosely(piece) for piece in pieces]
    owners = [number for number, piece in enumerate(loose) for _ in piece]
    found = re.finditer(re.escape(wanted), "".join(loose))
    return {owners[at] for occurrence in found for at in range(*occurrence.span())}


def _joined(pieces: list[str], numbers: list[int]) -> str:
    """Where a clause is missing, the stronger of the two stops around it stays."""
    text = ""
    for number, following in zip(numbers, [*numbers[1:], len(pieces)], strict=False):
        piece = pieces[number] if text else pieces[number].removeprefix("and ")
        last_missing = pieces[following - 1]
        stop = last_missing[len(last_missing.rstrip(_LOOSE_ENDS + ".。")) :]
        if following > number + 1 and piece.rstrip().endswith((",", "，", ";", "；")) and stop.strip(", ，"):
            piece = piece.rstrip(_LOOSE_ENDS) + stop
        text += piece
    return text.strip(_LOOSE_ENDS)


def _bare(piece: str) -> str:
    label = _LABEL.match(piece)
    return piece[label.end() :] if label else piece.removeprefix("and ")


def _subject(opening: str, words: str) -> str:
    """Whom or what the entry opens with, short of the words that are outdated."""
    before, found, _ = opening.partition(words)
    lead = before if found and before.strip() else opening
    if is_han(lead[0]):
        (first, _), *others = tagged_words(lead.split()[0])
        nouns = takewhile(lambda word: word[1].startswith("n"), others[:1] if lead is not opening else [])
        subject = first + "".join(word for word, _ in nouns)
    elif leading := _LEADING_WORDS.match(lead):
        names = list(takewhile(lambda word: fold(word) not in FUNCTION_WORDS, leading[1].split()))
        subject = " ".join(names[:1] if lead is opening and found else names)
    else:
        subject = ""
    return subject if distinctive_terms(subject) and loosely(words) not in loosely(subject) else ""


def _led_by(subject: str, text: str) -> str:
    if not subject or _OWN_SUBJECT.match(text) or loosely(subject) in loosely(text):
        return text
    return f"{subject}：{text}" if is_han(subject[-1]) else f"{subject}: {text}"
