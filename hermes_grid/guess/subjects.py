"""What some notes are about, in words that a person might choose as a subject or a keyword."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.text.amended import writers_words
from hermes_grid.text.chinese import tagged_words
from hermes_grid.text.fold import fold, is_han
from hermes_grid.text.phrases import trunk
from hermes_grid.text.terms import all_terms, distinctive_terms, foreign_small_words, terms
from hermes_grid.text.vocabulary import CALENDAR_WORDS, FUNCTION_WORDS, GENERAL_NOUNS, TOO_COMMON

_HANDFUL = 15  # of notes
_NOTES_PER_MENTION = 40
_MENTIONS_OF_A_PHRASE = 2
_MOST = 400
_PIECES = re.compile(
    r"[\u3400-\u9fff]+|[^\W\d_\u3400-\u9fff][^\W_\u3400-\u9fff]*(?:[.'’-][A-Za-z0-9]+)*[+#]{0,2}|\S"
)
_NOT_PROSE = re.compile(
    r"https?://\S+|[\w/.-]+\.md\b|`[^`]*`|\[\[.*?\]\]|^\[\d{4}-.*|^· ?\w+[:：]", re.MULTILINE
)
_GLUE_TAGS = ("u", "y", "p", "c")  # jieba's, for particles, prepositions and conjunctions

MOST_NOTES = 400
_NO_SUBJECT = re.compile(r"\S*[/@\\_]\S*|`[^`]*`|\w+\.\w\S*|^\[\d{4}-.*", re.ASCII | re.MULTILINE)
_SPACED_WORD = re.compile(r"(?<![^\W\u3400-\u9fff])[^\W\d_\u3400-\u9fff]{3,20}(?![^\W\u3400-\u9fff])")
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # jieba's, for people, places, organisations and other names
_NO_NOUN_TAGS = ("v", "r", "t", "m", "d", "p", "c", "a", "f")
_AFTER_A_NAME = r"['’]s|:| (?:is|was|has)\b| ?[\u3400-\u9fff]"
_REPEATEDLY = 3
_LEAD, _CHINESE_LEAD = 30, 10  # characters; a note names its subject early
_NAME, _FIRST_WORD, _OTHER_WORD = 1.0, 1.0, 0.25


def recurring_words(notes: list[str]) -> list[str]:
    """One mention is weak evidence, but a handful of notes may have no other kind."""
    needed = 1 if len(notes) <= _HANDFUL else max(2, round(len(notes) / _NOTES_PER_MENTION))
    spellings: dict[tuple[str, ...], Counter[str]] = {}
    phrases: set[str] = set()
    for note in notes:
        own_words, own_phrases = _candidates(note)
        phrases |= own_phrases - own_words
        for word in own_words | own_phrases:
            spellings.setdefault((trunk(fold(word)), *all_terms(word)), Counter())[word] += 1
    common = sorted(spellings.values(), key=lambda counts: (-counts.total(), min(counts)))
    counted = ((_plainest(counts), counts.total()) for counts in common)
    counted = (
        (word, total)
        for word, total in counted
        if fold(word) not in TOO_COMMON and fold(word) not in CALENDAR_WORDS and (total > 1 or _is_noun(word))
    )
    return [word for word, total in counted if total >= max(needed, _MENTIONS_OF_A_PHRASE * (word in phrases))][
        :_MOST
    ]


def _is_noun(word: str) -> bool:
    """As far as the word alone can tell. Said only once, nothing else is likely to name a subject."""
    if is_han(word[0]):
        return all(tag.startswith("n") for _, tag in tagged_words(word, guesses_names=False))
    return not word.endswith(("ed", "ly", "ing"))


def _plainest(spellings: Counter[str]) -> str:
    """The shortest form matches its own inflections. A capital stays only if the word always has it."""
    return min(spellings, key=lambda word: (len(word), word != word.lower(), -spellings[word], word))


def _candidates(note: str) -> tuple[set[str], set[str]]:
    """Whole words, and pairs of whole words."""
    words, phrases = set(), set()
    pieces = _PIECES.findall(_NOT_PROSE.sub(" . ", note[:2000]))
    for number, piece in enumerate(pieces):
        if is_han(piece[0]):
            found = _chinese_candidates(piece)
            words |= found[0]
            phrases |= found[1]
        elif piece.istitle() and (not number or pieces[number - 1] in ".!?:"):
            pieces[number] = piece.lower()
    small = foreign_small_words(note[:2000])
    spaced = [piece if _is_spaced_word(piece) and fold(piece) not in small else "" for piece in pieces]
    words |= {
        word
        for word in spaced
        if (len(word) > 2 or word.isupper()) and len(word) > 1 and distinctive_terms(word)
    }
    pairs = (" ".join(pair) for pair in pairwise(spaced) if all(map(terms, pair)))
    return words, phrases | {phrase for phrase in pairs if "user" not in terms(phrase)}


def _is_spaced_word(piece: str) -> bool:
    return piece[0].isalpha() and not is_han(piece[0]) and "'" not in fold(piece)


def _chinese_candidates(run: str) -> tuple[set[str], set[str]]:
    tagged = [
        (word, tag, not tag.startswith(_GLUE_TAGS) and bool(terms(word)))
        for word, tag in tagged_words(run, guesses_names=False)
    ]
    words = {word for word, _, has_content in tagged if has_content and distinctive_terms(word)}
    # The dictionary lacks many names and new words, and cuts them into pieces.
    phrases = {
        first[0] + second[0]
        for first, second in pairwise(tagged)
        if (first[2] or second[2]) and len(first[0] + second[0]) <= 4
        if not any(
            word in FUNCTION_WORDS or word == "用户" or tag.startswith(_GLUE_TAGS)
            for word, tag, _ in (first, second)
        )
    }
    return words, phrases | {
        word for word, tag, has_content in tagged if has_content and len(word) == 1 and tag in ("n", "ng")
    }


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
    prose = _NO_SUBJECT.sub(" ", note)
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
