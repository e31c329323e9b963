"""Rules on whether a file can be read and understood, by us and by Hermes."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ERROR
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message
from hermes_grid.store import places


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
