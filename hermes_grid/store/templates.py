"""The files under templates/. A language that lacks one gets it in English."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def template(language: str, name: str) -> str:
    # A wheel has them inside the package, a checkout beside it.
    folder = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
    path = folder / language / name
    return (path if path.exists() else folder / "en" / name).read_text("utf-8")
