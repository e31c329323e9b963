"""Translate what the page asks for into a job."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from hermes_grid import places
from hermes_grid.checks.run import fix_rule
from hermes_grid.edits import domains, note_edits, owners
from hermes_grid.edits.note_edits import ChangedError, Seen, Wanted
from hermes_grid.edits.undo import EditedSinceError
from hermes_grid.errors import GridError
from hermes_grid.formats.marks import clean_cues
from hermes_grid.formats.masking import masked_text
from hermes_grid.grid import Grid
from hermes_grid.hosts import approval
from hermes_grid.messages import verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.recall import questions
from hermes_grid.text.vocabulary import is_everyday_keyword
from hermes_grid.web.graph import Json
from hermes_grid.web.parts import path_on_page, without_commands

_Value = TypeVar("_Value", str, int, bool)


def apply_edit(grid: Grid, asked: dict[str, Any]) -> Json:
    try:
        outcome = _Request(grid, asked).run()
    except ChangedError as error:
        now = {"id": note_edits.exact_id(error.now), "text": masked_text(error.now), "line": error.now.line}
        return {"refusal": grid.voice.say(error.reason), "now": now}
    except EditedSinceError:
        raise GridError(
            "Later changes build on this one. Undo those first, or edit the note instead."
        ) from None
    notes = list(filter(None, map(without_commands, outcome.notes)))
    made = _new_subject(grid.home, outcome) if asked.get("action") == "add-subject" else ""
    return {"notes": notes, "change": outcome.id, "path": made}


def _new_subject(home: str, outcome: Outcome) -> str:
    paths = (path_on_page(home, path) for path in outcome.changed)
    return next((path for path in paths if path.startswith(places.DOMAINS) and path != places.INBOX), "")


class _Request:
    def __init__(self, grid: Grid, asked: dict[str, Any]) -> None:
        self._grid, self._asked = grid, asked

    def run(self) -> Outcome:
        grid, field = self._grid, self._field
        seen = Seen(field("path", ""), field("id", ""), field("seen", ""), field("line", 0))
        text, domain = field("text", ""), places.slug_of(field("domain", ""))
        edits: dict[str, Callable[[], Outcome]] = {
            "save": lambda: grid.run(note_edits.save, seen, self._wanted()),
            "forget": lambda: grid.run(note_edits.forget, seen),
            "bring-back": lambda: grid.run(note_edits.bring_back, seen),
            "ask-to-erase": lambda: self._saying(grid.run(note_edits.to_be_erased, seen)),
            "erase": lambda: grid.run(note_edits.erase, seen),
            "teach": lambda: grid.run(note_edits.add_cue, seen, text),
            "add": lambda: grid.remember(
                text, domain=domain, section=field("topic", ""), private=field("private", False)
            ),
            "add-hot": lambda: self._add_hot(seen.path, text),
            "add-subject": lambda: grid.run(domains.add_titled, text, self._keywords(), *self._readers()),
            "set-subject": lambda: self._set_subject(domain, text),
            "close": lambda: grid.close_checkpoint(text),
            "answer": lambda: self._answer(text, field("answer", -1)),
            "fix": lambda: grid.run_without_index(fix_rule, text, seen.path),
            "undo": lambda: grid.undo(field("change", 0)),
        }
        if (edit := edits.get(field("action", ""))) is None:
            raise _malformed()
        return edit()

    def _field(self, name: str, default: _Value) -> _Value:
        value = self._asked.get(name, default)
        if not isinstance(value, type(default)):
            raise _malformed()
        return value

    def _wanted(self) -> Wanted:
        text, cues, until, kind, path, topic = (
            self._field(name, "") for name in ("text", "cues", "until", "kind", "domain", "topic")
        )
        if kind not in ("", "rule", "safety"):
            raise _malformed()
        return Wanted(
            text, cues, until, kind, self._field("private", False), self._field("pinned", False), path, topic
        )

    def _readers(self) -> tuple[bool, bool]:
        """Whether it is private, and whether it is shared."""
        readers = self._field("readers", "")
        return readers == "private", readers == "shared"

    def _keywords(self, present: tuple[str, ...] = ()) -> list[str]:
        """One that holds a comma can only have been written by hand, and stays whole."""
        typed, whole = self._field("keywords", ""), []
        for word in (word for word in present if clean_cues([word]) != (word,) and word in typed):
            typed = typed.replace(word, ",")
            whole.append(word)
        words = clean_cues([typed])
        if common := [word for word in words if word not in present and is_everyday_keyword(word)]:
            raise GridError('"{word}" is in too many messages to be a keyword. Choose another.', word=common[0])
        return [*whole, *words]

    def _set_subject(self, name: str, title: str) -> Outcome:
        domain = self._grid.domain(name)
        wanted, (is_private, is_shared) = self._keywords(tuple(domain.keywords)), self._readers()
        return self._grid.set_domain(
            name,
            title=title if title != domain.title else None,
            keywords=[word for word in wanted if word not in domain.keywords],
            remove_keywords=[word for word in domain.keywords if word not in wanted],
            private=is_private if is_private != domain.private else None,
            shared=is_shared if is_shared != domain.shared else None,
        )

    def _add_hot(self, path: str, text: str) -> Outcome:
        self._grid.run_without_index(note_edits.always_sendable, text)
        return self._grid.memory_add(text, user=path == places.USER)

    def _answer(self, key: str, number: int) -> Outcome:
        grid = self._grid
        question = next((each for each in grid.run(questions.open_questions) if each.key == key), None)
        if question is None:
            raise GridError("That has been settled meanwhile.")
        if number not in range(len(question.answers)):
            grid.run_without_index(questions.dismiss, key)
            return self._saying([grid.voice.say("It stays as it is.")])
        _, command, words = question.answers[number]
        first, _, rest = words.partition(" ")
        answers: dict[str, Callable[[], Outcome]] = {
            "forget": lambda: grid.forget(words),
            "mark": lambda: grid.mark(rest, first),
            "approve": lambda: grid.run_without_index(approval.approve, words),
            "reject": lambda: grid.run_without_index(approval.reject, words),
            "owner": lambda: grid.run(owners.add_owner, rest),
        }
        return answers[command]()

    def _saying(self, lines: list[str]) -> Outcome:
        return Outcome(list(map(verbatim, lines)), self._grid.voice)


def _malformed() -> GridError:
    return GridError("The page asked for something unknown. Reload it.")
