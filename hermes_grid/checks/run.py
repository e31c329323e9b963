"""Run every rule, and mend what is safe to mend."""

from __future__ import annotations

import os
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from hermes_grid.checks.finding import ADVICE, ERROR, WARNING, Finding
from hermes_grid.checks.rule import ALWAYS, Apart, Edit, Fix, Rule, mend, mend_apart
from hermes_grid.checks.rules import (
    advice,
    consistency,
    damage,
    domains,
    files,
    hot,
    links,
    soul,
    upkeep,
    withheld,
)
from hermes_grid.checks.survey import Survey
from hermes_grid.edits.memory import split
from hermes_grid.edits.outside_edits import notice_edits
from hermes_grid.index.cache import despite_broken_settings, run_job
from hermes_grid.index.view import View
from hermes_grid.messages import verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.store import history
from hermes_grid.store.jobs import record_job_run
from hermes_grid.store.notices import note_findings
from hermes_grid.store.tree import Tree, require_home

_SUBJECTS = (
    # Fixes run in this order: a file is made readable, whole, tidy and short, and blocks follow from the rest.
    *(files, damage, hot, soul),
    *(withheld, domains, links, consistency, upkeep, advice),
)
RULES = {rule.name: rule for subject in _SUBJECTS for rule in vars(subject).values() if isinstance(rule, Rule)}
_ORDER = (ERROR, WARNING, ADVICE)


@dataclass(frozen=True)
class Report:
    findings: list[Finding]  # what is still wrong, the worst first
    fixed: list[str]

    @property
    def ok(self) -> bool:
        return all(finding.severity == ADVICE for finding in self.findings)


@despite_broken_settings
def check(view: View, fixable: Collection[str] = (), *, is_unattended: bool = False) -> Report:
    """`fixable` names the rules whose fixes may run."""
    if broken := list(_run(files.broken_settings, Survey(view))):  # no other rule can know the limits
        return Report(broken, [])
    # Comparing every file's bytes catches even an edit that left its stamp alone.
    view.refresh(distrust_stamps=True)
    view.refresh_pages(distrust_stamps=True)
    notice_edits(view)
    findings = _findings(view)
    fixed = mend(view, _due(findings, fixable, is_unattended), findings)
    if fixed and not view.tree.dry_run:
        findings = _findings_now(view)
        # Only the merged domains tell what has left a hot file.
        unmerged = [finding for finding in findings if finding.rule in ("merge-markers", "conflict-copy")]
        if more := mend(view, _due(unmerged, fixable, is_unattended), findings):
            fixed, findings = list(dict.fromkeys(fixed + more)), _findings_now(view)
    due = _due(findings, fixable, is_unattended)
    if any(isinstance(fix, Apart) for fix in due):
        view.close()  # erasing a note deletes the cache
        fixed += mend_apart(view.tree, due)
        findings = run_job(view.tree, _findings_now)
    return Report(findings, fixed)


def _findings_now(view: View) -> list[Finding]:
    view.refresh()
    view.refresh_pages()
    return _findings(view)


def _labels_of(report: Report, home: str) -> dict[str, str]:
    """A short name for each fault, by a key that stays the same when lines move or days pass."""
    labels, seen = {}, Counter[int]()
    for finding in report.findings:
        if finding.is_worth_telling:
            label = f"{finding.rule}: {os.path.relpath(finding.path, home)}"
            key = zlib.crc32(f"{label} {re.sub(r'[0-9]+', '', finding.message)}".encode(errors="replace"))
            seen[key] += 1
            labels[f"{key:08x}-{seen[key]}"] = label
    return labels


def _run(rule: Rule, survey: Survey) -> Iterator[Finding]:
    for problem in rule.problems(survey):
        message = survey.tree.say(problem.message)
        message = message[:1].upper() + message[1:]  # an error is worded to follow the name of its file
        source = survey.foreign_source(problem.path, problem.line) if rule.guesses else ""
        source = source or (problem.path if rule.guesses == ALWAYS else "")
        severity, path = ADVICE if source else rule.severity, survey.tree.absolute(problem.path)
        yield Finding(rule.name, severity, path, max(problem.line, 1), message, source)


def _findings(view: View) -> list[Finding]:
    survey = Survey(view)
    distinct = dict.fromkeys(finding for rule in RULES.values() for finding in _run(rule, survey))
    kept = [finding for finding in distinct if not survey.is_switched_off(finding)]
    return sorted(
        kept, key=lambda finding: (_ORDER.index(finding.severity), finding.path, finding.line, finding.rule)
    )


def _due(findings: list[Finding], fixable: Collection[str], is_unattended: bool) -> dict[Fix, list[Finding]]:
    """The fixes to run, in order, each with the findings that call for it."""
    due: dict[Fix, list[Finding]] = {}
    for rule in RULES.values():
        if rule.fix is None or rule.name not in fixable:
            continue
        own = [finding for finding in findings if finding.rule == rule.name]
        if is_unattended and isinstance(rule.fix, Edit):
            own = [finding for finding in own if not rule.fix.needs_a_person(finding)]
        if own:
            due.setdefault(rule.fix, []).extend(own)
    return due


def scheduled_check(tree: Tree, *, fix: bool) -> Report:
    """As `check`, but it records the run, and makes no fix that rests on a guess."""
    require_home(tree)
    record_job_run(tree, "check")  # first, or a job that is late would report itself
    report = run_job(tree, check, RULES if fix else (), is_unattended=True)
    record_job_run(tree, "check", sum(finding.severity != ADVICE for finding in report.findings))
    note_findings(tree, _labels_of(report, tree.home))
    return report


def fix_rule(tree: Tree, rule: str, path: str) -> Outcome:
    """Mend every finding of one rule, for a person who is looking at the one in this file."""
    if rule == "no-separators":
        return run_job(tree, split, path == tree.layout.user_file)
    before = history.record_ids(tree.home)[:1]
    fixed = run_job(tree, check, [rule]).fixed
    latest = history.record_ids(tree.home)[:1]
    return Outcome(
        list(map(verbatim, fixed)), tree.voice, [], latest[0] if latest != before else None, tree.dry_run
    )
