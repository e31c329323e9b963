"""Where a project is."""

from __future__ import annotations

from hermes_grid.store import places
from hermes_grid.store.tree import Tree


def project_path(tree: Tree, written: str) -> str:
    """The absolute path of a project given by name, by relative path, or by a path on another machine."""
    path = written.replace("\\", "/").rstrip("/")
    _, found, rest = f"/{path}".rpartition(f"/{places.PROJECTS}/")
    if found and (tree.exists(f"{places.PROJECTS}/{rest}") or path.startswith(places.PROJECTS)):
        path = f"{places.PROJECTS}/{rest}"
    elif "/" not in path and not path.endswith(".md"):
        path = f"{places.PROJECTS}/{path}"
    is_folder = path.startswith(f"{places.PROJECTS}/") and path.count("/") == 1 and not path.endswith(".md")
    return tree.absolute(f"{path}/README.md" if is_folder else path)
