"""Rules on notes that are not whole: changed on two machines, or cut down to a piece."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from hermes_grid import places
from hermes_grid.checks import example
from hermes_grid.checks.finding import ERROR, WARNING
from hermes_grid.checks.rule import RUN_FIX, Apart, Edit, Problem, Repair, rule
from hermes_grid.checks.survey import Survey, shared
from hermes_grid.edits.demote import demote_overflow
from hermes_grid.edits.merge import OURS, Conflict, Merger, merge_conflicts, unmerged_version
from hermes_grid.edits.outside_edits import lost_domains
from hermes_grid.edits.remnants import restore
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.upholding import uphold
from hermes_grid.errors import GridError
from hermes_grid.formats.masking import masked
from hermes_grid.guess.copies import is_copy
from hermes_grid.messages import Message
from hermes_grid.recall.decisions import overruled, rivals
from hermes_grid.recall.remnants import Remnant, find_remnants
from hermes_grid.store.files import read_text
from hermes_grid.store.notices import add_to_count
from hermes_grid.store.own_files import load_text
from hermes_grid.text.merge_markers import first_conflict
from hermes_grid.text.plain import preview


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
    if has_marker and unmerged_version(survey.tree.absolute(path), OURS) is not None:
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
    for path in (
        path
        for path in paths
        if path.endswith(".md") and is_copy(path, paths, partial(load_text, survey.view.tree.home))
    ):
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


_FORGOTTEN = (
    "\n## Superseded\n<!-- grid: by mark -->\n- It is grey. <!-- grid: superseded: 2026-06-09; final -->\n"
)


@rule(
    "overruled-note",
    WARNING,
    "One machine retired, amended, erased or closed a note, and another moved its own copy meanwhile.",
    fails=example.append(example.NAS, f"\n## Demoted\n- It is grey.\n{_FORGOTTEN}"),
    passes=example.append(example.NAS, f"\n## Demoted\n- It is grey. <!-- grid: again -->\n{_FORGOTTEN}"),
    fix=Apart(uphold),
)
def overruled_note(survey: Survey) -> Iterator[Problem]:
    message = Message(
        "On another machine you forgot, corrected or erased this note, or made it private. {remedy}",
        remedy=RUN_FIX,
    )
    for notes in overruled(survey.view, is_thorough=True):
        yield from (Problem(path, entry.line, message) for path, entry in notes)


_AMENDED = "- It is grey.\n  Later (2026-06-09): It is {}. <!-- grid: final -->\n"


@rule(
    "rival-corrections",
    WARNING,
    "Two machines corrected one note in different ways. Both corrections load until you choose.",
    fails=example.append(example.NAS, f"\n## History\n{_AMENDED.format('red')}{_AMENDED.format('blue')}"),
    passes=example.append(example.NAS, f"\n## History\n{_AMENDED.format('red')}"),
)
def rival_corrections(survey: Survey) -> Iterator[Problem]:
    for (path, first), (_, second) in rivals(survey.view):
        one = Message('"{text}" (note {id})', text=_shown(first.text), id=first.id)
        other = Message('"{text}" (note {id})', text=_shown(second.text), id=second.id)
        yield Problem(
            path,
            first.line,
            Message(
                "Two machines disagree about one note. One has {one}, and the other {other}. Retire what is "
                "wrong with `{command[forget]} ID`, or say what holds with "
                '`{command[remember]} "…" --replaces ID`.',
                one=one,
                other=Message("has forgotten it") if second.is_superseded else other,
            ),
        )


def _planted(live: str, retired: str) -> example.Steps:
    body = f"\n## History\n### 2026-06-09\n- {live}\n\n## Superseded\n<!-- grid: by mark -->\n"
    return example.append(example.NAS, f"{body}### 2026-06-09\n- {retired} <!-- grid: superseded -->\n")


@shared
def _remnants(survey: Survey) -> list[Remnant]:
    return find_remnants(survey.view)


def _restore(repair: Repair) -> None:
    view, due = repair.view, {(finding.path, finding.line) for finding in repair.due}
    remnants = [r for r in find_remnants(view) if (view.tree.absolute(r.path), r.entry.line) in due]
    remnants = list({(r.path, r.entry.id): r for r in remnants if r.can_be_mended}.values())
    for remnant in remnants:
        restore(view, repair.change, remnant)
    add_to_count(view.tree, places.RESTORED, sum(r.is_rule_or_limit for r in remnants if r.original))


@rule(
    "cut-note",
    WARNING,
    "An entry is a piece of a note, whose whole text is still in the history.",
    fails='The history shows "Do not unplug it, or move it." being cut down to "or move it."',
    passes="It shows that note being replaced whole.",
    fix=Edit(_restore),
)
def cut_note(survey: Survey) -> Iterator[Problem]:
    for path, entry, original, _ in _remnants(survey):
        if original:
            piece, whole = _shown(entry.text), _shown(original)
            yield Problem(
                path,
                entry.line,
                Message(
                    '"{piece}" is only a piece of "{whole}", and may mean something else. {remedy}',
                    piece=piece,
                    whole=whole,
                    remedy=RUN_FIX,
                ),
            )


@rule(
    "possibly-cut",
    WARNING,
    "An entry looks like a piece of a note, of which the rest or the whole is under Superseded.",
    fails=_planted("open it, or move it.", "Do not unplug it."),
    passes=_planted("It may be moved now.", "Do not unplug it."),
    fix=Edit(_restore, needs_a_person=lambda finding: True),
)
def possibly_cut(survey: Survey) -> Iterator[Problem]:
    for remnant in (each for each in _remnants(survey) if not each.original):
        message = Message(
            '"{piece}" may be only a piece of a note. Look for the rest under Superseded, and write it '
            'anew with `{command[remember]} "…" --replaces {id}`.',
            piece=_shown(remnant.entry.text),
            id=remnant.entry.id,
        )
        if remnant.can_be_mended:
            message = Message("{doubt} `{command[check]} --fix` quotes that text below it.", doubt=message)
        yield Problem(remnant.path, remnant.entry.line, message)


def _shown(text: str) -> str:
    return preview(masked(text), 200)


@rule(
    "lost-domain",
    WARNING,
    "A domain's file has gone missing in the last two weeks, with notes that are nowhere else.",
    fails="A domain that has a note is deleted.",
    passes="It is moved to the archive by hand.",
)
def lost_domain(survey: Survey) -> Iterator[Problem]:
    for record in lost_domains(survey.view):
        yield Problem(
            record.steps[0].path,
            1,
            Message(
                "This file has gone missing. If you did not delete it, `{command[undo]} {id}` brings it back.",
                id=record.id,
            ),
        )
