"""One of a host's settings files, edited in memory so that a refusal leaves all of them alone."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher
from typing import Any

import tomlkit

from hermes_grid.errors import GridError, about
from hermes_grid.hosts.setup import Setup
from hermes_grid.messages import Message
from hermes_grid.text.decode import Decoded


class SettingsFile:
    def __init__(self, setup: Setup, *parts: str) -> None:
        self._setup = setup
        self.path = os.path.abspath(os.path.expanduser(os.path.join(*parts)))
        self._is_toml = self.path.endswith(".toml")
        data = setup.read(self.path) or b""
        with about(self.path):
            self._decoded = Decoded(data)
        with self._refusing():
            text = self._decoded.text
            self._values: Any = tomlkit.parse(text) if self._is_toml else json.loads(text.strip() or "{}")
        self._unedited = self._text()

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        with self._refusing():
            yield self._values
            text = self._text()
            self._decoded.encode(text)
            if self._is_toml and tomlkit.parse(text).unwrap() != self._values.unwrap():
                raise ValueError("written out, the edit would change other settings")

    def save(self) -> None:
        """A file that held nothing but our settings goes with them."""
        text = self._text()
        if text == self._unedited:
            return
        if text.strip() in ("", "{}") and not os.path.islink(self.path):
            self._setup.remove(self.path)
        else:
            self._setup.write(self.path, self._decoded.encode(text))

    def _text(self) -> str:
        if self._is_toml:
            return _with_comments_of(self._decoded.text, tomlkit.dumps(self._values)).rstrip("\n") + "\n"
        indent = re.search(r"^[ \t]+", self._decoded.text, re.MULTILINE)
        text = json.dumps(self._values, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        return text.encode(errors="backslashreplace").decode()  # half an emoji is written as it was read

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except GridError as error:
            raise error.at(self.path) from None
        except (ValueError, TypeError, AttributeError, tomlkit.exceptions.TOMLKitError) as error:
            raise GridError(
                "this is not {form} with the usual sections, so nothing was changed. Mend it and try again.",
                form="TOML" if self._is_toml else Message("plain JSON, without comments,"),
                line=getattr(error, "lineno", 0) or getattr(error, "line", 0),
            ).at(self.path) from None


def put(values: dict[str, Any], section: str, name: str, fields: dict[str, Any]) -> None:
    """Among TOML's dotted keys, a table with a header of its own would take in the settings below it."""
    keys = [key for key, _ in values.body] if isinstance(values, tomlkit.TOMLDocument) else []
    if any(key and key.is_dotted() and key.key == section for key in keys):
        inline = tomlkit.inline_table()
        inline.update(fields)
        fields = inline
    values.setdefault(section, {})[name] = fields


def _with_comments_of(old: str, new: str) -> str:
    """tomlkit drops the comments below a table along with it. We write none, so they are the user's."""
    before, after = old.split("\n"), new.split("\n")
    lines = []
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after, False).get_opcodes():
        lines += after[new_start:new_end]
        lines += [line for line in before[start:end] if line.lstrip().startswith("#") and line not in after]
    return "\n".join(lines)


def drop(values: dict[str, Any], *keys: str) -> None:
    """Delete a nested key, and the sections that this leaves empty."""
    first, *rest = keys
    if first in values and rest:
        was_empty = not values[first]
        drop(values[first], *rest)
        if not (values[first] or was_empty):
            del values[first]
    elif first in values:
        del values[first]
