"""The one exception that callers need to catch."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager

_WINDOWS_FILE_IN_USE = (5, 32, 33)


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
    if getattr(error, "winerror", None) in _WINDOWS_FILE_IN_USE:
        return GridError(
            "another program has it open, or it is protected. Close that program and try again.",
            "它正被另一个程序占用，或受到保护。请关闭那个程序后重试。",
        )
    if error.errno == errno.EROFS:
        return GridError(
            "the disk is read-only, or a sandbox forbids writing here. An agent can save with its "
            "`remember` tool instead.",
            "磁盘是只读的，或沙箱不允许写入这里。助手可以改用 `remember` 工具来保存。",
        )
    if error.errno in (errno.EACCES, errno.EPERM):
        return GridError(
            f"{error.strerror}. Run this as the file's owner, or change its permissions.",
            f"没有权限（{error.strerror}）。请以文件所有者的身份运行，或修改文件权限。",
        )
    return GridError(
        f"{error.strerror or error}. Check the path and try again.",
        f"{error.strerror or error}。请检查路径后重试。",
    )
