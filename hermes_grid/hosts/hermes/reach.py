"""Whether Hermes can run our command: as the user that it runs as, and after its container is replaced."""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from hermes_grid.errors import GridError
from hermes_grid.hermes.config import plugin_state
from hermes_grid.hermes.home import hermes_root
from hermes_grid.hosts.setup_steps import Setup, own_command
from hermes_grid.store import own_files, places
from hermes_grid.store.writer import notice_soul_edit

_IMAGE_HOME, _IMAGE_USER = "/opt/data", 10000  # of the official Docker image
_CONTAINER_SIGNS = ("/.dockerenv", "/run/.containerenv")


def require_reachable(setup: Setup) -> None:
    """Before anything is written, so that a plugin that works is not pointed at a command that does not."""
    as_owner = _as_owner_of(setup.tree.home)
    if as_owner and not (output := _ask_status(setup, as_owner)).startswith("{"):
        user, cause = as_owner["user"], output.rpartition("\n")[2]
        raise GridError(
            "user {user}, who owns this home, cannot run it ({cause}), so the plugin was left as it is. "
            "Install hermes-grid as that user; docs/hermes.md has the steps for Docker.",
            user=user,
            cause=cause,
        ).at(own_command()[0])


def verify(setup: Setup) -> None:
    tree = setup.tree
    notice_soul_edit(tree, during_turn=False)
    output = _ask_status(setup, _as_owner_of(tree.home))
    if not output.startswith('{"text"') or plugin_state(tree.home) != "on":
        cause = output.rpartition("\n")[2]
        raise GridError(
            "the plugin is in place, but its command did not answer ({cause}). Reinstall hermes-grid and "
            "try again.",
            cause=cause,
        ).at(own_command()[0])
    own_files.remove(tree.absolute(places.FAULTS))


def _ask_status(setup: Setup, as_owner: dict[str, Any]) -> str:
    """Call the command exactly as the plugin will."""
    command = [*own_command(), "hook", "hermes", "--home", setup.tree.home]
    try:
        done = subprocess.run(
            command, input=b'{"event": "status"}', capture_output=True, timeout=120, **as_owner
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return str(done.stdout + done.stderr, "utf-8", "replace").strip()


def warn_if_short_lived(setup: Setup) -> None:
    root, program = Path(hermes_root(setup.tree.home)), Path(own_command()[0])
    if not root.is_dir() or program.parent.resolve().is_relative_to(root.resolve()):
        return
    is_in_container = any(map(os.path.exists, _CONTAINER_SIGNS))
    is_in_image = is_in_container and program.stat().st_dev == os.stat("/").st_dev != root.stat().st_dev
    if is_in_image or root == Path(_IMAGE_HOME) or root.stat().st_uid == _IMAGE_USER:
        setup.note(
            "Warning: Hermes seems to run in a container that keeps only {root}, and {program} is outside "
            "it. It may be out of Hermes' reach, or gone after an image update. See Docker in "
            "docs/hermes.md.",
            root=root,
            program=program,
        )


def _as_owner_of(home: str) -> dict[str, Any]:
    """Hermes runs as the user who owns its home, and `docker exec` or `sudo` runs us as root."""
    status = os.stat(home)
    if sys.platform != "win32" and os.geteuid() == 0 and status.st_uid:
        return {"user": status.st_uid, "group": status.st_gid, "extra_groups": [], "cwd": "/"}
    return {}
