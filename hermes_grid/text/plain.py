"""Keep users' text as text: on one line, in a bullet or a cell, cut to length, or without what is hidden."""

from __future__ import annotations

import re

from hermes_grid.errors import GridError

_SENTENCE_ENDS = ("。", "！", "？", ". ", "! ", "? ", "\n")
_CLAUSE_ENDS = ("；", "; ")
_ABBREVIATIONS = {
    "e.g.",
    "i.e.",
    "vs.",
    "dr.",
    "mr.",
    "ms.",
    "mrs.",
    "prof.",
    "st.",
    "rd.",
    "reg.",
    "tel.",
    "approx.",
}

MAX_MESSAGE = 1_000_000

# The patterns are compiled when they are first needed, which on most turns is never.
_CODE = r"(?P<code>```.*?```|~~~.*?~~~|`[^`\n]+`)"
# In "100%% sure" and "%%d", the signs are text.
_COMMENT = rf"(?s){_CODE}| ?(?<![A-Za-z0-9%\"'])%%.*?%%(?![A-Za-z0-9])"
_CONFLICT = r"(?ms)^[ \t]*<{7}(?: [^\n]*)?\n(.*?)(?:^[ \t]*\|{7}.*?)?^[ \t]*={7}\n(.*?)^[ \t]*>{7}(?: [^\n]*)?$"
_IN_WORDS = r"(A merge conflict. One version:)\n\1(The other version:)\n\2(End of the conflict.)"
_MARKER_LINE = rf"(?m)(?s:{_CODE})|^[ \t]*(?:\|{{7}} (?s:.*?)\n={{7}}|[<>]{{7}}(?: .*)?|={{7}})$\n?"
DREAM = r"(?s)<!-- (openclaw:dreaming:[\w-]+):start -->.*?<!-- \1:end -->"
_ANY_COMMENT = rf"(?s){_CODE}|%%.*?(?:%%|\Z)|<!--.*?-->"


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(length - 1, 0)].rstrip() + "…"


def preview(text: str, length: int = 70) -> str:
    """One short line that is safe to print on a terminal."""
    return "".join(filter(str.isprintable, clip(one_line(text[: length * 4]), length)))


def bullet(text: str) -> str:
    """A list item. Later lines are indented, so nothing in the text can end the item."""
    if "\n" not in text:
        return f"- {text}"
    first, *rest = text.split("\n")
    return "\n".join([f"- {first}", *(f"  {line}" if line else "" for line in rest)])


def without_label(text: str) -> str:
    """Less the date and place in brackets that a note is sent with. Its own text may open alike."""
    while text.startswith("[") and "] " in text.partition("\n")[0]:
        text = text.partition("] ")[2]
    return text


def without_last_item(text: str) -> str:
    """Less its last line, or all the lines of the bullet that it ends in."""
    lines = text.split("\n")
    while len(lines) > 1 and not lines[-1][:1].strip():
        lines.pop()
    return "\n".join(lines[:-1])


def inert(text: str) -> str:
    """One line that cannot open a comment or a tag, and so cannot fake a marker."""
    return one_line(text).replace("<", "&lt;")


def cell(text: str) -> str:
    return inert(text).replace("\\", "\\\\").replace("|", "\\|")


def sentences(text: str, *, at_clauses: bool = True) -> list[str]:
    """Cut at the ends of sentences, lines and clauses. Joined again, the pieces are the text."""
    mark = "\ud800"  # a lone surrogate: no decoded file holds one
    for end in _SENTENCE_ENDS + _CLAUSE_ENDS * at_clauses:
        text = text.replace(end, end + mark)
    pieces: list[list[str]] = []
    previous = ""
    for piece in filter(None, text.split(mark)):
        last_word = previous[-20:].rstrip().rpartition(" ")[2].lower()
        if previous.endswith(". ") and (
            last_word in _ABBREVIATIONS or (piece[0].isdigit() and len(last_word) < 6)
        ):
            pieces[-1].append(piece)
        else:
            pieces.append([piece])
        previous = piece
    return list(map("".join, pieces))


def require_within_limit(text: str) -> None:
    if len(text) > MAX_MESSAGE:
        raise too_long()


def too_long() -> GridError:
    return GridError("the text is over the limit of 1,000,000 characters. Send a shorter one.")


def as_shown(text: str) -> str:
    """An entry as the model gets it. The entry itself keeps its comments, so that they move with it."""
    if "%%" in text:
        text = re.sub(_COMMENT, _only_code, text).strip()
    if "\n" in text and any(sign * 7 in text for sign in "<|=>"):
        text = re.sub(_MARKER_LINE, _only_code, re.sub(_CONFLICT, _IN_WORDS, text)).strip()
    return text


def without_dreams(document: str) -> str:
    """Less what OpenClaw has not yet accepted as memory. Each line keeps its number."""
    if "openclaw:dreaming:" not in document:
        return document
    return re.sub(DREAM, lambda found: "\n" * found[0].count("\n"), document)


def without_comments(document: str) -> str:
    """All that Obsidian hides is taken out, and each line keeps its number."""
    if "%%" not in document and "<!--" not in document:
        return document
    return re.sub(_ANY_COMMENT, lambda found: found["code"] or "\n" * found[0].count("\n"), document)


def _only_code(found: re.Match[str]) -> str:
    return found["code"] or ""
