"""Text that stands in a note and is not meant to be read: Obsidian's %% comments %%, and merge markers."""

from __future__ import annotations

import re

from hermes_grid.text.markup.merge_markers import MARKER

_CODE = r"(?P<code>```.*?```|~~~.*?~~~|`[^`\n]+`)"
# In "100%% sure" and "%%d", the signs are text.
_COMMENT = re.compile(rf"{_CODE}| ?(?<![A-Za-z0-9%\"'])%%.*?%%(?![A-Za-z0-9])", re.DOTALL)
_MARKER_LINE = re.compile(
    rf"(?s:{_CODE})|^[ \t]*(?:\|{{7}} (?s:.*?)\n={{7}}|[<>]{{7}}(?: .*)?|={{7}})$\n?", re.MULTILINE
)
_ANY_COMMENT = re.compile(rf"{_CODE}|%%.*?(?:%%|\Z)|<!--.*?-->", re.DOTALL)


def as_shown(text: str) -> str:
    """An entry as the model gets it. The entry itself keeps its comments, so that they move with it."""
    if "%%" in text:
        text = _COMMENT.sub(_only_code, text).strip()
    if "\n" in text and MARKER.search(text):
        text = _MARKER_LINE.sub(_only_code, text).strip()
    return text


def without_comments(document: str) -> str:
    """All that Obsidian hides is taken out, and each line keeps its number."""
    if "%%" not in document and "<!--" not in document:
        return document
    return _ANY_COMMENT.sub(lambda found: found["code"] or "\n" * found[0].count("\n"), document)


def _only_code(found: re.Match[str]) -> str:
    return found["code"] or ""
