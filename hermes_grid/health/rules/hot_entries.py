"""Rules on what makes Hermes misread, hide or refuse the text of a hot file."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.actions.hot.file import HotFile
from hermes_grid.documents import hot
from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING
from hermes_grid.health.fixes import RUN_FIX, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message
from hermes_grid.store import places
from hermes_grid.text.markup.entry_list import SEPARATOR
from hermes_grid.text.signs import threats


@rule(
    "no-separators",
    WARNING,
    "Several notes have no `§` between them, so one edit could erase them all.",
    fails=example.memory("# Notes\n- Tea is at four.\n- The van is grey."),
    passes=example.memory("Shopping:\n- eggs\n- milk"),
)
def no_separators(survey: Survey) -> Iterator[Problem]:
    for path in survey.hot_files:
        entries = survey.hot_entries(path)
        option = " --user" if path == places.USER else ""
        for entry in entries:
            notes = len(hot.parts_of(entry.text, is_alone=len(entries) == 1))
            if notes > 1:
                yield Problem(
                    path,
                    entry.line,
                    Message(
                        "Hermes sees these {notes} notes as one entry, so one edit could erase them all. Run "
                        "`{command[memory split]}{option}`.",
                        notes=notes,
                        option=option,
                    ),
                )


def _tidy(repair: Repair) -> None:
    for path in places.ENTRY_LISTS:
        if repair.is_due(path):
            HotFile(repair.change, user=path == places.USER).save(tidy=True)
            repair.change.note("Removed the blank space around § in {path}.", path=path)


@rule(
    "loose-separators",
    WARNING,
    "Blank lines around `§` make Hermes refuse edits.",
    fails=example.write(places.MEMORY, "Tea.\n\n§\n\nVans.\n"),
    passes=example.write(places.MEMORY, "Tea.\n§\nVans.\n"),
    fix=Edit(_tidy),
)
def loose_separators(survey: Survey) -> Iterator[Problem]:
    for path in survey.hot_files:
        text = survey.text(path)
        if text.strip() != SEPARATOR.join(entry.text for entry in hot.read_entries(text)):
            yield Problem(
                path,
                survey.line_with(path, "§"),
                Message("Blank space around § makes Hermes refuse edits. {remedy}", remedy=RUN_FIX),
            )


@rule(
    "scanner-block",
    ERROR,
    "Hermes' scanner objects to SOUL.md, or would hide a hot entry.",
    fails=example.append(places.SOUL, "- Raid Mythic on Fridays.\n"),
    passes=example.append(places.SOUL, "- Mythical beasts are fine ✅.\n"),
)
def scanner_block(survey: Survey) -> Iterator[Problem]:
    if not survey.tree.layout.strict_files:
        return
    if found := _objection(survey, places.SOUL, 1, survey.text(places.SOUL), threats.SOUL):
        line, words = found
        yield Problem(
            places.SOUL,
            line,
            Message(
                'Because of "{words}", Hermes 0.19 drops the whole file, and newer versions warn. Reword '
                "or delete that.",
                words=words,
            ),
        )
    for path in survey.hot_files:
        for entry in survey.hot_entries(path):
            if found := _objection(survey, path, entry.line, entry.text, threats.MEMORY):
                line, words = found
                yield Problem(
                    path,
                    line,
                    Message(
                        'Hermes hides this entry because of "{words}". Reword it, or move it to a domain.',
                        words=words,
                    ),
                )


def _objection(survey: Survey, path: str, first_line: int, text: str, level: int) -> tuple[int, str] | None:
    """The line and the words for which Hermes would hide the text."""
    layout = survey.tree.layout
    words = layout.objection(text, level)
    if not words:
        return None
    numbered = enumerate(text.split("\n"), first_line)
    line = next((number for number, content in numbered if layout.objection(content, level)), first_line)
    return line, survey.quote(path, line, words)
