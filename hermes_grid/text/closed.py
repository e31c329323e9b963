"""The wording of a checkpoint that is no longer open."""

import re

_WAS = {"next": "Was next", "pending": "was pending", "接续": "当时的下一步"}
_TITLE = r"\A([\[【][^\]】\n]{8,20}[\]】] ?)(Checkpoint|会话断点)$"
_NEXT = r"(?im)(^\s*[·•・*-]\s*|(?<!\\)\| )(next|pending|接续)(?=\s*[:：])"
_CLOSED = {"Checkpoint": "Checkpoint (closed)", "会话断点": "会话断点（已结束）"}


def as_closed(text: str) -> str:
    """Any other text stays as it is."""
    if text.startswith("last:") and "| done:" in text and "\n" not in text:
        text = text if text.endswith("| closed") else f"{text} | closed"
    elif text.startswith(("[", "【")) and "\n" in text and re.match(_TITLE, text, re.MULTILINE):
        text = re.sub(_TITLE, lambda found: found[1] + _CLOSED[found[2]], text, flags=re.MULTILINE)
    else:
        return text
    return re.sub(_NEXT, lambda found: found[1] + _WAS[found[2].lower()], text)
