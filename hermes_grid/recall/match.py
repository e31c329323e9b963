"""Which domains and skills a message names."""

from __future__ import annotations

from hermes_grid.documents.records import Subject
from hermes_grid.index.view import File, View
from hermes_grid.recall.query import Query


class Match:
    def __init__(self, file: File, subject: Subject) -> None:
        self.file = file
        self.subject = subject
        self.keywords: list[str] = []
        self.excepted: list[str] = []  # said, but only inside a `not` phrase
        self.fitting_words: list[str] = []  # when it loads by its text, with no keyword


def find_matches(view: View, query: Query) -> list[Match]:
    """In order of path. A match that has only excepted keywords is kept, to be explained."""
    triggers = view.triggers(query.said.keys())
    said = {keyword for keyword in {keyword for _, keyword in triggers} if query.said.says(keyword, [])}
    matches = []
    for file, subject in view.subjects({file for file, keyword in triggers if keyword in said}).items():
        match = Match(file, subject)
        exceptions = subject.all("not")
        for keyword in filter(said.__contains__, subject.all("keywords")):
            if not exceptions or query.said.says(keyword, exceptions):
                match.keywords.append(keyword)
            else:
                match.excepted.append(keyword)
        matches.append(match)
    return sorted(matches, key=lambda match: match.file.path)
