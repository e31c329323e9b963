"""`domain`: add, change and look at domains."""

from __future__ import annotations

import shlex
from typing import Any

import click

from hermes_grid.cli.common import Function, Session, WrongUsageError, command, complete_domain, group
from hermes_grid.formats.headers import slugify
from hermes_grid.messages import Count
from hermes_grid.recall.domain_info import domain_text
from hermes_grid.text.plain import preview

_existing = click.argument("slug", shell_complete=complete_domain)


def _fields(function: Function) -> Function:
    options = [
        click.option(
            "--keyword", "-k", "keywords", multiple=True, help="A word that loads it, or `a + b`. Repeatable."
        ),
        click.option("--title", help="Its name for people."),
        click.option("--rule", "rules", multiple=True, help="A core rule. Repeatable."),
        click.option("--skill", "skills", multiple=True, help="A skill to name when it loads. Repeatable."),
        click.option(
            "--project", "projects", multiple=True, help="A project, created if it is new. Repeatable."
        ),
        click.option(
            "--not", "exceptions", multiple=True, help="A phrase inside which a keyword does not count."
        ),
        click.option("--priority", type=click.IntRange(-9999, 9999), help="Higher ones get the budget first."),
        click.option("--private/--public", default=None, help="Whether to keep it from group chats."),
        click.option("--shared/--unshared", default=None, help="Whether guests may read it."),
        click.option(
            "--repository",
            "repositories",
            metavar="FOLDER",
            multiple=True,
            help="A repository to which it belongs. Repeatable.",
        ),
        click.option("--from-inbox", is_flag=True, help="Move in the inbox notes that have its keywords."),
    ]
    for option in reversed(options):
        function = option(function)
    return function


@command(
    "add", 'domain add nas --keyword NAS --keyword Synology --rule "Snapshot before changes."', writes=True
)
@click.argument("slug")
@_fields
def add(session: Session, slug: str, **fields: Any) -> None:
    """Create a subject."""
    if not fields["keywords"]:
        raise WrongUsageError("Give at least one --keyword, or nothing could load the subject.")
    session.report(session.grid.add_domain(slug, **fields))


@command("set", "domain set nas --keyword RAID --remove-keyword Synology", writes=True)
@_existing
@_fields
@click.option("--remove-keyword", "remove_keywords", multiple=True, help="Take out a keyword.")
@click.option("--remove-not", "remove_exceptions", multiple=True, help="Take out a `not` phrase.")
@click.option("--remove-skill", "remove_skills", multiple=True, help="Take out a skill.")
@click.option("--remove-project", "remove_projects", multiple=True, help="Take out a project.")
@click.option(
    "--remove-repository", "remove_repositories", metavar="FOLDER", multiple=True, help="Take out a repository."
)
def set_fields(session: Session, slug: str, **fields: Any) -> None:
    """Change a subject. Its lists are added to."""
    session.report(session.grid.set_domain(slug, **fields))


@command("list", "domain list")
def list_domains(session: Session) -> None:
    """List the subjects."""
    domains, lines = session.grid.domains(), []
    for each in domains:
        size = session.say("{entries}", entries=Count(each.entries, "note", "notes"))
        marks = [size] if each.title == each.slug else [each.title, size]
        if each.private:
            marks.append(session.say("private"))
        elif each.shared:
            marks.append(session.say("shared"))
        lines.append(f"{each.slug} ({', '.join(marks)}): {preview(', '.join(each.keywords), 90)}".rstrip(": "))
    nothing = session.say("There are no subjects yet. See `hermes-grid domain add --help`.")
    session.show({"domains": domains}, lines or [nothing])


@command("show", "domain show nas")
@_existing
def show(session: Session, slug: str) -> None:
    """Print a subject's path, keywords and text."""
    info = session.grid.domain(slug)
    text = session.grid.run(domain_text, slug)
    keywords = session.say("Loads on: ") + (", ".join(info.keywords) or "—")
    session.show(vars(info) | {"text": text}, [info.path, keywords, "", text.rstrip()])


@command("rename", "domain rename nas home-server", writes=True)
@_existing
@click.argument("new_slug")
def rename(session: Session, slug: str, new_slug: str) -> None:
    """Rename a subject, and update what points to it."""
    session.report(session.grid.rename_domain(slug, new_slug))


@command("split", "domain split house garden --section Garden --keyword hedge", writes=True)
@_existing
@click.argument("new_slug")
@click.option("--section", "sections", multiple=True, required=True, help="A topic to move. Repeatable.")
@click.option(
    "--keyword", "-k", "keywords", multiple=True, help="A word that loads it, or `a + b`. Repeatable."
)
@click.option("--title", default="", help="Its name for people.")
def split(session: Session, slug: str, new_slug: str, **fields: Any) -> None:
    """Move some topics of a long subject to a new one."""
    session.report(session.grid.split_domain(slug, new_slug, **fields))


@command("join", "domain join van car", writes=True)
@_existing
@click.argument("into", shell_complete=complete_domain)
def join(session: Session, slug: str, into: str) -> None:
    """Move all of a subject into another."""
    session.report(session.grid.join_domains(slug, into))


@command("archive", "domain archive old-car", writes=True)
@_existing
def archive(session: Session, slug: str) -> None:
    """Stop a subject from loading, and keep its file."""
    session.report(session.grid.archive_domain(slug))


@command("suggest", "domain suggest nas --apply", writes=True)
@click.argument("slug", required=False, shell_complete=complete_domain)
@click.option("--apply", is_flag=True, help="Add the suggested keywords.")
def suggest(session: Session, slug: str | None, apply: bool) -> None:
    """Propose keywords from a subject's own text."""
    found, say = session.grid.suggest(slug, apply=apply), session.say
    lines = [f"{name}: {', '.join(words)}" for name, words in found.keywords.items() if words]
    if found.applied:
        lines.append(say("These keywords were added."))
    elif lines:
        lines.append(say("Nothing was changed. --apply adds them all."))
    for subject in found.inbox:
        start = (
            f"hermes-grid domain add {slugify(subject.keyword)} --keyword "
            f"{shlex.quote(subject.keyword)} --from-inbox"
        )
        lines.append(
            say(
                'The inbox has {entries} notes about "{keyword}". To give them a subject: {start}',
                entries=subject.entries,
                keyword=subject.keyword,
                start=start,
            )
        )
    session.show(found, lines or [say("Nothing to suggest.")])


domain = group(
    "domain",
    "Add, change and list subjects.",
    "domain list",
    add,
    set_fields,
    list_domains,
    show,
    rename,
    split,
    join,
    archive,
    suggest,
)
