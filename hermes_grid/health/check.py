"""Run every check, and mend what is safe to mend."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from hermes_grid.health import advice, consistency, files, hot_files, links, routes, upkeep
from hermes_grid.health.finding import ADVICE, ERROR, WARNING, Finding
from hermes_grid.health.fixes import is_guessed, mend
from hermes_grid.health.survey import Check, Survey
from hermes_grid.index.view import View

_CHECKS: list[Check] = [
    check
    for subject in (hot_files, files, routes, links, consistency, upkeep, advice)
    for check in subject.CHECKS
]
_ORDER = (ERROR, WARNING, ADVICE)


@dataclass(frozen=True)
class Report:
    findings: list[Finding]  # what is still wrong, the worst first
    fixed: list[str]

    @property
    def ok(self) -> bool:
        return all(finding.severity == ADVICE for finding in self.findings)


def check(view: View, fixable: Collection[str] = (), *, is_unattended: bool = False) -> Report:
    tree = view.tree
    if problem := tree.settings.problem:  # no other check can know the limits
        path, message = tree.absolute(tree.settings.broken_file), problem.message(tree.settings.language)
        return Report([Finding("broken-settings", ERROR, path, max(problem.line, 1), message)], [])
    # Comparing every file's bytes catches even an edit that left its stamp alone.
    view.refresh(distrust_stamps=True)
    view.refresh_pages(distrust_stamps=True)
    findings = _findings(view)
    due = [f for f in findings if f.rule in fixable or f.rule == "soul-reset"]
    if is_unattended:
        due = [f for f in due if not (f.rule == "wrong-encoding" and is_guessed(f.path))]
    fixed = mend(view, due) if fixable else []
    if fixed and not view.tree.dry_run:
        view.refresh()
        findings = _findings(view)
    return Report(findings, fixed)


def _findings(view: View) -> list[Finding]:
    survey = Survey(view)
    found: dict[object, Finding] = {}
    for finding in (finding for check in _CHECKS for finding in check(survey)):
        # A bad row in SOUL.md is seen both as a route and as a path.
        found.setdefault((finding.path, finding.line) if finding.rule == "dangling-path" else finding, finding)
    kept = [finding for finding in found.values() if not survey.is_switched_off(finding)]
    return sorted(
        kept, key=lambda finding: (_ORDER.index(finding.severity), finding.path, finding.line, finding.rule)
    )
