"""Find the hermes-grid command, and put events to it."""

from __future__ import annotations

import functools
import json
import logging
import os
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import internals
from .worker import WorkerDiedError, environment, worker

Json = dict[str, Any]

HELD_BACK = (
    "(An entry is withheld: Hermes' scanner rejects it. "
    "Tell the user: with `/grid release` they can read it and let it load.)"
)
_FOLDER = Path(__file__).parent
TIMEOUT_SECONDS = 20  # newer releases of Hermes suspend a hook that takes 30
_SAFE_TO_REPEAT = ("turn", "guidance", "files")
_LONGEST_LOG = 100_000
_MISSING = (
    "the program is not installed. Download the hermes-grid project, run `uv tool install .` or "
    "`pipx install .` in its folder, then `hermes-grid install hermes`. For Docker, see its docs/hermes.md"
)
_log = logging.getLogger("hermes-grid")


def ask(event: str, seconds: int = TIMEOUT_SECONDS, **fields: Any) -> Json:
    """Never raises: no fault of ours may fail the turn."""
    try:
        request = {"event": event, **fields}
        answer: Json = json.loads(_send(event, json.dumps(request, default=str).encode(), seconds))
        if "fault" in answer:
            _log.warning("%s", answer["fault"])
        return answer
    except subprocess.TimeoutExpired:
        cause = f"no answer in {seconds} seconds"
    except FileNotFoundError as error:
        cause = f"{error.filename}: {_MISSING}" if error.filename else _MISSING
    except Exception as error:
        cause = str(error)
    return {"fault": report(f"The plugin could not run hermes-grid: {cause}.")}


def _send(event: str, request: bytes, seconds: int) -> bytes:
    command, home, deadline = _command(), os.path.abspath(internals.home()), time.monotonic() + seconds
    try:
        if answer := worker.ask(command, home, request, seconds):
            return answer
    except WorkerDiedError:
        if event not in _SAFE_TO_REPEAT:
            raise
    done = subprocess.run(
        [*command, "hook", "hermes", "--home", home],
        input=request,
        capture_output=True,
        timeout=max(deadline - time.monotonic(), 1),
        env=environment(),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    if done.returncode or not done.stdout:
        raise RuntimeError(done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2] or "no answer")
    return done.stdout


def report(fault: str) -> str:
    """Log where `hermes-grid status` will see it, since the command itself may be what is missing."""
    _log.warning("%s", fault)
    with suppress(OSError):
        path = internals.home() / ".grid" / "faults.log"
        path.parent.mkdir(mode=0o700, exist_ok=True)
        is_full = path.exists() and path.stat().st_size > _LONGEST_LOG
        with path.open("w" if is_full else "a", encoding="utf-8", errors="replace") as file:
            file.write(f"{time.time():.3f}\t{' '.join(fault.split())}\n")
    return fault


@functools.cache  # the tool list must not change within a conversation, or the provider's cache is lost
def offered() -> Json:
    """Our `tools`, and what we add to Hermes' `memory` tool."""
    return dict(json.loads((_FOLDER / "tools.json").read_text("utf-8")))


def _link() -> Json:
    """What `hermes-grid install` records about the program. `hermes plugins install` records nothing."""
    path = _FOLDER / "grid.json"
    return dict(json.loads(path.read_text("utf-8"))) if path.exists() else {}


def _command() -> list[str]:
    if recorded := _link().get("command"):
        return list(recorded)
    # A gateway's PATH is short.
    usual = [str(internals.home() / "hermes-grid" / "bin"), os.path.expanduser("~/.local/bin")]
    found = shutil.which("hermes-grid") or shutil.which("hermes-grid", path=os.pathsep.join(usual))
    if not found:
        raise FileNotFoundError
    return [found]
