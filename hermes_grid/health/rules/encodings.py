"""Rules on how text is stored as bytes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING, Finding
from hermes_grid.health.fixes import RUN_FIX, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message
from hermes_grid.store import own_files, places
from hermes_grid.text.decode import Decoded

_WORD = re.compile(r"[A-Za-z0-9\x80-\uffff]+")  # a misread letter may look like any sign


def _convert(repair: Repair) -> None:
    layout, change = repair.view.tree.layout, repair.change
    for path in (places.SOUL, layout.memory_file, layout.user_file):
        if not repair.is_due(path):
            continue
        form = change.form(path)
        change.write_bytes(path, form.as_plain_utf8())
        change.note("Saved {path} as plain UTF-8.", path=path)
        if form.is_guessed:
            name = form.encoding.upper()
            change.note(
                "It was taken for {name}. Look it over, and if it is garbled run `{command[undo]}`.", name=name
            )


def _could_garble(finding: Finding) -> bool:
    return Decoded(own_files.load(*os.path.split(finding.path))).is_guessed


_CONVERT = Edit(_convert, needs_a_person=_could_garble)


@rule(
    "wrong-encoding",
    ERROR,
    "A hot file is not UTF-8, so Hermes cannot read it.",
    fails=example.write(places.MEMORY, "每天备份照片", encoding="gbk"),
    passes=example.write("knowledge/wiki/a.md", "备份照片", encoding="gbk"),
    fix=_CONVERT,
)
def wrong_encoding(survey: Survey) -> Iterator[Problem]:
    for path in (places.SOUL, *survey.hot_files):
        decoded = survey.decoded(path)
        if decoded and decoded.encoding != "utf-8":
            name = decoded.encoding.upper()
            yield Problem(
                path,
                1,
                Message(
                    "It is saved as {name}, and Hermes reads only UTF-8. {remedy}", name=name, remedy=RUN_FIX
                ),
            )


@rule(
    "byte-order-mark",
    ERROR,
    "A byte order mark hides the first entry of MEMORY.md or USER.md.",
    fails=example.write(places.MEMORY, "Tea is at four.", encoding="utf-8-sig"),
    passes=example.write(places.SOUL, "Be kind.", encoding="utf-8-sig") + example.SYNC,
    fix=_CONVERT,
)
def byte_order_mark(survey: Survey) -> Iterator[Problem]:
    for path in survey.hot_files:
        decoded = survey.decoded(path)
        if decoded and decoded.encoding == "utf-8" and decoded.mark:
            yield Problem(
                path,
                1,
                Message("A byte order mark makes Hermes hide the first entry. {remedy}", remedy=RUN_FIX),
            )


@rule(
    "guessed-encoding",
    WARNING,
    "A file is not UTF-8 and was read as CP1252, which nearly any bytes can pass for.",
    fails=example.write("knowledge/wiki/a.md", "Der Nutzer heißt Jürgen.", encoding="cp1252"),
    passes=example.write("knowledge/wiki/a.md", "Der Nutzer heißt Jürgen."),
)
def guessed_encoding(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        if path in (places.SOUL, *survey.hot_files):  # wrong-encoding reports these
            continue
        decoded = survey.decoded(path)
        if decoded and decoded.encoding == "cp1252" and (found := _first_non_ascii_word(decoded.text)):
            line, word = found
            word = survey.quote(path, line, word) or f"U+{ord(word[0]):04X}"  # a no-break space shows nothing
            yield Problem(
                path,
                line,
                Message(
                    'It is not UTF-8, so we guessed its encoding and read "{word}" here. Check the text '
                    "in an editor, and save it as UTF-8.",
                    word=word,
                ),
            )


def _first_non_ascii_word(text: str) -> tuple[int, str] | None:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isascii():
            return number, next(word for word in _WORD.findall(line) if not word.isascii())
    return None
