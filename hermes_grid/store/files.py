"""Read a file of the tree, or a template. A file that cannot be read is never taken for empty."""

from __future__ import annotations

import os
import stat

from hermes_grid import places
from hermes_grid.errors import GridError, explain
from hermes_grid.text.decode import Decoded

MAX_BYTES = 16 * 1024 * 1024
_NOTE_ENDINGS = (".md", ".markdown", ".txt")

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def read_bytes(home: str, path: str) -> bytes | None:
    """The file's bytes, or None if there is no such file. Errors do not name the file."""
    full = os.path.join(home, path)
    try:
        status = os.stat(full)
        if not stat.S_ISREG(status.st_mode):
            raise GridError("this is not an ordinary file. Move it away.")
        if path.lower().endswith(".md"):
            confine(home, full)
        if status.st_size > MAX_BYTES:
            raise too_large()
        with open(full, "rb") as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        _refuse_dangling_link(home, full)
        return None
    except OSError as error:
        raise explain(error) from None


def read_text(home: str, path: str) -> str | None:
    data = read_bytes(home, path)
    return None if data is None else Decoded(data).text


def confine(home: str, full: str) -> None:
    """A link may lead to notes kept elsewhere, but not to secrets or to the host's own files."""
    real = os.path.realpath(full)
    if real == full and not os.path.islink(os.path.join(home, places.SECRETS)):
        return
    ours = [os.path.realpath(os.path.join(home, name)) + os.sep for name in (places.SECRETS, places.OWN)]
    owner, found, _ = real.rpartition(f"{os.sep}{places.SECRETS}{os.sep}")
    in_other_profile = found and os.path.exists(os.path.join(owner, places.SOUL))
    if real.startswith(tuple(ours)) or in_other_profile or not real.lower().endswith(_NOTE_ENDINGS):
        raise GridError(
            "this links into secrets/ or to a file that is not a note, so it is never read. Remove the link."
        )


def too_large() -> GridError:
    return GridError("the limit for one file is 16 MB. Split it into smaller files.")


def _refuse_dangling_link(home: str, full: str) -> None:
    while len(full) > len(home) and not os.path.lexists(full):
        full = os.path.dirname(full)
    if os.path.islink(full) and not os.path.exists(full):
        raise GridError(
            "it is behind a link to {target}, which does not exist. Mount or mend the target.",
            target=os.readlink(full),
        )


def template(language: str, name: str) -> str:
    """In English, if the language has none. A wheel has them inside the package, and a checkout beside it."""
    folders = (_PACKAGE, os.path.dirname(_PACKAGE))
    paths = (os.path.join(folder, "templates", each, name) for folder in folders for each in (language, "en"))
    with open(next(filter(os.path.exists, paths)), encoding="utf-8") as file:
        return file.read()
