"""The repository that a folder lies in. We read git's files, since starting git would slow each turn."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.store.own_files import load_text

OFF_FILE = ".hermes-grid-off"
PREFIX = "repo:"


class Checkout(NamedTuple):
    """A clone or a worktree. It goes by its origin, and also by its root, for notes older than the origin."""

    names: tuple[str, ...] = ()  # as a header's `places` has them, the best first
    root: str = ""


def checkout_at(folder: str) -> Checkout:
    for root in _upwards(folder):
        if common := _common_folder(root):
            return Checkout() if _is_a_home(root) else Checkout(_names(root, common), _as_text(root))
    return Checkout()


def is_off_in(folder: str) -> bool:
    return any(os.path.exists(os.path.join(each, OFF_FILE)) for each in _upwards(folder))


def is_repository(place: str) -> bool:
    return place.startswith(PREFIX)


def address_of(place: str) -> str:
    return place.removeprefix(PREFIX)


def short_name(place: str) -> str:
    return address_of(place).rpartition("/")[2]


def _upwards(folder: str) -> Iterator[str]:
    folder, below = os.path.realpath(folder) if folder and "\0" not in folder else "", ""
    while folder != below:
        yield folder
        folder, below = os.path.dirname(folder), folder


def _common_folder(root: str) -> str:
    """Where git keeps what all worktrees share. A submodule has one of its own."""
    git = os.path.join(root, ".git")
    if os.path.isfile(git):
        git = os.path.join(root, load_text(root, ".git").removeprefix("gitdir:").strip())
    if not os.path.exists(os.path.join(git, "HEAD")):
        return ""
    return os.path.realpath(os.path.join(git, load_text(git, "commondir").strip()))


def _is_a_home(root: str) -> bool:
    """The user's, Hermes' or OpenClaw's. People keep these in git, and all that they say would land there."""

    def has(name: str) -> bool:
        return os.path.exists(os.path.join(root, name))

    is_agents = has(places.SOUL) and (has("memories") or has("USER.md"))
    return is_agents or root in _upwards(os.path.expanduser("~"))


def _names(root: str, common: str) -> tuple[str, ...]:
    address = _origin(common)
    if (source := _local_source(root, address)) and (theirs := _common_folder(source)):
        address = _origin(theirs) or source  # a clone of a folder is what that folder is
    source = _local_source(root, address)
    names = (_without_git(source) if source else _host_and_path(address), _without_git(common))
    return tuple(dict.fromkeys(PREFIX + _as_text(name) for name in names if name))


def _origin(common: str) -> str:
    section = ""
    for line in map(str.strip, load_text(common, "config").splitlines()):
        name, _, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section.startswith('[remote "origin"]') and name.strip().lower() == "url":
            return value.strip().strip('"').replace("\\\\", "\\")
    return ""


def _local_source(root: str, address: str) -> str:
    path = address.removeprefix("file://")
    is_path = path and (":" not in path.partition("/")[0] or os.path.isabs(path))
    return os.path.realpath(os.path.join(root, path)).removesuffix(f"{os.sep}.git") if is_path else ""


def _host_and_path(address: str) -> str:
    """The same for SSH and HTTPS, and without any name, password, port or token."""
    scheme, _, rest = address.lower().partition("://")
    after_host = r"(?::\d+)?/" if rest else ":/?"
    found = re.fullmatch(rf"(?:.*?@)??(?:ssh\.)?([\w.-]+){after_host}([^?#@]+?)/*(?:[?#].*)?", rest or scheme)
    # Azure DevOps and Bitbucket Server put these parts into only one of the two forms.
    return _without_git(f"{found[1]}/{re.sub('^v3/|^scm/|(?<=/)_git/', '', found[2])}") if found else ""


def _without_git(path: str) -> str:
    return path.removesuffix(".git").rstrip("/\\")


def _as_text(path: str) -> str:
    return " ".join(path.replace(os.sep, "/").encode("utf-8", "replace").decode().splitlines())
