"""A rule's examples: files to lay over a new tree that has one domain, `nas`. Join them with `+`.

The tests plant them and docs/checks.md shows them. One that needs a mode, a clock or a hook is
written in words instead, and has its case in benchmarks/faults.py.
"""

from __future__ import annotations

from dataclasses import dataclass

from hermes_grid import places
from hermes_grid.text.markdown import SEPARATOR

NAS = places.domain_path("nas")


@dataclass(frozen=True)
class File:
    path: str
    content: str | bytes
    encoding: str = "utf-8"
    times: int = 1  # how often the content is repeated
    is_appended: bool = False

    @property
    def data(self) -> bytes:
        content = self.content * self.times
        return content if isinstance(content, bytes) else content.encode(self.encoding)


class Sync:
    """Run `hermes-grid sync`, without which a change of domains would raise `stale-block` too."""


Steps = list[File | Sync]

Example = Steps | str


SYNC: Steps = [Sync()]


def write(path: str, content: str | bytes, *, encoding: str = "utf-8", times: int = 1) -> Steps:
    return [File(path, content, encoding, times)]


def append(path: str, text: str, *, times: int = 1) -> Steps:
    return [File(path, text, times=times, is_appended=True)]


def memory(*entries: str) -> Steps:
    return write(places.MEMORY, SEPARATOR.join(entries))


def notes(*entries: str) -> Steps:
    """More entries in the `nas` domain."""
    return append(NAS, "".join(f"- {entry}\n" for entry in entries))


def domain(slug: str, header: str, body: str = "It is grey.") -> Steps:
    return write(places.domain_path(slug), f"---\n{header}\n---\n{body}") + SYNC


def skill(name: str, body: str) -> Steps:
    return write(f"{places.SKILLS}/{name}/SKILL.md", f"---\nname: {name}\n---\n{body}")
