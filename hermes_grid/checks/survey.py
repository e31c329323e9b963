"""Everything that the rules look at, read once."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from functools import cached_property, wraps
from typing import TypeVar, cast

from hermes_grid import model, places
from hermes_grid.checks.finding import Finding
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.generated import BLOCKS, GeneratedBlock
from hermes_grid.formats.headers import skill_folder
from hermes_grid.formats.hot import is_pointer
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Subject
from hermes_grid.store import history, own_files
from hermes_grid.store.files import read_bytes
from hermes_grid.store.history import Record
from hermes_grid.text.decode import Decoded
from hermes_grid.text.plain import preview

_ALLOW = re.compile(r"hermes-grid:allow((?:[ ,]+[a-z][a-z-]*[a-z])*)")
_WEEK = 7 * 86400
_Result = TypeVar("_Result")


class Survey:
    def __init__(self, view: View) -> None:
        self.view = view
        self.tree = view.tree
        self.hot_files = self.tree.layout.entry_files
        self._decoded: dict[str, Decoded | None] = {}
        self._lines: dict[str, list[str]] = {}
        self._shared: dict[object, object] = {}

    @cached_property
    def problems(self) -> dict[str, GridError]:
        """The files that could not be read or understood."""
        return self.view.problems()

    @cached_property
    def domains(self) -> list[Subject]:
        return self.view.domains()

    @cached_property
    def skills(self) -> list[Subject]:
        """The user's skills. Those that come with Hermes are its own business."""
        manifest = own_files.load_text(self.tree.home, f"{places.SKILLS}/.bundled_manifest")
        bundled = {line.partition(":")[0].strip() for line in manifest.splitlines()}
        skills = self.view.subjects(self.view.files(kinds.SKILL)).values()
        return [skill for skill in skills if not {skill.title, skill_folder(skill.path)} & bundled]

    @cached_property
    def paths(self) -> list[str]:
        """Every markdown file that is the user's."""
        files = self.view.files(kinds.SOUL, kinds.HOT, kinds.DOMAIN, kinds.PAGE, kinds.ARCHIVED)
        paths = [file.path for file in files] + [skill.path for skill in self.skills]
        return sorted([*paths, *filter(self.tree.exists, (places.INDEX, places.HOT_MARKS, places.ERASED))])

    @cached_property
    def entries(self) -> list[tuple[str, Entry]]:
        """The entries that can reach the agent: hot ones and those of domains."""
        return sorted(self.view.all_entries(kinds.HOT, kinds.DOMAIN), key=lambda pair: (pair[0], pair[1].start))

    @cached_property
    def is_soul_reset(self) -> bool:
        was_set_up = self.tree.exists(places.DIRECTORY) or self.tree.exists(places.INDEX)
        return was_set_up and self.tree.layout.is_stock_soul(self.text(places.SOUL))

    def decoded(self, path: str) -> Decoded | None:
        if path not in self._decoded:
            try:
                data = read_bytes(self.tree.home, path)
                self._decoded[path] = None if data is None else Decoded(data)
            except GridError:
                self._decoded[path] = None
        return self._decoded[path]

    def text(self, path: str) -> str:
        decoded = self.decoded(path)
        return decoded.text if decoded else ""

    def own_text(self, path: str) -> str:
        """The text without any generated block."""
        try:
            return GeneratedBlock(self.text(path), BLOCKS[path]).outside if path in BLOCKS else self.text(path)
        except GridError:
            return self.text(path)

    def hot_entries(self, path: str) -> list[Entry]:
        return [entry for entry in hot.read_entries(self.text(path)) if not is_pointer(entry.text)]

    def foreign_source(self, path: str, line: int) -> str:
        """The import or the folder of pages that the line came with. Empty if it was written for this agent."""
        file = self.view.file_at(path)
        entry = self.view.entry_on(file, line) if file else None
        if entry and entry.marks.source == model.IMPORTED:
            return entry.marks.origin or path
        is_foreign = file and file.kind in (kinds.PAGE, kinds.ARCHIVED, kinds.SKILL)
        own_folders = (places.OLDER, *self.tree.layout.note_folders)
        is_agents = path.startswith(tuple(f"{folder}/" for folder in own_folders))
        if is_agents or not is_foreign:
            return ""
        return "/".join(path.split("/")[:-1][:2]) or path

    def line_with(self, path: str, text: str) -> int:
        return self.text(path).partition(text)[0].count("\n") + 1 if text in self.text(path) else 1

    def quote(self, path: str, line: int, text: str) -> str:
        """Text from a line, for a message. Nothing is repeated from a line that holds a credential."""
        return "…" if holds_credential(self._line(path, line)) else preview(text, 60)

    def is_switched_off(self, finding: Finding) -> bool:
        """In settings, or by `hermes-grid:allow RULE` on the line or alone on the line above."""
        if finding.rule in self.tree.settings.ignore_rules:
            return True
        path = finding.path[len(self.tree.home) + 1 :].replace("\\", "/")
        if not path.endswith(".md") or not self.decoded(path):
            return False
        above, line = self._line(path, finding.line - 1), self._line(path, finding.line)
        marks = _ALLOW.findall(line)
        if above.lstrip().startswith(("<!--", "# hermes-grid")):
            marks += _ALLOW.findall(above)
        return any(not names or finding.rule in re.split("[ ,]+", names) for names in marks)

    def _line(self, path: str, number: int) -> str:
        """Empty if the file has no such line."""
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        lines = self._lines[path]
        return lines[number - 1] if 1 <= number <= len(lines) else ""


def shared(work: Callable[[Survey], _Result]) -> Callable[[Survey], _Result]:
    """For work that several rules need: it is done once for each survey. It must not return an iterator."""

    @wraps(work)
    def once(survey: Survey) -> _Result:
        if work not in survey._shared:
            survey._shared[work] = work(survey)
        return cast(_Result, survey._shared[work])

    return once


def soul_edits(home: str) -> list[Record]:
    """Others' edits to SOUL.md in the last week that still stand, newest first."""
    records = history.read_records(home)
    undone = history.undone_ids(records)
    recent = (r for r in records if r.is_observed and r.id not in undone and time.time() - r.time < _WEEK)
    return [record for record in recent if any(step.path == places.SOUL for step in record.steps)]
