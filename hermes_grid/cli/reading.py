"""Commands that only read, and the page."""

from __future__ import annotations

import os
import sys
import webbrowser

import click

from hermes_grid import places, store, web
from hermes_grid.cli import per_turn
from hermes_grid.cli.common import Session, WrongUsageError, command, shared_option
from hermes_grid.errors import GridError
from hermes_grid.messages import Message
from hermes_grid.model import SOURCE_LABELS
from hermes_grid.text.amended import in_one_line


@command("route", 'route --explain "Is the NAS backup done?"')
@click.argument("message")
@click.option("--load", is_flag=True, help="Print the text that the agent would get.")
@click.option("--explain", is_flag=True, help="Print the reasons, and what nearly loaded.")
@click.option("--budget", type=click.IntRange(1), help="The most characters to load.")
@click.option("--previous", metavar="MESSAGE", help="The message before. A short follow-up is read with it.")
@shared_option
def route(
    session: Session,
    message: str,
    load: bool,
    explain: bool,
    budget: int | None,
    previous: str | None,
    shared: bool,
) -> None:
    """Show which subjects a message loads. --load and --explain show single notes too."""
    per_turn.route(
        session.grid, message, load, explain, session.as_json, budget=budget, previous=previous, shared=shared
    )


@command("search", 'search "backup disk"')
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, help="The most notes to show.")
@click.option("--all", "everything", is_flag=True, help="Include retired and archived text.")
@click.option("--explain", is_flag=True, help="Show each note's score, the words it shares and its id.")
def search(session: Session, query: tuple[str, ...], limit: int, everything: bool, explain: bool) -> None:
    """Find notes anywhere in the tree, by their words or by a day such as "last Friday"."""
    hits, lines = session.grid.search(" ".join(query), limit, all=everything), []
    for hit in hits:
        mark = f"[{hit.date}] " if hit.date else ""
        if hit.superseded and not hit.retired:
            mark += session.say("[superseded] ")
        if hit.retired:
            kind = Message("an earlier version, replaced") if hit.current else Message("retired")
            mark += f"[{session.say(kind)} {hit.retired}] "
        if hit.source:
            mark += f"[{session.say(SOURCE_LABELS[hit.source])}] "
        if hit.past:
            mark += session.say("[past] ")
        if not hit.words:
            mark += session.say("[beside a match] ")
        lines.append(
            f"{places.as_shown(session.grid.home, hit.path)}:{hit.line}: {mark}{in_one_line(hit.text, 300)}"
        )
        if explain:
            lines.append(f"    {hit.score:.2f} {', '.join(hit.words)}".rstrip() + f" (id {hit.id})")
    if not hits and not session.as_json:
        print(session.say("Nothing found."), file=sys.stderr)
    session.show({"hits": hits}, lines)


@command("opening", "opening")
def opening(session: Session) -> None:
    """Print what a conversation starts with: standing rules, what is kept, and open work."""
    result = session.grid.opening()
    session.show(result, result.text.splitlines())


@command("resume", "resume")
def resume(session: Session) -> None:
    """Print the open bookmarks, and nothing if there are none."""
    result = session.grid.resume()
    session.show(result, result.text.splitlines())


@command("view", "view --edit", writes=True, reports=False)
@click.option("--edit", is_flag=True, help="Let the page change notes.")
@click.option(
    "--output", type=click.Path(dir_okay=False), help="Save the page as one file, without private subjects."
)
@click.option("--private", is_flag=True, help="Put private subjects in the saved file too.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="Serve on this port. Default: any free one."
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def view(session: Session, edit: bool, output: str | None, private: bool, port: int, no_open: bool) -> None:
    """See and search the whole memory in your browser."""
    if edit and (output or session.grid.dry_run):
        raise WrongUsageError("--edit goes with neither --output nor --dry-run.")
    if output:
        _save(session, output, private)
    else:
        _serve(session, port, is_editable=edit, opens_browser=not no_open)


def _save(session: Session, output: str, with_private: bool) -> None:
    if os.path.lexists(output) and not output.lower().endswith((".html", ".htm")):
        raise GridError(
            "this file exists and is not a page, so it was left alone. Choose a name that ends in .html."
        ).at(output)
    html = web.page.saved_page(session.grid, with_private=with_private)
    if not session.grid.dry_run:
        store.atomic.replace_file(os.path.abspath(output), html.encode())
    done = session.say("Would save") if session.grid.dry_run else session.say("Saved")
    print(f"{done} {os.path.abspath(output)}")


def _serve(session: Session, port: int, *, is_editable: bool, opens_browser: bool) -> None:

    with web.server.PageServer(session.grid, port, is_editable=is_editable) as server:
        url = server.url
        print(session.say("Serving {url} (Ctrl-C stops it)", url=url), flush=True)
        has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if sys.stdout.isatty() and has_screen and opens_browser:
            webbrowser.open(url)
        server.serve_forever()
