"""Which domains and skills a message names."""

from __future__ import annotations

from hermes_grid.documents.records import Subject
from hermes_grid.index.queries import File, Index
from hermes_grid.text.phrases import Message


class Match:
    def __init__(self, number: int, file: File, subject: Subject) -> None:
        self.number = number
        self.file = file
        self.subject = subject
        self.keywords: list[str] = []
        self.excepted: list[str] = []  # said, but only inside a `not` phrase
        self.fitting_words: list[str] = []  # when it loads by its text, with no keyword


def find_matches(index: Index, text: str) -> list[Match]:
    """Best first. A match that has only excepted keywords is kept, to be explained."""
    message = Message(text)
    triggers = index.triggers(message.keys())
    said = {keyword for keyword in {keyword for _, keyword in triggers} if message.says(keyword, [])}
    files = index.files({file for file, keyword in triggers if keyword in said})
    matches = []
    for number, subject in index.subjects(list(files)).items():
        match = Match(number, files[number], subject)
        exceptions = subject.all("not")
        for keyword in subject.all("keywords"):
            if keyword in said:
                counts = not exceptions or message.says(keyword, exceptions)
                (match.keywords if counts else match.excepted).append(keyword)
        matches.append(match)
    return sorted(matches, key=_rank)


def _rank(match: Match) -> tuple[int, int, int, str]:
    return -match.subject.priority, -len(match.keywords), -sum(map(len, match.keywords)), match.subject.path
