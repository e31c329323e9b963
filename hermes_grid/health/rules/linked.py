"""Rules on linked folders. They are the user's own business, so only what we cannot read is named."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ADVICE, WARNING
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.index import kinds
from hermes_grid.messages import Message
from hermes_grid.store import places
from hermes_grid.store.linked import resolved

_LINKED = example.append(places.SETTINGS, "linked: [vault]\n")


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
