"""Real Chromium, and the real `view` command."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
expect.set_options(timeout=60_000)


@contextmanager
def serving(home, *flags):
    """Gives the address that the command prints."""
    command = [sys.executable, "-m", "hermes_grid", "--home", home.root, "view", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()


def saved(home, *flags):
    path = home.root.parent / "page.html"
    home.cli("view", "--output", path, *flags, check=True)
    return path
