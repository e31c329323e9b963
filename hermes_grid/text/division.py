"""Take the part that a correction names out of an entry, and leave the rest able to stand alone."""

from __future__ import annotations

import re
from itertools import takewhile
from typing import NamedTuple

from hermes_grid.text.clauses import clauses
from hermes_grid.text.signs.rules import urgency_of
from hermes_grid.text.signs.urgency import SAFETY
from hermes_grid.text.words.chinese import tagged_words
from hermes_grid.text.words.fold import fold, is_han
from hermes_grid.text.words.sameness import loosely
from hermes_grid.text.words.terms import distinctive_terms
from hermes_grid.text.words.vocabulary import FUNCTION_WORDS, ROLES

_LABEL = re.compile(r"(?:📌 |\[pin\] )?([^:：\n.。;；,，]{1,40})(?:: |：)")
_CONJUNCTION = re.compile(r"^(?:and |but |但是?)")
_OWN_SUBJECT = re.compile(
    r"(?i:the|a|an|my|our|i|we|user)\b|用户|我|[ \t]*(?:\d+\.|[-*]) "
    r"|(?!(?:He|She|It|They|This|That)\b)[A-Z]\w+(?:['’]s| (?:is|are|was|has|had|will|can|does))\b"
)
_NAME_AND_VERB = re.compile(r"(?!(?:He|She|It|This|That)\b)[A-Z]\w+ [a-z]+s\b")
_LEADING_WORDS = re.compile(r"(?:(?:the|a|an|my|our) )?((?:[^\W\d_][\w'’-]*(?: |$)){1,3})", re.IGNORECASE)
_LIST_ITEM = re.compile(r"[A-Za-z-]+(?: [A-Za-z-]+)?|[\u3400-\u9fff]{1,3}")
_NO_SUBJECT_TAGS = ("t", "m", "d", "p", "c")  # jieba's, for times, numbers, adverbs and linking words
_LOOSE_ENDS = " \t\n,，;；、"
_STOPS = _LOOSE_ENDS + ".。"
_FULL_STOPS = (".", "!", "?", "\n")


class Division(NamedTuple):
    named: str
    rest: str  # empty if the whole entry was named


def divide(text: str, words: str, new: str | None = None) -> Division:
    """The clauses that hold the words, and the others less those that the `new` text says again.

    With no new text at all, words of the label that leads an entry name all of it.
    """
    if new is None and _is_in_label(text, words):
        return Division(text, "")
    pieces = clauses(text)
    return _divided(pieces, _holding(pieces, words), words, new or "")


def divide_rewritten(text: str, words: str, new: str) -> Division:
    """For an entry that is written anew, where the words may only say which entry is meant."""
    pieces, new_terms = clauses(text), distinctive_terms(new)
    named = _holding(pieces, words)
    if not named:
        return Division(text, "")
    outdated = {n for n, piece in enumerate(pieces) if _is_mostly(distinctive_terms(_bare(piece)), new_terms)}
    if _is_in_label(text, words) or named <= _repeated(pieces, new):
        outdated |= _run_from(pieces, max(named))
    return _divided(pieces, named | {n for n in outdated if urgency_of(pieces[n]) != SAFETY}, words, new)


def changed_clauses(text: str, now: str) -> str:
    """Those that an edit in place did not leave as they were."""
    pieces = clauses(text)
    return _joined(pieces, sorted(set(range(len(pieces))) - _repeated(pieces, now)), "")


def bare_clauses(text: str, words: str) -> list[str]:
    """Those that hold the words, as they read before any division led them with a subject."""
    pieces = clauses(text)
    return [_bare(pieces[number]) for number in sorted(_holding(pieces, words))]


def _divided(pieces: list[str], named: set[int], words: str, new: str) -> Division:
    """With nothing named, the entry was found by its heading, and all of it is meant."""
    kept = set(range(len(pieces))) - named - _repeated(pieces, new)
    rest = _joined(pieces, sorted(kept), words)
    if not (named and distinctive_terms(rest)):
        return Division("".join(pieces), "")
    return Division(_joined(pieces, sorted(named), ""), rest)


def _holding(pieces: list[str], words: str) -> set[int]:
    """The pieces that have them as whole words, or else those that any occurrence touches."""
    whole = re.compile(rf"(?<![a-z0-9]){re.escape(fold(words))}(?![a-z0-9])")
    if found := {number for number, piece in enumerate(pieces) if whole.search(fold(piece))}:
        return found
    loose = [loosely(piece) for piece in pieces]
    owners = [number for number, piece in enumerate(loose) for _ in piece]
    occurrences = re.finditer(re.escape(loosely(words)), "".join(loose))
    return {owners[at] for occurrence in occurrences for at in range(*occurrence.span())}


def _repeated(pieces: list[str], new: str) -> set[int]:
    """A label may move to another clause, but under another label the same words are another fact."""
    said_again = {loosely(_bare(piece)) for piece in clauses(new)}
    return {
        number
        for number, piece in enumerate(pieces)
        if loosely(_bare(piece)) in said_again and _has_label_of(piece, new)
    }


