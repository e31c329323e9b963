"""Bytes to text and back, keeping the encoding and each line's ending."""

from __future__ import annotations

import codecs
import re

from hermes_grid.errors import GridError
from hermes_grid.text.splice import align

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Decoded:
    """A file's text with plain newlines, and what is needed to save an edit in the same form."""

    def __init__(self, data: bytes) -> None:
        self.mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        body = data[len(self.mark) :]
        self.encoding = _MARKS.get(self.mark) or _guess_encoding(body)
        try:
            self._original = body.decode(self.encoding)
        except UnicodeDecodeError as error:
            raise GridError(
                "this is not readable text in UTF-8, UTF-16 or GB18030. Open it in an editor, "
                "mend any garbled characters and save it as UTF-8.",
                "无法按 UTF-8、UTF-16 或 GB18030 读出文字。请用编辑器打开，修好乱码后另存为 UTF-8。",
                line=body.count(b"\n", 0, error.start) + 1,
            ) from None
        self.text = plain_newlines(self._original)

    def encode(self, text: str) -> bytes:
        if "\r" in self._original:
            text = self._restore_endings(text)
        return self.mark + text.encode(self.encoding)

    def as_plain_utf8(self) -> bytes:
        return self._original.encode()

    def _restore_endings(self, text: str) -> str:
        endings = re.findall(r"\r\n?|\n", self._original)
        if len(set(endings)) == 1:
            return text.replace("\n", endings[0])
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


def _guess_encoding(data: bytes) -> str:
    for pattern, encoding in ((rb"[^\0]\0", "utf-16-le"), (rb"\0[^\0]", "utf-16-be")):
        if re.match(rb"(?:%b){2}" % pattern, data):
            return encoding
    as_utf8 = data.decode("utf-8", "replace")
    errors = as_utf8.count("\ufffd") - data.count("\ufffd".encode())
    # Nearly any bytes decode as GB18030, so damaged UTF-8 and Latin-1 must be told apart from it first.
    if not errors or len(re.findall("[\u3000-\u9fff]", as_utf8)) > errors:
        return "utf-8"
    characters = re.findall(rb"[\x81-\xfe]\d[\x81-\xfe]\d|[\x81-\xfe].", data, re.DOTALL)
    typical = sum(len(character) == 4 or character[1] >= 0x80 for character in characters)
    return "gb18030" if typical * 4 >= len(characters) > 0 else "utf-8"
