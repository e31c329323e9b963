"""Find the home, the way Hermes does."""

from __future__ import annotations

import os
import sys

PLUGIN = "hermes-grid"
PLUGIN_FOLDER = f"plugins/{PLUGIN}"


def find_home(given: str | os.PathLike[str] | None = None) -> str:
    from_variable = os.path.expandvars(os.environ.get("HERMES_HOME", "").strip())
    chosen = os.fspath(given) if given else from_variable or _active_profile()
    return os.path.abspath(os.path.expanduser(chosen))


def hermes_root(home: str) -> str:
    """The default profile's home, under which the other profiles live."""
    parent = os.path.dirname(home)
    return os.path.dirname(parent) if os.path.basename(parent) == "profiles" else home


def _active_profile() -> str:
    root = os.path.expanduser("~/.hermes")
    if sys.platform == "win32":
        root = os.path.join(os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/AppData/Local"), "hermes")
    root += os.environ.get("HERMES_DATA_DIR_SUFFIX", "")
    try:
        with open(os.path.join(root, "active_profile"), encoding="utf-8") as file:
            name = file.read().strip()
    except (OSError, ValueError):
        return root
    return root if name in ("", "default") else os.path.join(root, "profiles", name)


def plugin_code(home: str) -> str:
    """The folder of the plugin's files. `hermes plugins install` clones the whole project around them."""
    in_clone = f"{PLUGIN_FOLDER}/hermes_grid/hosts/hermes/plugin"
    return in_clone if os.path.isdir(os.path.join(home, in_clone)) else PLUGIN_FOLDER
