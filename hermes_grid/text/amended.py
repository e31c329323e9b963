"""The form of an amended note: its text as it was saved, and below it a dated line for each correction."""

import datetime
import re

from hermes_grid.messages import Message
from hermes_grid.text.plain import clip, preview

STRIKE = "~~"
HOW_TO_READ = Message(
    "(A Later line corrects its note and wins; ~~struck~~ words are outdated. All else still holds.)"
)
_UNDATED = ("date unknown", "日期不详")
# It is compiled when a text first has one of the words, which on most turns is never.
_LATER = rf"\n[^\S\n]*(?:Later|后来)[^\S\n]?[(（](\d{{4}}-\d\d-\d\d|{'|'.join(_UNDATED)})[)）][:：][^\S\n]?"


def is_amended(text: str) -> bool:
    return len(_pieces(text)) > 1


def saved_texts(text: str) -> list[str]:
    """What each writer wrote, the oldest first."""
    pieces = _pieces(text)
    return [piece.replace(STRIKE, "") for piece in pieces[::2]] if len(pieces) > 1 else pieces


def writers_words(text: str) -> str:
    """Without our signs and labels, for whatever reads a note's wording."""
    return "\n".join(saved_texts(text))


def current_words(text: str) -> str:
    """The same, less what is struck."""
    return writers_words(" ".join(text.split(STRIKE)[::2]))


def last_amended(text: str) -> str:
    """The day, or nothing."""
    return max(filter(_is_a_day, _pieces(text)[1::2]), default="")


def later_lines(text: str) -> str:
    """All that follows the first text."""
    return text[len(_pieces(text)[0]) :]


def is_later_line(line: str) -> bool:
    return is_amended(f"\n{line}") and not _pieces(f"\n{line}")[0]


def with_later_line(text: str, day: str, correction: str, language: str) -> str:
    if language == "zh":
        return f"{text}\n后来（{day or _UNDATED[1]}）：{correction}"
    return f"{text}\nLater ({day or _UNDATED[0]}): {correction}"


def shortened(text: str, length: int) -> str:
    """An amended note stays whole, since its correction comes last."""
    return text if is_amended(text) else clip(text, length)


def in_one_line(text: str, length: int) -> str:
    return preview(text, len(text) if is_amended(text) else length)


def _is_a_day(text: str) -> bool:
    try:
        return bool(datetime.date.fromisoformat(text))
    except ValueError:
        return False


def _pieces(text: str) -> list[str]:
    """Texts, with the day of each correction between them."""
    return re.split(_LATER, text) if "\n" in text and ("Later" in text or "后来" in text) else [text]
