"""Tell which language a tree is written in."""

from __future__ import annotations

import os
import re

from hermes_grid.errors import GridError
from hermes_grid.store import places
from hermes_grid.store.files import read_text
from hermes_grid.store.layout import Layout

_SAMPLE_CHARACTERS = 3000
_SAMPLE_DOMAINS = 5


def language_of_files(layout: Layout) -> str:
    """'en' or 'zh', or nothing when the user has written too little to tell."""
    try:
        domains = sorted(
            name for name in os.listdir(os.path.join(layout.home, places.DOMAINS)) if name.endswith(".md")
        )
    except OSError:
        domains = []
    paths = [places.SOUL, layout.memory_file, layout.user_file]
    paths += [f"{places.DOMAINS}/{name}" for name in domains[:_SAMPLE_DOMAINS]]
    sample = " ".join(_sample(layout, path) for path in paths)
    characters, words = len(re.findall("[\u3400-\u9fff]", sample)), len(re.findall("[A-Za-z]{2,}", sample))
    if not characters and not words:
        return ""
    return "zh" if characters > words else "en"


def _sample(layout: Layout, path: str) -> str:
    try:
        text = read_text(layout.home, path) or ""
    except GridError:
        return ""
    return "" if layout.is_stock_soul(text) else text[:_SAMPLE_CHARACTERS]
