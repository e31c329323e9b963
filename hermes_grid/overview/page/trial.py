"""What a message would load, and the words of it that could become a cue."""

from __future__ import annotations

import re

from hermes_grid.documents.masking import masked_text
from hermes_grid.documents.records import Subject
from hermes_grid.index.view import View
from hermes_grid.overview.page.files import Json, title_of
from hermes_grid.recall.query import Query
from hermes_grid.recall.rank.notes import Note
from hermes_grid.recall.route import Route
from hermes_grid.recall.selection import Selection
from hermes_grid.recall.wording.context import Context
from hermes_grid.recall.wording.reasons import Naming, reasons
from hermes_grid.recall.wording.sent import Sent
from hermes_grid.text.signs.credentials import masked
from hermes_grid.text.words.chinese import tagged_words
from hermes_grid.text.words.fold import is_han
from hermes_grid.text.words.terms import is_distinctive

_RUN = re.compile(r"[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+")
_MOST_WORDS = 30


class _ByTitle(Naming):
    def __init__(self, view: View) -> None:
        self._view = view

    def domain(self, subject: Subject) -> str:
        return subject.title

    def place(self, note: Note) -> str:
        return title_of(self._view, note.path)

    def text(self, note: Note) -> str:
        return masked_text(note.entry.shown())  # once it is cut short, a key is no longer recognised


def trial(view: View, message: str) -> Json:
    context = Context(Selection(view, message, ""), Sent(""), view.tree.settings.budget)
    return {
        "reasons": [reason._asdict() for reason in reasons(context, _ByTitle(view))],
        "warnings": Route(context).warnings,
        "context": context.text,
        "words": _possible_cues(message),
    }


def _possible_cues(message: str) -> list[str]:
    """Only a telling word can bring a note."""
    runs = _RUN.findall(Query(masked(message)).gist)
    words = (word for run in runs for word in ([w for w, _ in tagged_words(run)] if is_han(run[0]) else [run]))
    telling = (word for word in dict.fromkeys(words) if _tells(word))
    return list(telling)[:_MOST_WORDS]


def _tells(word: str) -> bool:
    is_lone_noun = len(word) == 1 and [tag for _, tag in tagged_words(word)] == ["n"]
    return is_lone_noun or any(len(term) > 1 and is_distinctive(term) for term in Query(word).terms)
