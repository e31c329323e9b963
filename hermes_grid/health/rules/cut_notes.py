"""Rules on notes of which only a piece is left."""

from __future__ import annotations

from collections.abc import Iterator

from hermes_grid.actions.revising.remnants import restore
from hermes_grid.health import example
from hermes_grid.health.finding import WARNING
from hermes_grid.health.fixes import RUN_FIX, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey, shared
from hermes_grid.messages import Message
from hermes_grid.recall.remnants import Remnant, find_remnants
from hermes_grid.store import places
from hermes_grid.store.notices import add_to_count
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import masked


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
