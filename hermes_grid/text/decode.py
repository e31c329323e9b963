"""Bytes to text and back, keeping the encoding and each line's ending."""

from __future__ import annotations

import codecs
import re

from hermes_grid.errors import GridError

_MARK = "\ufeff"
_LEAST_CONFIDENCE = 0.01  # below it, damaged UTF-8 is likelier than any code page
_CONFIDENT = 0.2
_CHINESE_WEIGHT = 2  # a few words of it fit Korean or Thai as well, and our users write Chinese


class Decoded:
    """A file's text with plain newlines, and what is needed to save an edit in the same form."""

    def __init__(self, data: bytes) -> None:
        self.encoding, self._confidence = _encoding_of(data)
        try:
            decoded = data.decode(self.encoding)
        except UnicodeDecodeError as error:
            raise GridError(
                "this is not readable text. Open it in an editor, mend any garbled characters and save it "
                "as UTF-8.",
                line=data.count(b"\n", 0, error.start) + 1,
            ) from None
        self.mark = _MARK if decoded.startswith(_MARK) else ""
        self._original = decoded.removeprefix(_MARK)
        self.text = plain_newlines(self._original)

    @property
    def is_guessed(self) -> bool:
        """Only UTF-8 and a byte order mark say for certain what the bytes mean."""
        return self.encoding != "utf-8" and not self.mark

    @property
    def is_doubtful(self) -> bool:
        """The text is short, or has one byte a letter, for which nearly any bytes can pass."""
        return self.is_guessed and (
            self._confidence < _CONFIDENT or len(self.text.encode(self.encoding)) == len(self.text)
        )

    def encode(self, text: str) -> bytes:
        if "\r" in self._original:
            text = self._restore_endings(text)
        try:
            return (self.mark + text).encode(self.encoding)
        except UnicodeEncodeError as error:
            name, character = self.encoding.upper(), error.object[error.start]
            raise GridError(
                'it seems to be saved as {name}, which has no "{character}". Save it as UTF-8 in an editor.',
                name=name,
                character=character,
            ) from None

    def as_plain_utf8(self) -> bytes:
        return self._original.encode()

    def _restore_endings(self, text: str) -> str:
        endings = re.findall(r"\r\n?|\n", self._original)
        if len(set(endings)) == 1:
            return text.replace("\n", endings[0])
        from hermes_grid.text.diff import align  # slow to load, for a turn that writes nothing

        usual = "\r\n" if endings.count("\r\n") > endings.count("\n") else "\n"
        *lines, last = text.split("\n")
        kept = {new: endings[old] for old, new in align(self.text.split("\n")[:-1], lines).items()}
        restored = [line + kept.get(number, usual) for number, line in enumerate(lines)]
        for number in range(1, len(restored)):
            if restored[number] == "\n" and restored[number - 1].endswith("\r"):
                restored[number] = "\r\n"  # else the two endings would read as one
        return "".join(restored) + last


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding_of(data: bytes) -> tuple[str, float]:
    import chardet  # slow to load, and a file that was only touched is never decoded

    # The older eras have encodings such as UTF-7, for which some plain ASCII would be taken.
    candidates = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        no_match_encoding=None,
        compat_names=False,
    )
    found = max(candidates, key=lambda c: c["confidence"] * (_CHINESE_WEIGHT if c["language"] == "zh" else 1))
    name = found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else None
    # These names would lose the byte order mark, or refuse the first accent that is added.
    if name in ("utf-16", "utf-32"):
        name = f"{name}-le" if data.startswith(codecs.BOM_LE) else f"{name}-be"
    return "utf-8" if name in (None, "ascii", "utf-8-sig") else str(name), found["confidence"]
