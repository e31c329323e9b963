"""Which domains and skills a message names."""

from __future__ import annotations

from hermes_grid.documents.records import Subject
from hermes_grid.index.queries import File, Index
from hermes_grid.text.fold import fold
from hermes_grid.text.phrases import Message
from hermes_grid.text.terms import cues, terms

_MOST_COMPARED = 8
_MOST_ENTRIES_READ = 300
_LONGEST_COMPARED = 500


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
    fits = _text_fits(index, matches, text[:_LONGEST_COMPARED]) if 1 < len(matches) <= _MOST_COMPARED else {}
    return sorted(
        matches,
        key=lambda m: (
            -m.subject.priority,
            -len(m.keywords),
            -fits.get(m, 0),
            -sum(map(len, m.keywords)),
            m.file.path,
        ),
    )


def _text_fits(index: Index, matches: list[Match], message: str) -> dict[Match, float]:
    """To settle a tie, each word of the message votes for the files that use it most."""
    texts = {
        match: fold("\n".join(entry.text for entry in index.entries_of(match.number, _MOST_ENTRIES_READ)))
        for match in matches
    }
    fits = dict.fromkeys(matches, 0.0)
    for cue in sorted(cues(terms(message))):
        counts = {match: text.count(cue) for match, text in texts.items()}
        for match, count in counts.items():
            fits[match] += count / (1 + sum(counts.values()))
    return fits
