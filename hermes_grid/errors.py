"""The one exception that callers need to catch."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager


class GridError(Exception):
    """A refusal that names its cause and remedy. `str()` gives the English wording."""

    def __init__(self, english: str, chinese: str = "", line: int = 0) -> None:
        super().__init__(english)
        self.english = english
        self.chinese = chinese or english
        self.line = line

    def message(self, language: str) -> str:
        return self.chinese if language == "zh" else self.english

    def at(self, path: str) -> GridError:
        """The same error, led by the file it is about."""
        place = f"{path}:{self.line}" if self.line else path
        return GridError(f"{place}: {self.english}", f"{place}：{self.chinese}", self.line)


@contextmanager
def about(path: str) -> Iterator[None]:
    """Make any GridError inside name that file."""
    try:
        yield
    except GridError as error:
        raise error.at(path) from None


def explain(error: OSError) -> GridError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return GridError("the disk is full. Free some space and try again.", "磁盘已满，请腾出空间后重试。")
    if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        return GridError(
            f"{error.strerror}. Run this as the file's owner, or change its permissions.",
            f"没有权限（{error.strerror}）。请以文件所有者的身份运行，或修改文件权限。",
        )
    return GridError(
        f"{error.strerror or error}. Check the path and try again.",
        f"{error.strerror or error}。请检查路径后重试。",
    )
