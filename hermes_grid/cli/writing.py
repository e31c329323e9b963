"""Commands that write notes."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Unpack

import click

from hermes_grid import edits, hosts
from hermes_grid.cli import console
from hermes_grid.cli.common import Session, WrongUsageError, command, complete_domain, stating
from hermes_grid.store.jobs import record_job_run

if TYPE_CHECKING:
    from hermes_grid.formats.marks import Stated


@command("remember", 'remember "The NAS runs its backup at 02:00."', writes=True)
@click.argument("text")
@click.option(
    "--replaces", metavar="TEXT|ID", help="The outdated words of a note, or its id to replace all of it."
)
@stating
def remember(session: Session, text: str, replaces: str | None, **stated: Unpack[Stated]) -> None:
    """Save a note in a subject. A rule with --domain holds only in that subject."""
    session.report(session.grid.remember(text, replaces=replaces, **stated))


@command("mark", 'mark fact "never been to Paris"', writes=True)
@click.argument("kind", type=click.Choice(["fact", "rule", "safety"]))
@click.argument("text")
def mark(session: Session, kind: str, text: str) -> None:
    """Say what a saved note is. TEXT is its words or its id."""
    session.report(session.grid.mark(text, kind))


@command("move", 'move "use pnpm" --repository ~/code/shop', writes=True)
@click.argument("text")
@click.option(
    "--domain", shell_complete=complete_domain, help="To this subject. In `inbox` it holds everywhere."
)
@click.option("--repository", metavar="FOLDER", help="To this repository, so that it holds only there.")
def move(session: Session, text: str, domain: str | None, repository: str | None) -> None:
    """Move a note. TEXT is its words or its id."""
    if bool(domain) == bool(repository):
        raise WrongUsageError("Give either --domain or --repository.")
    session.report(session.grid.run(edits.moving.move, text, domain or "", repository or ""))


@command("release", "release", writes=True)
@click.argument("text", required=False)
def release(session: Session, text: str | None) -> None:
    """List the notes that are held back as attacks, or let one load. TEXT is its words or its id."""
    session.report(session.grid.release(text))


@command("import", "import memories.txt --dry-run", writes=True)
@click.argument("path", type=click.Path(allow_dash=True, readable=False))
@click.option(
    "--domain", shell_complete=complete_domain, help="Where to file them. Default: where each fits best."
)
@click.option("--link", is_flag=True, help="Copy nothing: read this folder, such as a vault, where it lies.")
@click.option("--unlink", is_flag=True, help="Stop reading a linked folder.")
@click.option("--undo", is_flag=True, help="Take back the earlier import of this name.")
def import_notes(session: Session, path: str, domain: str | None, link: bool, unlink: bool, undo: bool) -> None:
    """Bring in a list, an export or a folder of notes. With - as PATH, paste the list."""
    if sum([link, unlink, undo, domain is not None]) > 1:
        raise WrongUsageError("Give only one of --domain, --link, --unlink and --undo.")
    if undo:
        session.report(session.grid.run(edits.taking_back.take_back, path))
    elif link or unlink:
        session.report(session.grid.link(path) if link else session.grid.unlink(path))
    elif path == "-":
        session.report(session.grid.run(edits.importing.import_text, console.text_or_stdin(path), domain))
    else:
        session.report(session.grid.import_notes(path, domain=domain))


@command("export", "export my-notes.md")
@click.argument("path", type=click.Path(allow_dash=True, readable=False), default="-")
@click.option("--private", is_flag=True, help="Include private notes.")
def export(session: Session, path: str, private: bool) -> None:
    """Write your current notes to one file, which `import` can read. With no PATH, print them."""
    target = "" if path == "-" else path
    text, outcome = session.grid.run(edits.exporting.export, target, is_json=session.as_json, private=private)
    if not target:
        print(text, end="")
    print(*outcome.notes, sep="\n", file=sys.stdout if target and not session.as_json else sys.stderr)


@command("forget", 'forget "backup at 02:00"', writes=True)
@click.argument("text")
@click.option("--purge", is_flag=True, help="Erase the whole note for good, from the undo history too.")
@click.option("--yes", is_flag=True, help="With --purge: do not ask first. Only a terminal is asked.")
def forget(session: Session, text: str, purge: bool, yes: bool) -> int:
    """Stop a whole note from loading. TEXT is its words or its id."""
    is_asked = (
        sys.stdin.isatty() and sys.stdout.isatty() and not (yes or session.as_json or session.grid.dry_run)
    )
    if purge and is_asked and not _agrees_to_purge(session, text):
        print(session.say("Nothing was erased."))
        return 1
    session.report(session.grid.forget(text, purge=purge))
    return 0


def _agrees_to_purge(session: Session, text: str) -> bool:
    print(*session.grid.run(edits.purge.to_be_purged, text), sep="\n")
    return click.confirm(session.say("Erase this for good?"))


@command("checkpoint", 'checkpoint --domain nas --done "Fixed the share" --next "Test a restore"', writes=True)
@click.option("--domain", shell_complete=complete_domain, help="A subject, or any label for the work.")
@click.option("--done", help="What has been done.")
@click.option("--next", "next_step", default="", help="What comes next. Without it, nothing stays open.")
@click.option("--path", "paths", multiple=True, help="A file to pick up from. Repeatable.")
@click.option("--line", is_flag=True, help="Use the one-line form, of which there is only ever one.")
@click.option("--close", is_flag=True, help="Close the subject's open bookmark.")
def checkpoint(
    session: Session,
    domain: str | None,
    done: str | None,
    next_step: str,
    paths: tuple[str, ...],
    line: bool,
    close: bool,
) -> None:
    """Leave a bookmark to resume from, or close one."""
    if domain is None and (close or not line):
        raise WrongUsageError("Give --domain, to say what the work is about.")
    if close == (done is not None) or (close and next_step):
        raise WrongUsageError("Give --done to leave a bookmark, or --close alone to close one.")
    if done is None:
        session.report(session.grid.close_checkpoint(domain or ""))
    else:
        session.report(session.grid.checkpoint(domain or "", done, next_step, paths=paths, line=line))


@command("progress", 'progress home-lab "Moved the photos to the new disk"', writes=True)
@click.argument("project")
@click.argument("text")
def progress(session: Session, project: str, text: str) -> None:
    """Add a dated line to a project's timeline."""
    session.report(session.grid.progress(project, text))


@command("distill", "distill --dry-run", writes=True)
@click.option("--prompt", is_flag=True, help="Save nothing; print the new text as a task for Hermes' model.")
@click.option("--brief", is_flag=True, help="Print one line, and only if something was kept.")
@click.option(
    "--scheduled", is_flag=True, help="For schedulers: record the run, and print nothing but --brief."
)
def distill(session: Session, prompt: bool, brief: bool, scheduled: bool) -> None:
    """Keep what you asked Hermes to remember in new conversations."""
    if prompt:
        text = session.grid.run(hosts.hermes.distill.distill_prompt, is_scheduled=scheduled)
        session.show({"prompt": text}, text.splitlines())
    elif brief or scheduled:
        outcome = session.grid.distill()
        session.show(outcome, outcome.notes[-1:] if brief and outcome.changed else [])
    else:
        session.report(session.grid.distill())
    if scheduled:
        session.grid.run_without_index(record_job_run, "distill")
