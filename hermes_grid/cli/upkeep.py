"""Commands that set the tree up and keep it in order."""

from __future__ import annotations

import sys
from textwrap import indent
from typing import TYPE_CHECKING

import click

from hermes_grid import checks, edits, hosts, places
from hermes_grid.checks.finding import ADVICE, ERROR, WARNING, guesses_in_brief, in_brief
from hermes_grid.cli import console
from hermes_grid.cli.common import DRY_RUN, Session, WrongUsageError, command
from hermes_grid.errors import GridError, about
from hermes_grid.messages import Message, languages
from hermes_grid.text.answers import object_in

if TYPE_CHECKING:
    from hermes_grid.checks.run import Report

_SEVERITIES = {ERROR: Message("error"), WARNING: Message("warning"), ADVICE: Message("advice")}


@command("init", "init --lang zh", writes=True)
@click.option("--lang", type=click.Choice(languages()), help="Default: that of your files, else your system's.")
@click.option("--from", "manifest", type=click.Path(), metavar="FILE", help="A YAML manifest to start from.")
def init(session: Session, lang: str | None, manifest: str | None) -> None:
    """Create what is missing from the tree. Overwrites nothing."""
    outcome = session.grid.init(lang, manifest=manifest)
    steps = [
        session.say('route --load "How does hermes-grid work?"'),
        session.say('domain add garden --keyword tomato --rule "Water at dawn."'),
    ]
    if host := session.grid.run_without_index(edits.scaffold.host_to_install):
        steps.append(f"install {host}")
    session.report(outcome, session.say("Try next:"), *(f"  hermes-grid {step}" for step in steps))


@command("status", "status")
def status(session: Session) -> int:
    """Show how full the always-sent files are, and what is running."""
    result = session.grid.status()
    session.show(result, [result.home, result.text])
    return int(session.grid.run_without_index(checks.status.has_broken_settings))


@command("demote", "demote --dry-run", writes=True)
def demote(session: Session) -> None:
    """Move older notes out of a full MEMORY.md."""
    session.report(session.grid.demote())


@command("tidy", "tidy --apply answer.json", writes=True)
@click.option("--task", is_flag=True, help="Print a prompt for any language model, about the notes that wait.")
@click.option(
    "--apply", "answer", type=click.Path(allow_dash=True), metavar="FILE", help="Check and apply its answer."
)
def tidy(session: Session, task: bool, answer: str | None) -> None:
    """Have a model give notes their subjects and cues."""
    if task == (answer is not None):
        raise WrongUsageError("Give --task to get the prompt, or --apply with the file that holds the answer.")
    if answer is not None:
        text = console.read_file_or_stdin(answer)
        with about("standard input" if answer == "-" else answer):
            plan = object_in(text, "entries", "domains")
        session.report(session.grid.tidy(plan))
        return
    found = session.grid.tidy_task()
    if not (found.entries or session.as_json):
        print(session.say("No note is waiting to be tidied."), file=sys.stderr)
    session.show(found, found.prompt.splitlines())


@command("sync", "sync", writes=True)
def sync(session: Session) -> None:
    """Regenerate the subject lists in SOUL.md and the index."""
    session.report(session.grid.sync())


@command("check", "check --fix", writes=True)
@click.option("--fix", is_flag=True, help="Mend what is safe to mend.")
@click.option("--all", "with_advice", is_flag=True, help="Show advice too, and sum nothing up.")
@click.option(
    "--scheduled",
    is_flag=True,
    help="For schedulers: record the run, convert no guessed encoding, and exit 0 even with findings.",
)
def check(session: Session, fix: bool, with_advice: bool, scheduled: bool) -> int:
    """Look for faults. Prints nothing when all is well."""
    grid = session.grid
    report = grid.run_without_index(checks.run.scheduled_check, fix=fix) if scheduled else grid.check(fix=fix)
    guesses = [] if with_advice or scheduled else guesses_in_brief(report.findings, session.voice)
    session.show(report, _report_lines(session, report, with_advice) + guesses)
    return int(not (report.ok or scheduled))


@command("watch", "watch", writes=True, reports=False)
def watch(session: Session) -> None:
    """Follow edits: sync, make room, and report new faults."""
    for number, news in enumerate(hosts.watcher.watch(session.grid)):
        if isinstance(news, GridError):
            console.refuse(session.grid, news)
        else:
            session.show(news, _report_lines(session, news, with_advice=False))
        if not number:
            print(session.say("Watching {home} (Ctrl-C stops it)", home=session.grid.home))
        sys.stdout.flush()


@command("log", "log --limit 5")
@click.option(
    "--limit", type=click.IntRange(1), default=20, show_default=True, help="The most changes to show."
)
def log(session: Session, limit: int) -> None:
    """List what changed, when and why."""
    changes, lines = session.grid.log(limit), []
    for change in changes:
        undone = session.say(" (undone)") if change.undone else ""
        files = ", ".join(places.as_shown(session.grid.home, path) for path in change.changed[:6])
        lines.append(
            f"{change.id}  {change.time[:16].replace('T', ' ')}  {change.command}{undone}  {files}".rstrip()
        )
        lines += [indent(note, "    ") for note in change.notes]
    session.show({"changes": changes}, lines or [session.say("Nothing has been changed yet.")])


@command("undo", "undo 12", writes=True)
@click.argument("id", type=int, required=False)
def undo(session: Session, id: int | None) -> None:
    """Take back the last change, or the one with this ID."""
    session.report(session.grid.undo(id))


def _report_lines(session: Session, report: Report, with_advice: bool) -> list[str]:
    lines = list(report.fixed)
    if lines and session.grid.dry_run:
        lines.insert(0, session.say(DRY_RUN))
    shown, summaries = (report.findings, []) if with_advice else in_brief(report.findings, session.voice)
    for finding in shown:
        place = f"{places.as_shown(session.grid.home, finding.path)}:{finding.line}"
        severity = session.say(_SEVERITIES[finding.severity])
        lines.append(f"{place}: {severity} [{finding.rule}] {finding.message}")
    return lines + summaries
