"""The domain whose text clearly fits some text. Fallback routing and filing share this score."""

from __future__ import annotations

import math
from collections import Counter
from itertools import pairwise

from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.index.term_tables import make_searchable
from hermes_grid.recall.match import Match, find_matches
from hermes_grid.store import layout
from hermes_grid.text.fold import is_unspaced
from hermes_grid.text.terms import all_terms, as_written, is_distinctive, terms

_CLEAR_FIT = 0.5
_UNKNOWN_TERM_WEIGHT = 2  # a word that no domain has is evidence that none is meant
_BEST_ENTRY_WEIGHT = 0.25
_LONGEST_TEXT = 4000


def fitting_domain(index: Index, text: str) -> Match | None:
    scores, shared = _scores(index, text)
    if not scores:
        return None
    files = index.files(scores)
    best = min(files, key=lambda number: (-scores[number], files[number].path))
    is_one_everyday_word = len(shared[best]) <= 1 and not any(map(is_distinctive, shared[best]))
    if scores[best] < _CLEAR_FIT or is_one_everyday_word:
        return None
    match = Match(best, files[best], index.subjects([best])[best])
    match.fitting_words = as_written(text[:_LONGEST_TEXT], shared[best])
    return match


def destination(index: Index, text: str) -> str:
    """Where to file an entry: the domain that its keywords or else its words point to, or the inbox."""
    index = Index(index.db, index.tree.for_owner())
    broken = index.problems()
    named = [m for m in find_matches(index, text) if m.keywords and m.file.kind == schema.DOMAIN]
    # What a private domain's keyword touches must not be filed where a group could load it.
    named = [match for match in named if match.file.is_private] or named
    chosen = named[0] if named else fitting_domain(index, text)
    return chosen.file.path if chosen and chosen.file.path not in broken else layout.INBOX


def _holders(index: Index, text: str) -> dict[str, list[int]]:
    """Chinese has its pairs of characters. Pairs of words give spaced scripts the same kind of evidence."""
    telling, in_order = terms(text), all_terms(text)
    pairs = [
        pair for pair in pairwise(in_order) if not any(is_unspaced(t[0]) for t in pair) and telling & set(pair)
    ]
    found = {term: index.holders("searchable", term) for term in sorted(telling.union(*pairs))}
    both = {
        f"{first} {second}": sorted(set(found[first]).intersection(found[second])) for first, second in pairs
    }
    return {term: found[term] for term in sorted(telling)} | both


def _scores(index: Index, text: str) -> tuple[dict[int, float], dict[int, set[str]]]:
    """Each term votes for the domains that use it, by their share of its uses."""
    scores: dict[int, float] = {}
    shared: dict[int, set[str]] = {}
    if not make_searchable(index, schema.DOMAIN):
        return scores, shared
    holders = _holders(index, text[:_LONGEST_TEXT])
    files = index.files({number >> schema.FILE_SHIFT for found in holders.values() for number in found})
    sizes = {
        n: file.size + 1
        for n, file in files.items()
        if file.kind == schema.DOMAIN and file.path != layout.INBOX
    }
    total = index.totals(schema.DOMAIN)[1] + 1
    voters = rarity_of_all = 0.0
    covered: dict[int, float] = {}
    for term, found in holders.items():
        found = [
            number for number in found if number >> schema.FILE_SHIFT in sizes and not number & schema.RETIRED
        ]
        weight = 0.5 if len(term) == 1 or " " in term else 1.0
        rarity = weight * math.log(1 + total / (len(found) + 0.5))
        rarity_of_all += rarity
        voters += weight if found else weight * _UNKNOWN_TERM_WEIGHT
        for number in found:
            covered[number] = covered.get(number, 0) + rarity
        uses = Counter(number >> schema.FILE_SHIFT for number in found)
        rates = {file: count / math.sqrt(sizes[file]) for file, count in uses.items()}
        all_rates = math.fsum(rates.values())
        for file, count in uses.items():
            scores[file] = scores.get(file, 0) + weight * rates[file] / all_rates * count / (count + 1)
            shared.setdefault(file, set()).update([] if " " in term else [term])
    best_entry: dict[int, float] = {}
    for number, rarity in covered.items():
        best_entry[number >> schema.FILE_SHIFT] = max(best_entry.get(number >> schema.FILE_SHIFT, 0), rarity)
    for file, votes in scores.items():
        scores[file] = votes / math.sqrt(voters) + _BEST_ENTRY_WEIGHT * best_entry[file] / rarity_of_all
    return scores, shared
