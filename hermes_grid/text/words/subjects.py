"""What some notes are mostly about, in words that a person would use for a subject."""

from __future__ import annotations

import re
from collections import Counter

from hermes_grid.text.amended import writers_words
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.threats import INJECTION, find_threat
from hermes_grid.text.words.chinese import tagged_words
from hermes_grid.text.words.fold import fold, is_han
from hermes_grid.text.words.terms import distinctive_terms, foreign_small_words
from hermes_grid.text.words.vocabulary import CALENDAR_WORDS, GENERAL_NOUNS, TOO_COMMON

MOST_NOTES = 400
_NOT_PROSE = re.compile(r"\S*[/@\\_]\S*|`[^`]*`|\w+\.\w\S*|^\[\d{4}-.*", re.ASCII | re.MULTILINE)
_SPACED_WORD = re.compile(r"(?<![^\W\u3400-\u9fff])[^\W\d_\u3400-\u9fff]{3,20}(?![^\W\u3400-\u9fff])")
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # jieba's, for people, places, organisations and other names
_NO_NOUN_TAGS = ("v", "r", "t", "m", "d", "p", "c", "a", "f")
_AFTER_A_NAME = r"['’]s|:| (?:is|was|has)\b| ?[\u3400-\u9fff]"
_REPEATEDLY = 3
_LEAD, _CHINESE_LEAD = 30, 10  # characters; a note names its subject early
_NAME, _FIRST_WORD, _OTHER_WORD = 1.0, 1.0, 0.25


def main_subjects(notes: list[str], most: int) -> list[str]:
    """Names, and the words with which notes open. Each is chosen for the notes that no earlier one covers."""
    quotable = (writers_words(note)[:300] for note in notes[:MOST_NOTES])
    mentions: dict[str, dict[int, float]] = {}
    spellings: dict[str, Counter[str]] = {}
    for number, note in enumerate(quotable):
        if not (holds_credential(note) or find_threat(note, INJECTION)):
            for word, weight in _weighted_words(note).items():
                mentions.setdefault(fold(word), {})[number] = weight
                spellings.setdefault(fold(word), Counter())[word] += 1
    chosen: list[str] = []
    covered: set[int] = set()

    def gain(key: str) -> float:
        return sum(weight for number, weight in mentions[key].items() if number not in covered)

    while mentions and len(chosen) < most and gain(best := max(mentions, key=gain)) >= _FIRST_WORD:
        covered.update(mentions.pop(best))
        chosen.append(spellings[best].most_common(1)[0][0])
    return chosen


def _weighted_words(note: str) -> dict[str, float]:
    prose = _NOT_PROSE.sub(" ", note)
    is_name = {
        word: word[0].isupper() for word in _SPACED_WORD.findall(prose) if not word.endswith(("ed", "ly"))
    }
    for word, tag in tagged_words(prose):
        if len(word) > 1 and tag.startswith("n"):
            is_name[word] = tag.startswith(_NAME_TAGS)
    small = foreign_small_words(prose)
    words = sorted(
        (word for word in is_name if _can_be_a_subject(word) and fold(word) not in small), key=prose.find
    )
    weights = {word: _NAME if is_name[word] else _OTHER_WORD for word in words}
    if words:
        weights[words[0]] = max(weights[words[0]], _FIRST_WORD)
    return weights


def _can_be_a_subject(word: str) -> bool:
    plain = fold(word)
    return plain not in TOO_COMMON and plain not in CALENDAR_WORDS and bool(distinctive_terms(word))


def as_subject(word: str, notes: list[str]) -> str:
    """The word as these notes spell it, if they use it as a name or as the thing that they are about."""
    if len(word) < 2 or not all(map(_can_be_a_subject, word.split())) or fold(word) in GENERAL_NOUNS:
        return ""
    if is_han(word[0]):
        return word if _is_chinese_subject(word, notes) else ""
    text, name = "\n".join(notes), " ".join(part[0].upper() + part[1:] for part in word.split())
    spelled = rf"(?<![A-Za-z]){re.escape(name)}(?![A-Za-z])"
    as_name = re.findall(rf"(?<=[^\W\d] ){spelled}|{spelled}(?={_AFTER_A_NAME})", text)
    if len(as_name) >= 2 and not re.search(rf"(?<=\s){re.escape(word.lower())}(?=[\s,;])", text):
        return name
    as_thing = re.findall(rf"\b(?:the|my|our|his|her|their|a) {spelled}", text, re.IGNORECASE)
    leads = sum(fold(word) in fold(note[:_LEAD]) for note in notes)
    return word if len(as_thing) >= 2 and leads >= _REPEATEDLY else ""


def _is_chinese_subject(word: str, notes: list[str]) -> bool:
    tags = [tag for _, tag in tagged_words(word)] or ["x"]
    if all(tag.startswith(_NAME_TAGS) for tag in tags):
        return True
    if all(tag.startswith("n") for tag in tags):
        return sum(word in note[:_CHINESE_LEAD] for note in notes) >= _REPEATEDLY
    return sum(note.startswith(word) for note in notes) >= _REPEATEDLY and not tags[0].startswith(_NO_NOUN_TAGS)
