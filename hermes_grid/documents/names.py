"""The ways in which people name a domain: by slug or title, with or without a word like 域 after it."""

from __future__ import annotations

from hermes_grid.text.words.fold import fold, squeeze

_SUFFIXES = ("知识聚合", "知识库", "领域", "域", "domain")


def name_keys(name: str) -> list[str]:
    """Look-up keys, the strictest first."""
    loose = squeeze(name)
    bare = next((loose.removesuffix(suffix) for suffix in _SUFFIXES if loose.endswith(suffix)), loose)
    return list(dict.fromkeys(filter(None, [fold(name).strip(), f" {loose}", bare and f" {bare}"])))
