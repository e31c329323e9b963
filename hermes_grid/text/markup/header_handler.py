"""python-frontmatter, set up for the headers that people type."""

from __future__ import annotations

import re
from typing import Any

import frontmatter
from frontmatter.default_handlers import YAMLHandler

from hermes_grid.text.markup.yaml_read import load_mapping


class _TextHandler(YAMLHandler):
    """Also accepts YAML's closing dots, keeps blank lines out of a fence, and reads every value as text."""

    FM_BOUNDARY = re.compile(r"^(?:-{3,}|\.{3})[^\S\n]*(?:\n|\Z)", re.MULTILINE)

    def load(self, fm: str, **kwargs: object) -> dict[str, Any]:
        return load_mapping(fm)


HANDLER = _TextHandler()


def fields_of(header: str) -> dict[str, Any]:
    return frontmatter.parse(header, handler=HANDLER)[0]
