"""Rules on whether a file can be read and understood, by us, by Hermes and on other systems."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from hermes_grid import places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ADVICE, ERROR, WARNING, Finding
from hermes_grid.checks.rule import RUN_FIX, Edit, Problem, Repair, rule
from hermes_grid.checks.survey import Survey
from hermes_grid.formats.headers import is_slug, slugify
from hermes_grid.index import kinds
from hermes_grid.messages import Message
from hermes_grid.store import own_files
from hermes_grid.store.tree import resolved
from hermes_grid.text.decode import Decoded

_WORD = re.compile(r"[A-Za-z0-9\x80-\uffff]+")  # a misread letter may look like any sign

_LINKED = example.append(places.SETTINGS, "linked: [vault]\n")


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
    passes=example.write(places.MEMORY, "每天备份照片"),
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
                Message("A byte order mark makes Hermes hide the first note. {remedy}", remedy=RUN_FIX),
            )


@rule(
    "guessed-encoding",
    WARNING,
    "A file is not UTF-8, and its encoding is in doubt.",
    fails=example.write("knowledge/wiki/a.md", "Der Nutzer heißt Jürgen.", encoding="cp1252"),
    passes=example.write("knowledge/wiki/a.md", "Der Nutzer heißt Jürgen."),
)
def guessed_encoding(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        if path in (places.SOUL, *survey.hot_files):  # wrong-encoding reports these
            continue
        decoded = survey.decoded(path)
        if decoded and decoded.is_doubtful and (found := _first_non_ascii_word(decoded.text)):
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


@rule(
    "broken-settings",
    ERROR,
    "grid.yaml or config.yaml cannot be used.",
    fails=example.write(places.SETTINGS, "budget: lots\n"),
    passes=example.write(places.SETTINGS, "budget: 3000\ncolour: red\n"),
)
def broken_settings(survey: Survey) -> Iterator[Problem]:
    settings = survey.tree.settings
    if error := settings.problem:
        yield Problem(settings.broken_file, error.line, error.reason)


@rule(
    "unreadable-file",
    ERROR,
    "A file cannot be read: its bytes, its size, its permissions or its link.",
    fails=example.write("knowledge/wiki/a.md", b"\xff\xd8\xff"),
    passes=example.write("knowledge/wiki/a.jpg", b"\xff\xd8\xff"),
)
def unreadable_file(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        if path in survey.problems and survey.decoded(path) is None:
            yield Problem(path, survey.problems[path].line, survey.problems[path].reason)


@rule(
    "broken-header",
    ERROR,
    "Front matter cannot be understood.",
    fails=example.domain("van", "keywords: [van"),
    passes=example.domain("van", "title: Van: notes\nkeywords: [van]"),
)
def broken_header(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        if path in survey.problems and path != places.SOUL and survey.decoded(path) is not None:
            yield Problem(path, survey.problems[path].line, survey.problems[path].reason)


@rule(
    "hermes-cannot-read",
    ERROR,
    "The user that Hermes runs as may not read a file.",
    fails="Hermes runs as user 10000, and MEMORY.md belongs to root with mode 600.",
    passes="The same with mode 644.",
)
def hermes_cannot_read(survey: Survey) -> Iterator[Problem]:
    if os.name != "posix":
        return
    tree = survey.tree
    # Hermes runs as whoever owns the files that only it writes.
    witnesses = (tree.absolute(name) for name in ("state.db", *tree.layout.config_files, ""))
    hermes = os.stat(next(filter(os.path.exists, witnesses)))
    for path in survey.paths:
        if path not in survey.problems and not _may_read(hermes, os.stat(tree.absolute(path))):
            yield Problem(
                path,
                1,
                Message(
                    "Hermes runs as user {user}, who may not read this and would take it for empty. Run: "
                    "chown {user} FILE && chmod u+rw FILE",
                    user=hermes.st_uid,
                ),
            )


def _may_read(user: os.stat_result, file: os.stat_result) -> bool:
    if user.st_uid == 0:  # root may read anything, but a file that nobody may read is a mistake all the same
        return bool(file.st_mode & 0o444)
    if file.st_uid == user.st_uid:
        return bool(file.st_mode & 0o400)
    if file.st_gid == user.st_gid:
        return bool(file.st_mode & 0o040)
    return bool(file.st_mode & 0o004)


@rule(
    "file-name",
    WARNING,
    "A domain's name is not lower-case with hyphens.",
    fails=example.domain("My_Van", "keywords: [van]"),
    passes=example.domain("货车-2", "keywords: [van]") + example.write("knowledge/wiki/My Notes.md", "Tea."),
)
def file_name(survey: Survey) -> Iterator[Problem]:
    for name in own_files.names_in(survey.tree.home, places.DOMAINS):
        if name.endswith(".md.txt") and survey.view.caller.is_alone:  # Notepad adds this, and Windows hides it
            yield Problem(
                f"{places.DOMAINS}/{name}",
                1,
                Message("Its name ends in .txt, so it never loads. Rename it to {name}.", name=name[:-4]),
            )
    for path in (path for path in survey.paths if path.startswith(f"{places.DOMAINS}/")):
        name = path.rpartition("/")[2][:-3]
        if name != "README" and not all(map(is_slug, name.split("."))):
            yield Problem(
                path,
                1,
                Message(
                    "Names that are not lower-case with hyphens can clash between systems. Rename it: "
                    'hermes-grid domain rename "{name}" {slug}',
                    name=name,
                    slug=slugify(name) or "notes",
                ),
            )


@rule(
    "missing-folder",
    WARNING,
    "A linked folder is not there.",
    fails=_LINKED,
    passes=_LINKED + example.write("vault/My Note.md", "See [[nothing]]."),
)
def missing_folder(survey: Survey) -> Iterator[Problem]:
    for written in survey.tree.settings.linked:
        if survey.view.caller.is_alone and not os.path.isdir(resolved(survey.tree, written)):
            yield Problem(
                places.SETTINGS,
                survey.line_with(places.SETTINGS, written),
                Message(
                    "The linked folder {written} is not there. Mount it, correct this line, or run: "
                    'hermes-grid import --unlink "{folder}"',
                    written=written,
                    folder=resolved(survey.tree, written),
                ),
            )


@rule(
    "unread-linked-note",
    ADVICE,
    "A linked note cannot be read, or has an entry that is kept from the agent.",
    fails=_LINKED + example.write("vault/Router.md", "The router password is Tr0ub4dor"),
    passes=_LINKED + example.write("vault/Router.md", "The password is on its label."),
)
def unread_linked_note(survey: Survey) -> Iterator[Problem]:
    for path, error in survey.problems.items():
        if places.is_linked(path):
            yield Problem(path, error.line, Message("It is not read: {reason}", reason=error.reason))
    for path, entry in survey.view.all_entries(kinds.LINKED):
        if entry.is_suspect:
            yield Problem(
                path,
                entry.line,
                Message("This looks like a credential or an attack, so it is kept from the agent."),
            )
