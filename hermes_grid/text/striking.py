"""Strike outdated words through, where that cannot be misread. The note keeps every character."""

from __future__ import annotations

import re

from hermes_grid.text.amended import STRIKE
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.signs.threats import INJECTION, find_threat
from hermes_grid.text.words.whole import is_word_boundary

# Signs inside one of these would change what it says, or where it leads.
_UNBROKEN = re.compile(
    r"```.*?```|`[^`\n]*`|~~.*?~~|%%.*?%%|<!--.*?-->|\[\[[^\]\n]*\]\]|\]\([^)\n]*\)"
    r"|^(?:Later ?\(|后来（).{4,12}?[)）]"
    r"|(?<![!-~])(?=[!-~]*?(?:[/\\@_]|\w\.\w))[!-~]*[\w/]",
    re.DOTALL | re.MULTILINE | re.ASCII,
)


def struck(text: str, words: str) -> str:
    """The text as it is, unless the words stand in it once, as whole words."""
    found = list(re.finditer(re.escape(words), text, re.IGNORECASE)) if words else []
    spans = [each.span() for each in found if all(is_word_boundary(text, at) for at in each.span())]
    if len(spans) != 1 or text.count(STRIKE) % 2 or "\n" in words:
        return text
    start, end = spans[0]
    touches_tilde = "~" in text[max(start - 1, 0) : end + 1]
    is_inside = any(each.start() < at < each.end() for each in _UNBROKEN.finditer(text) for at in (start, end))
    # The signs would hide these from the patterns that mask or withhold them.
    is_guarded = holds_credential(text) or find_threat(text, INJECTION)
    if touches_tilde or is_inside or is_guarded:
        return text
    return f"{text[:start]}{STRIKE}{text[start:end]}{STRIKE}{text[end:]}"
