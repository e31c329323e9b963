"""Propose keywords from a domain's own text, and notice subjects that gather in the inbox."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import rjieba

from hermes_grid.documents import records
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.index.term_tables import make_searchable
from hermes_grid.store import layout
from hermes_grid.text.credentials import holds_credential
from hermes_grid.text.fold import fold, is_han
from hermes_grid.text.phrases import Message
from hermes_grid.text.terms import all_terms, distinctive_terms, terms

_PRECISION = 0.75  # of the entries that say a keyword, the share that must be this domain's
_FEWEST, _MOST = 8, 20
_ENTRIES_PER_KEYWORD = 8
_GATHERING = 3  # inbox entries on one subject
_MOST_CANDIDATES = 300
_PIECES = re.compile(
    r"[\u3400-\u9fff]+|[^\W\d_\u3400-\u9fff][^\W_\u3400-\u9fff]*(?:[.'’-][A-Za-z0-9]+)*[+#]{0,2}|\S"
)
_NOT_PROSE = re.compile(r"https?://\S+|\[\[.*?\]\]|^\[\d{4}-.*|^· ?\w+[:：]", re.MULTILINE)
_PARTS_OF_SPEECH = ("n", "v", "eng", "j", "l", "i", "x", "s", "b", "a")  # jieba's tags for words with content


@dataclass(frozen=True)
class Gathering:
    keyword: str
    entries: int


@dataclass(frozen=True)
class Suggestions:
    keywords: dict[str, list[str]]  # by slug
    inbox: list[Gathering]
    applied: bool = False


def suggest(index: Index, only: int | None) -> Suggestions:
    make_searchable(index, schema.DOMAIN)
    chooser = _Chooser(index)
    keywords, broken = {}, index.problems()
    for file, domain in index.subjects([only] if only else index.file_ids(schema.DOMAIN)).items():
        if domain.path != layout.INBOX and domain.path not in broken:
            keywords[domain.slug] = [
                word for word, _ in chooser.choose(file, domain.all("keywords"), _PRECISION)
            ]
    gathering = []
    if chooser.inbox and only in (None, chooser.inbox):
        chosen = chooser.choose(chooser.inbox, [], 0.5)
        gathering = [Gathering(word, count) for word, count in chosen if count >= _GATHERING][:5]
    return Suggestions(keywords, gathering)


class _Chooser:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.inbox = index.file_at(layout.INBOX)
        self.domains = set(index.file_ids(schema.DOMAIN))
        self._holders: dict[str, set[int]] = {}

    def choose(self, file: int, present: list[str], precision: float) -> list[tuple[str, int]]:
        """Greedily take the word that reaches the most entries not reached yet. Counts are of those entries."""
        entries = [e for e in self.index.entries_of(file) if e.section != records.LINKS]
        texts = [entry.text for entry in entries if not holds_credential(entry.text)]
        spellings: dict[tuple[str, ...], Counter[str]] = {}
        for text in texts:
            for word in _candidates(text):
                spellings.setdefault(tuple(all_terms(word)), Counter())[word] += 1
        common = sorted(spellings.values(), key=lambda counts: (-counts.total(), min(counts)))[
            :_MOST_CANDIDATES
        ]
        # A word said once is weak evidence, but a handful of notes may have no other kind.
        needed = 2 if len(texts) > _FEWEST else 1
        words = [_plainest(counts) for counts in common if counts.total() >= needed]
        reach = {word: self._reach(word, file) for word in words}
        reach = {
            word: (own, others)
            for word, (own, others) in reach.items()
            if len(own) >= precision * (len(own) + others)
        }
        reached = {number for word in present for number in self._reach(word, file)[0]}
        chosen: list[tuple[str, int]] = []
        while reach and len(chosen) < min(max(_FEWEST, len(texts) // _ENTRIES_PER_KEYWORD), _MOST):
            word = max(reach, key=lambda word: _merit(word, *reach[word], reached))
            own = reach.pop(word)[0]
            if own - reached and not any(Message(word).says(keyword, []) for keyword in present):
                chosen.append((word, len(own - reached)))
                reached |= own
        return chosen

    def _reach(self, word: str, file: int) -> tuple[set[int], int]:
        """The domain's entries that have the word, and how many entries of other domains do."""
        holders = set.intersection(*map(self._holding, all_terms(word) or [word]))
        own = {number for number in holders if number >> schema.FILE_SHIFT == file and number & schema.POSITION}
        return own, sum(number >> schema.FILE_SHIFT not in (file, self.inbox) for number in holders)

    def _holding(self, term: str) -> set[int]:
        if term not in self._holders:
            found = self.index.holders("searchable", term)
            live = (number for number in found if not number & schema.RETIRED)
            self._holders[term] = {number for number in live if number >> schema.FILE_SHIFT in self.domains}
        return self._holders[term]


def _merit(word: str, own: set[int], others: int, reached: set[int]) -> tuple[float, bool, int, str]:
    purity = len(own) / (len(own) + others + 1)
    return len(own - reached) * purity**2, word != word.lower(), -word.count(" "), word


def _plainest(spellings: Counter[str]) -> str:
    """The shortest form matches its own inflections. A capital stays only if the word always has it."""
    return min(spellings, key=lambda word: (len(word), word != word.lower(), -spellings[word], word))


def _candidates(text: str) -> set[str]:
    """Whole words, and two-word terms."""
    found = set()
    pieces = _PIECES.findall(_NOT_PROSE.sub(" . ", text[:2000]))
    for number, piece in enumerate(pieces):
        if is_han(piece[0]):
            found |= _chinese_words(piece)
        elif piece.istitle() and (not number or pieces[number - 1] in ".!?:"):
            pieces[number] = piece.lower()
    latin = [piece if piece[0].isalpha() and not is_han(piece[0]) and terms(piece) else "" for piece in pieces]
    latin = ["" if "'" in fold(word) else word for word in latin]
    found |= {word for word in latin if len(word) > 2 or (len(word) == 2 and word.isupper())}
    found |= {f"{first} {second}" for first, second in pairwise(latin) if first and second}
    return {word for word in found if distinctive_terms(word)}


def _chinese_words(run: str) -> set[str]:
    tagged = [(word, tag.startswith(_PARTS_OF_SPEECH) and bool(terms(word))) for word, tag in rjieba.tag(run)]
    words = {word for word, has_content in tagged if has_content and len(word) > 1}
    # The dictionary lacks many names and new words, and cuts them into single characters.
    pairs = (a + b for (a, first_ok), (b, second_ok) in pairwise(tagged) if first_ok and second_ok)
    return words | {pair for pair in pairs if len(pair) <= 3}
