"""[[target]], [[target|alias]] and [[target#heading]]."""

from __future__ import annotations

import re

WIKILINK = re.compile(r"\[\[([^\[\]|#\\\n]{1,200})((?:\\?\||#)[^\[\]\n]{0,200})?\]\]")


def wikilink_targets(text: str) -> list[str]:
    return [link[1].strip() for link in WIKILINK.finditer(text) if link[1].strip()]
