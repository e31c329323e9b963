"""`view`: serve the page, or save it."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from hermes_grid.cli.common import Session, WrongUsageError, command
from hermes_grid.errors import GridError

if TYPE_CHECKING:
    from hermes_grid.paged import PagedGrid


@command("view", "view --edit", writes=True, reports=False)
@click.option("--edit", is_flag=True, help="Let the page change notes.")
@click.option(
    "--output", type=click.Path(dir_okay=False), help="Save the page as one file, without private domains."
)
@click.option("--private", is_flag=True, help="Put private domains in the saved file too.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="Serve on this port. Default: any free one."
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def view(session: Session, edit: bool, output: str | None, private: bool, port: int, no_open: bool) -> None:
    """See and search the whole memory in your browser."""
    from hermes_grid.paged import PagedGrid  # slow to import, and no other command needs it

    if edit and (output or session.grid.dry_run):
        raise WrongUsageError("--edit goes with neither --output nor --dry-run.")
    grid = PagedGrid(session.grid.home, dry_run=session.grid.dry_run, on_progress=session.grid.on_progress)
    if output:
        _save(session, grid, output, private)
    else:
        _serve(session, grid, port, is_editable=edit, opens_browser=not no_open)


def _save(session: Session, grid: PagedGrid, output: str, with_private: bool) -> None:
    from hermes_grid.store.atomic import replace_file
    from hermes_grid.web.page import saved_page

    if os.path.lexists(output) and not output.lower().endswith((".html", ".htm")):
        raise GridError(
            "this file exists and is not a page, so it was left alone. Choose a name that ends in .html."
        ).at(output)
    html = saved_page(grid, with_private=with_private)
    if not grid.dry_run:
        replace_file(os.path.abspath(output), html.encode())
    done = session.say("Would save") if grid.dry_run else session.say("Saved")
    print(f"{done} {os.path.abspath(output)}")


def _serve(session: Session, grid: PagedGrid, port: int, *, is_editable: bool, opens_browser: bool) -> None:
    import webbrowser

    from hermes_grid.web.server import PageServer

    with PageServer(grid, port, is_editable=is_editable) as server:
        url = server.url
        print(session.say("Serving {url} (Ctrl-C stops it)", url=url), flush=True)
        has_screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if sys.stdout.isatty() and has_screen and opens_browser:
            webbrowser.open(url)
        server.serve_forever()