def _has_label_of(piece: str, text: str) -> bool:
    label = _LABEL.match(piece)
    return not label or loosely(label[1]) in {
        loosely(other[1]) for other in map(_LABEL.match, clauses(text)) if other
    }


def _run_from(pieces: list[str], first: int) -> set[int]:
    """The pieces that commas join to this one."""
    last = first
    while last + 1 < len(pieces) and pieces[last].rstrip().endswith((",", "，")):
        last += 1
    return set(range(first, last + 1))


def _is_mostly(own: set[str], others: set[str]) -> bool:
    return 2 * len(own & others) > len(own)


def _is_in_label(text: str, words: str) -> bool:
    label = _LABEL.match(text)
    return label is not None and loosely(words) in loosely(label[0])


def _bare(piece: str) -> str:
    label = _LABEL.match(piece)
    return piece[label.end() :] if label else _CONJUNCTION.sub("", piece)


def _joined(pieces: list[str], numbers: list[int], words: str) -> str:
    """A piece whose subject was stated in one that is missing is led by that subject."""
    text, stated = "", set(numbers)
    for number, following in zip(numbers, [*numbers[1:], len(pieces)], strict=False):
        piece, anchor = pieces[number], _anchor(pieces, number)
        if not text or anchor not in stated:
            piece = _CONJUNCTION.sub("", piece) if number else piece
        if anchor not in stated:
            stated.add(anchor)
            piece = _led_by(_list_lead(pieces, number, words) or _subject(pieces[anchor], words), piece)
        text += piece if following == number + 1 else _with_stop_of(pieces[following - 1], piece)
    return text.strip(_LOOSE_ENDS)


def _with_stop_of(missing: str, piece: str) -> str:
    """Where a clause is missing, the stronger of the two stops around it stays."""
    stop = missing[len(missing.rstrip(_STOPS)) :]
    is_weak = piece.rstrip().endswith((",", "，", ";", "；"))
    return piece.rstrip(_LOOSE_ENDS) + stop if is_weak and stop.strip(", ，") else piece


def _anchor(pieces: list[str], number: int) -> int:
    """The nearest piece, from this one back, that says whom it is about. Under a label, only a label does."""
    is_labelled = _LABEL.match(pieces[0])
    for earlier in range(number, 0, -1):
        piece = _CONJUNCTION.sub("", pieces[earlier])
        # At the start of a sentence any word has a capital, as in "Prefers trains".
        opens_with_name = _NAME_AND_VERB.match(piece) and not pieces[earlier - 1].rstrip(" ").endswith(
            _FULL_STOPS
        )
        if _LABEL.match(piece) or (not is_labelled and (opens_with_name or has_own_subject(piece))):
            return earlier
    return 0


def has_own_subject(piece: str) -> bool:
    people = [word for word, tag in tagged_words(piece)[:1] if tag == "nr" or word in ROLES]
    opens_with_person = piece.startswith(tuple(people)) or fold(piece).partition(" ")[0] in ROLES
    return bool(_OWN_SUBJECT.match(piece)) or (opens_with_person and not _is_list_item(piece))


def _is_list_item(piece: str) -> bool:
    return bool(_LIST_ITEM.fullmatch(_bare(piece).strip(_STOPS)))


def _list_lead(pieces: list[str], number: int, words: str) -> str:
    """Of "allergic to peanuts, sesame" less the peanuts, this is what the sesame still needs."""
    before = pieces[number - 1].rstrip()
    if not (before.endswith((",", "，")) and _is_list_item(pieces[number]) and _is_list_item(words)):
        return ""
    lead, _, after = before.rpartition(words)
    return "" if after.strip(_STOPS) else lead.strip(" :：")


def _subject(piece: str, words: str) -> str:
    """Whom or what the piece opens with, short of the words that are outdated."""
    if label := _LABEL.match(piece):
        return label[1]
    if not words:
        return ""
    before, found, _ = _bare(piece).partition(words)
    most = 3 if found and before.strip() else 1
    lead = before.strip() or _bare(piece)
    subject = (
        _chinese_subject(lead, most) if is_han(lead[:1] or " ") else _spaced_subject(lead, most if found else 3)
    )
    return subject if distinctive_terms(subject) and loosely(words) not in loosely(subject) else ""


def _chinese_subject(lead: str, most: int) -> str:
    tagged = tagged_words(lead.split()[0])
    if lead.startswith("每") or (tagged and tagged[0][1] in _NO_SUBJECT_TAGS):
        return ""
    nouns = takewhile(lambda word: word[1].startswith("n"), tagged[1 : min(most, 2)])
    return "".join(word for word, _ in [*tagged[:1], *nouns])


def _spaced_subject(lead: str, most: int) -> str:
    leading = _LEADING_WORDS.match(lead)
    names = takewhile(lambda word: fold(word) not in FUNCTION_WORDS, leading[1].split() if leading else [])
    return " ".join(list(names)[:most])


def _led_by(subject: str, text: str) -> str:
    if not subject or loosely(subject) in loosely(text):
        return text
    return f"{subject}：{text}" if is_han(subject[-1]) else f"{subject}: {text}"
