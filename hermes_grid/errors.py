"""The one exception that callers need to catch."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from hermes_grid.messages import Message, Voice

_WINDOWS_FILE_IN_USE = (5, 32, 33)


class GridError(Exception):
    """A refusal that names its cause and remedy. `str()` gives the English wording."""

    def __init__(self, reason: Message | str, /, *, line: int = 0, **values: object) -> None:
        self.reason = reason if isinstance(reason, Message) else Message(reason, **values)
        self.line = line
        super().__init__(self.message("en"))

    def message(self, language: str) -> str:
        return Voice(language).say(self.reason)

    def at(self, path: str) -> GridError:
        """The same error, led by the file it is about."""
        place = f"{path}:{self.line}" if self.line else path
        return GridError("{place}: {reason}", place=place, reason=self.reason, line=self.line)

    def __reduce__(self) -> tuple[object, ...]:
        """The default would pass the worded text back in as a template."""
        return type(self), (self.reason,), vars(self)

    def stored(self) -> str:
        import json  # a warm route stores nothing

        return json.dumps([self.reason.as_json(), self.line])

    @staticmethod
    def restored(stored: str) -> GridError:
        import json  # and seldom meets a broken file

        reason, line = json.loads(stored)
        return GridError(Message.from_json(reason), line=line)


@contextmanager
def about(path: str) -> Iterator[None]:
    """Make any GridError inside name that file."""
    try:
        yield
    except GridError as error:
        raise error.at(path) from None


def explain(error: OSError) -> GridError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return GridError("the disk is full. Free some space and try again.")
    if getattr(error, "winerror", None) in _WINDOWS_FILE_IN_USE:
        return GridError("another program has it open, or it is protected. Close that program and try again.")
    if error.errno == errno.EROFS:
        return GridError(
            "the disk is read-only, or a sandbox forbids writing here. An agent can save with its "
            "`remember` tool instead."
        )
    if error.errno in (errno.EACCES, errno.EPERM):
        return GridError(
            "{strerror}. Run this as the file's owner, or change its permissions.", strerror=error.strerror
        )
    return GridError("{strerror}. Check the path and try again.", strerror=error.strerror or error)
