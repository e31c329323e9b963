"""Names for new files: safe on every system, and never a way out of their folder."""

from __future__ import annotations

import re
import unicodedata

from hermes_grid.errors import GridError
from hermes_grid.text.plain import preview

_SLUG = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_LONGEST = 60


def is_slug(name: str) -> bool:
    return bool(_SLUG.fullmatch(name)) and name == name.lower()


def slugify(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).lower()))[:_LONGEST].strip("-")


def is_usable_slug(name: str) -> bool:
    return is_slug(name) and len(name) <= _LONGEST and not _WINDOWS_DEVICE.fullmatch(name)


def require_slug(name: str) -> None:
    if not is_usable_slug(name):
        example = slugify(name) if len(name) <= _LONGEST and is_usable_slug(slugify(name)) else "home-lab"
        raise GridError(
            "'{name}' cannot be a name. Use up to {length} lower-case letters, digits and hyphens, such "
            "as '{example}'.",
            name=preview(name),
            length=_LONGEST,
            example=example,
        )
