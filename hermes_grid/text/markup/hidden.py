"""Text that stands in a note and is not meant to be read: Obsidian's %% comments %%, and merge markers."""

from __future__ import annotations

import re

# The patterns are compiled when they are first needed, which on most turns is never.
_CODE = r"(?P<code>```.*?```|~~~.*?~~~|`[^`\n]+`)"
# In "100%% sure" and "%%d", the signs are text.
_COMMENT = rf"(?s){_CODE}| ?(?<![A-Za-z0-9%\"'])%%.*?%%(?![A-Za-z0-9])"
_MARKER_LINE = rf"(?m)(?s:{_CODE})|^[ \t]*(?:\|{{7}} (?s:.*?)\n={{7}}|[<>]{{7}}(?: .*)?|={{7}})$\n?"
_ANY_COMMENT = rf"(?s){_CODE}|%%.*?(?:%%|\Z)|<!--.*?-->"


def as_shown(text: str) -> str:
    """An entry as the model gets it. The entry itself keeps its comments, so that they move with it."""
    if "%%" in text:
        text = re.sub(_COMMENT, _only_code, text).strip()
    if "\n" in text and any(sign * 7 in text for sign in "<|=>"):
        text = re.sub(_MARKER_LINE, _only_code, text).strip()
    return text


def without_comments(document: str) -> str:
    """All that Obsidian hides is taken out, and each line keeps its number."""
    if "%%" not in document and "<!--" not in document:
        return document
    return re.sub(_ANY_COMMENT, lambda found: found["code"] or "\n" * found[0].count("\n"), document)


def _only_code(found: re.Match[str]) -> str:
    return found["code"] or ""
