"""Run every check, and mend what is safe to mend."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from hermes_grid.health import advice, consistency, files, hot_files, links, routes, upkeep
from hermes_grid.health.finding import ADVICE, ERROR, WARNING, Finding
from hermes_grid.health.fixes import mend
from hermes_grid.health.survey import Check, Survey
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.store import layout
from hermes_grid.store.tree import Tree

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


def check(index: Index, fixable: Collection[str] = ()) -> Report:
    if index.tree.settings.problem:
        return _settings_report(index.tree)
    # Comparing every file's bytes catches even an edit that left its stamp alone.
    for scope in (schema.CORE, schema.PAGES):
        index.refresh(scope, distrust_stamps=True)
    findings = _findings(index)
    fixed = mend(index, [f for f in findings if f.rule in fixable or f.rule == "soul-reset"]) if fixable else []
    if fixed and not index.tree.dry_run:
        index.refresh()
        findings = _findings(index)
    return Report(findings, fixed)


def _settings_report(tree: Tree) -> Report:
    """With broken settings, no other check can know the limits."""
    message = tree.say(*tree.settings.problem)
    name = layout.HERMES_CONFIG if message.startswith(tree.absolute(layout.HERMES_CONFIG)) else layout.SETTINGS
    place, _, cause = message.removeprefix(tree.absolute(name)).partition(tree.say(": ", "："))
    return Report([Finding("broken-settings", ERROR, tree.absolute(name), int(place[1:] or 1), cause)], [])


def _findings(index: Index) -> list[Finding]:
    survey = Survey(index)
    found: dict[object, Finding] = {}
    for finding in (finding for check in _CHECKS for finding in check(survey)):
        # A bad row in SOUL.md is seen both as a route and as a path.
        found.setdefault((finding.path, finding.line) if finding.rule == "dangling-path" else finding, finding)
    kept = [finding for finding in found.values() if not survey.is_switched_off(finding)]
    return sorted(
        kept, key=lambda finding: (_ORDER.index(finding.severity), finding.path, finding.line, finding.rule)
    )
