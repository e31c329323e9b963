"""A rule on names that travel badly. Other people's files are named as they please."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.messages import Message
from hermes_grid.store import own_files, places
from hermes_grid.store.slugs import is_slug, slugify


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
