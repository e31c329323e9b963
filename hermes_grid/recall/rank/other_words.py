"""The notes that have a word of a text under another name: a translation, or a name that the notes give."""

from __future__ import annotations

from hermes_grid.index.view import Posting, View
from hermes_grid.recall.query import Query
from hermes_grid.text.words.fold import is_han
from hermes_grid.text.words.glossary import equivalents
from hermes_grid.text.words.phrases import Said
from hermes_grid.text.words.terms import all_terms

_MOST_OTHER_WORDS = 40
_MOST_HOLDERS = 100


def holders_by_other_words(view: View, query: Query) -> dict[str, dict[Posting, str]]:
    """For each word of the text that has others, the notes that hold one of them, and which."""
    stands_for = equivalents(query.runs)
    widened = Said("\n".join([query.gist, *stands_for]))
    for name, other in view.aliases(widened.keys()):
        if widened.says(name, []):
            stands_for.setdefault(other, stands_for.get(name, name))
    unsaid = [word for word in stands_for if not query.terms.issuperset(all_terms(word))]
    holders: dict[str, dict[Posting, str]] = {}
    for word in unsaid[:_MOST_OTHER_WORDS]:
        terms = [word] if is_han(word[0]) else all_terms(word)
        found = {
            posting: word for posting in view.note_postings(*terms, most=_MOST_HOLDERS) if posting.position
        }
        holders.setdefault(stands_for[word], {}).update(found)
    return holders
