"""Rules on what two machines leave behind when both have changed a file."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.hot.demote import demote_overflow
from hermes_grid.actions.merge import Conflict, Merger, merge_conflicts
from hermes_grid.errors import GridError
from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, WARNING
from hermes_grid.health.fixes import RUN_FIX, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared
from hermes_grid.messages import Message
from hermes_grid.store import git
from hermes_grid.store.copies import is_copy
from hermes_grid.store.files import read_text
from hermes_grid.text.markup.merge_markers import first_conflict


@shared
def _merger(survey: Survey) -> Merger:
    return Merger(survey.view, lambda path: read_text(survey.tree.home, path))


def _merge(repair: Repair) -> None:
    view, change = repair.view, repair.change
    marked = {finding.path for finding in repair.due if finding.rule == "merge-markers"}
    if merge_conflicts(
        view, change, [path for path in view.listed_paths() if view.tree.absolute(path) in marked]
    ):
        if any(path in change.edited() for path in view.tree.layout.entry_files):
            demote_overflow(view, change)
        sync_blocks(view, change, only_existing=True)


def _what_to_choose(survey: Survey, conflict: Conflict) -> Message | None:
    try:
        _merger(survey).merged(conflict)
    except GridError as error:
        return error.reason
    return None


def _conflict_in_code(survey: Survey, path: str) -> Iterator[Problem]:
    """Markers in a code block are an example, unless git says otherwise."""
    above, has_marker, _ = survey.text(path).partition("\n<<<<<<< ")
    if has_marker and git.unmerged_version(survey.tree.absolute(path), git.OURS) is not None:
        yield Problem(
            path,
            above.count("\n") + 2,
            Message(
                "A merge was left unfinished: both sides changed this code block. Keep the right lines, "
                "and delete the <<<, === and >>> lines."
            ),
        )


@rule(
    "merge-markers",
    ERROR,
    "A file holds the markers of a merge. The fix finishes it if both sides only added or retired entries.",
    fails=example.append(example.NAS, "\n<<<<<<< a\n- It is grey.\n=======\n- Tea is hot.\n>>>>>>> b\n"),
    passes=example.append(example.NAS, "```\n<<<<<<< a\n=======\n>>>>>>> b\n```\n"),
    fix=Edit(_merge),
)
def merge_markers(survey: Survey) -> Iterator[Problem]:
    for path in survey.paths:
        if not (line := first_conflict(survey.text(path))):
            yield from _conflict_in_code(survey, path)
            continue
        message = Message("A merge was left unfinished. {remedy}", remedy=RUN_FIX)
        # The doubt quotes notes.
        if survey.view.caller.is_alone and (doubt := _what_to_choose(survey, Conflict(path))):
            message = Message(
                "A merge was left unfinished: {doubt} Then delete the <<<, === and >>> lines.", doubt=doubt
            )
        yield Problem(path, line, message)


@rule(
    "conflict-copy",
    WARNING,
    "There is a second copy of a file, which never loads. One that a sync tool made is merged likewise.",
    fails=example.write("knowledge/wiki/a.md", "- Tea.\n")
    + example.write("knowledge/wiki/a.sync-conflict-1.md", "- Vans.\n"),
    passes=example.write("memories/MEMORY.md.bak.1780000000", "Tea."),
    fix=Edit(_merge),
)
def conflict_copy(survey: Survey) -> Iterator[Problem]:
    paths = dict.fromkeys(survey.view.listed_paths())
    conflicts = {conflict.copy: conflict for conflict in _merger(survey).copies}
    for path in (path for path in paths if path.endswith(".md") and is_copy(path, paths)):
        if not (conflict := conflicts.get(path)):
            message = Message(
                "This is a second copy of a file, and never loads. Take what you need from it, and delete it."
            )
        elif doubt := _what_to_choose(survey, conflict):
            message = Message(
                "This version of {path} never loads, and cannot be merged for you: {doubt} "
                "Then bring the original up to date, and delete this copy.",
                path=conflict.path,
                doubt=doubt,
            )
        else:
            message = Message(
                "This version of {path} never loads until it is merged. {remedy}",
                path=conflict.path,
                remedy=RUN_FIX,
            )
        yield Problem(path, 1, message)
