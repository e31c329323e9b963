"""Ask whether Hermes would refuse some text. One hit makes 0.19 drop the whole of SOUL.md."""

from __future__ import annotations

import functools
import glob
import os
import runpy
import shutil
import sys
from collections.abc import Callable

from hermes_grid.guess import threats
from hermes_grid.hosts.hermes.home import hermes_root

_MODULE = os.path.join("tools", "threat_patterns.py")
_IN_THE_DOCKER_IMAGE = "/opt/hermes"
_SCOPES = {threats.INJECTION: "all", threats.SOUL: "context", threats.MEMORY: "strict"}


class Scanner:
    def __init__(self, home: str) -> None:
        self._hermes_scan = next(filter(None, map(_load, _candidates(home))), None)

    def objection(self, text: str, level: int) -> str:
        """What the installed Hermes objects to, or else what our own list does. Empty if nothing."""
        if self._hermes_scan is None:
            return threats.find_threat(text, level)
        found = self._hermes_scan(text, _SCOPES[level])
        return (threats.find_threat(text, level) or str(found[0])) if found else ""


def find_hermes(home: str) -> str | None:
    """The `hermes` command, on PATH or where its installer puts it."""
    installed = os.path.join(hermes_root(home), "hermes-agent", "venv")
    folders = [
        os.path.join(installed, "bin"),
        os.path.join(installed, "Scripts"),
        os.path.dirname(sys.executable),
    ]
    return shutil.which("hermes") or shutil.which("hermes", path=os.pathsep.join(folders))


def _candidates(home: str) -> list[str]:
    folders = [os.path.join(hermes_root(home), "hermes-agent")]
    if command := find_hermes(home):
        environment = os.path.dirname(os.path.dirname(os.path.realpath(command)))
        folders += glob.glob(os.path.join(glob.escape(environment), "[Ll]ib", "python*", "site-packages"))
        folders += [os.path.join(environment, "Lib", "site-packages"), os.path.dirname(environment)]
    return [
        path
        for folder in [*folders, _IN_THE_DOCKER_IMAGE]
        if os.path.isfile(path := os.path.join(folder, _MODULE))
    ]


@functools.cache
def _load(path: str) -> Callable[[str, str], list[str]] | None:
    if sys.platform != "win32" and os.stat(path).st_uid not in (0, os.geteuid()):
        return None  # root must not run code that another user can edit
    try:
        scan: Callable[[str, str], list[str]] = runpy.run_path(path)["scan_for_threats"]
        scan("hello", "context")
    except Exception:  # it is an internal of Hermes, which may change in any way
        return None
    return scan
