"""Everything that the checks look at, read once."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from hermes_grid.documents import hot
from hermes_grid.documents.generated import BLOCKS, GeneratedBlock
from hermes_grid.documents.pointer import is_pointer
from hermes_grid.documents.records import Entry, Subject
from hermes_grid.documents.skill import skill_folder
from hermes_grid.errors import GridError
from hermes_grid.health.finding import RULES, Finding
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.store import own_files, places
from hermes_grid.store.files import read_bytes
from hermes_grid.text.decode import Decoded
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import holds_credential

_ALLOW = re.compile(r"hermes-grid:allow((?:[ ,]+[a-z][a-z-]*[a-z])*)")


class Survey:
    def __init__(self, view: View) -> None:
        self.view = view
        self.tree = view.tree
        self.problems = view.problems()
        self.domains = view.domains()
        self.hot_files = self.tree.layout.entry_files
        self._decoded: dict[str, Decoded | None] = {}
        self._lines: dict[str, list[str]] = {}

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
        if self.tree.exists(places.INDEX):
            paths.append(places.INDEX)
        return sorted(paths)

    @cached_property
    def entries(self) -> list[tuple[str, Entry]]:
        """The entries that can reach the agent: hot ones and those of domains."""
        return sorted(self.view.all_entries(kinds.HOT, kinds.DOMAIN), key=lambda pair: (pair[0], pair[1].start))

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

    def line_with(self, path: str, text: str) -> int:
        return self.text(path).partition(text)[0].count("\n") + 1 if text in self.text(path) else 1

    def quote(self, path: str, line: int, text: str) -> str:
        """Text from a line, for a message. Nothing is repeated from a line that holds a credential."""
        return "…" if holds_credential("".join(self._lines_of(path)[line - 1 : line])) else preview(text, 60)

    def finding(self, rule: str, path: str, line: int, english: str, chinese: str) -> Finding:
        message = self.tree.say(english, chinese)
        return Finding(rule, RULES[rule].severity, self.tree.absolute(path), max(line, 1), message)

    def is_switched_off(self, finding: Finding) -> bool:
        """In settings, or by `hermes-grid:allow RULE` on the line or alone on the line above."""
        if finding.rule in self.tree.settings.ignore_rules:
            return True
        path = finding.path[len(self.tree.home) + 1 :].replace("\\", "/")
        if not path.endswith(".md") or not self.decoded(path):
            return False
        lines = self._lines_of(path)
        above, line = (
            "".join(lines[max(number - 1, 0) : number]) for number in (finding.line - 1, finding.line)
        )
        marks = _ALLOW.findall(
            line + (f"\n{above}" if above.lstrip().startswith(("<!--", "# hermes-grid")) else "")
        )
        return any(not names or finding.rule in re.split("[ ,]+", names) for names in marks)

    def _lines_of(self, path: str) -> list[str]:
        if path not in self._lines:
            self._lines[path] = self.text(path).split("\n")
        return self._lines[path]


Check = Callable[[Survey], Iterator[Finding]]
