"""The one exception that callers need to catch."""

from __future__ import annotations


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


class about:  # noqa: N801 (it reads as a function, like contextlib.suppress)
    """`with about(path):` makes any GridError inside name that file."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, GridError):
            raise error.at(self.path) from None
