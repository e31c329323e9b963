"""Tell which language a tree is written in."""

from __future__ import annotations

import os
import re

from hermes_grid.errors import GridError
from hermes_grid.store import layout
from hermes_grid.store.files import read_text

_SAMPLE_CHARACTERS = 3000
_SAMPLE_DOMAINS = 5


def is_stock_soul(text: str) -> bool:
    """Whether the text is what Hermes installs: its default paragraph, or a heading and a comment."""
    text = text.strip()
    is_default = text.startswith("You are Hermes Agent, an intelligent AI") and "\n" not in text
    return (is_default and len(text) < 600) or bool(re.fullmatch(r"# [\w ]*Persona\s*<!--[^>]*-->", text))


def language_of_files(home: str) -> str:
    """'en' or 'zh', or nothing when the user has written too little to tell."""
    try:
        domains = sorted(
            name for name in os.listdir(os.path.join(home, layout.DOMAINS)) if name.endswith(".md")
        )
    except OSError:
        domains = []
    paths = [layout.SOUL, layout.MEMORY, layout.USER, "MEMORY.md", "USER.md"]
    paths += [f"{layout.DOMAINS}/{name}" for name in domains[:_SAMPLE_DOMAINS]]
    sample = " ".join(_sample(home, path) for path in paths)
    characters, words = len(re.findall("[\u3400-\u9fff]", sample)), len(re.findall("[A-Za-z]{2,}", sample))
    if not characters and not words:
        return ""
    return "zh" if characters > words else "en"


def _sample(home: str, path: str) -> str:
    try:
        text = read_text(home, path) or ""
    except GridError:
        return ""
    return "" if is_stock_soul(text) else text[:_SAMPLE_CHARACTERS]
