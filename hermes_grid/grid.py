"""The one way to the notes. Its docstrings are the manual of the Python API."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, Unpack

from hermes_grid import checks, edits, formats, hosts, recall
from hermes_grid.hosts.hermes.home import find_home
from hermes_grid.hosts.hermes.layout import HermesLayout
from hermes_grid.hosts.openclaw.layout import OpenClawLayout, is_workspace
from hermes_grid.index.cache import Rest, Result, run_job
from hermes_grid.store.caller import STRANGER, Caller
from hermes_grid.store.tree import Tree

if TYPE_CHECKING:
    from hermes_grid.checks.run import Report
    from hermes_grid.checks.status import Status
    from hermes_grid.edits.memory import HotEntry
    from hermes_grid.edits.tidy_task import TidyTask
    from hermes_grid.edits.undo import LoggedChange
    from hermes_grid.formats.marks import Stated
    from hermes_grid.index.view import View
    from hermes_grid.messages import Voice
    from hermes_grid.outcome import Outcome
    from hermes_grid.recall.domain_info import DomainInfo
    from hermes_grid.recall.resume import Opening, Resume
    from hermes_grid.recall.route import Route
    from hermes_grid.recall.search import Hit
    from hermes_grid.recall.suggest import Suggestions


class Grid:
    """A memory, as one caller may see it. It holds no state of its own, so one can serve many threads."""

    def __init__(
        self, home: str | os.PathLike[str] | None = None, caller: Caller | None = None, *, dry_run: bool = False
    ) -> None:
        self.home = find_home(home)
        self.caller = caller or Caller()
        self.dry_run = dry_run

    # For our own front ends, whose features need no method here.

    def run(
        self, job: Callable[Concatenate[View, Rest], Result], /, *args: Rest.args, **options: Rest.kwargs
    ) -> Result:
        """The job gets what the caller may see of the notes."""
        return self.run_without_index(lambda tree: run_job(tree, job, *args, **options))

    def run_without_index(
        self, job: Callable[Concatenate[Tree, Rest], Result], /, *args: Rest.args, **options: Rest.kwargs
    ) -> Result:
        """The job gets only the places and the settings, and the home may not exist yet."""
        layout = OpenClawLayout(self.home) if is_workspace(self.home) else HermesLayout(self.home)
        return job(Tree(layout, self.caller, dry_run=self.dry_run), *args, **options)

    @property
    def voice(self) -> Voice:
        """It words a message for this caller."""
        return self.run_without_index(lambda tree: tree.voice)

    # The public API.

    def route(
        self, message: str, *, budget: int | None = None, previous: str | None = None, shared: bool = False
    ) -> Route:
        """What the message loads, best first, and why.

        A short follow-up is read together with the `previous` message. `shared` gives only what any guest gets.
        """
        grid = Grid(self.home, self.caller._replace(speaker=STRANGER), dry_run=self.dry_run) if shared else self
        return grid.run(recall.route.route, message, previous or "", budget)

    def search(self, query: str, limit: int = 10, *, all: bool = False) -> list[Hit]:
        """Notes from the whole memory, best first. `all` includes retired and archived ones.

        A hit's `retired` is the day, if known, and `current` the text of which it is an earlier version.
        """
        return self.run(recall.search.search, query, limit, everything=all)

    def opening(self) -> Opening:
        """What a conversation starts with: safety limits, rules, a map of what is kept, and open work."""
        return recall.resume.Opening(self.run(recall.turn.opening_text))

    def resume(self) -> Resume:
        """The open checkpoints."""
        return self.run(recall.resume.resume)

    def domains(self) -> list[DomainInfo]:
        """Every domain."""
        return self.run(recall.domain_info.list_domains)

    def domain(self, name: str) -> DomainInfo:
        """One domain, by slug or title."""
        return self.run(recall.domain_info.describe_domain, name)

    def memory_list(self, *, user: bool = False) -> list[HotEntry]:
        """The notes in MEMORY.md. Here and in every `memory_` method, `user` means USER.md."""
        return self.run(edits.memory.list_entries, user)

    def suggest(self, name: str | None = None, *, apply: bool = False) -> Suggestions:
        """Keywords by slug, for one domain or for all, and subjects that gather in the inbox."""
        return self.run(edits.domains.suggest_keywords, name, apply)

    def tidy_task(self) -> TidyTask:
        """Notes that wait for a domain and cues, with a prompt for any model. That is empty if none waits."""
        return self.run(edits.tidy_task.tidy_task)

    def status(self) -> Status:
        """Usage, counts and faults. It works with broken settings too, and lists them as a fault."""
        return self.run(checks.status.status)

    def check(self, *, fix: bool = False) -> Report:
        """Find faults, and with `fix` mend those that are safe to mend. In Python the result also has `ok`."""
        return self.run(checks.run.check, checks.run.RULES if fix else ())

    def log(self, limit: int = 20) -> list[LoggedChange]:
        """Past changes, newest first."""
        return self.run(edits.undo.log, limit)

    def init(self, language: str | None = None, *, manifest: str | os.PathLike[str] | None = None) -> Outcome:
        """Create what is missing from the home."""
        path = os.path.abspath(manifest) if manifest else ""
        return self.run_without_index(edits.scaffold.init, language or "", path)

    def remember(
        self,
        text: str,
        *,
        domain: str | None = None,
        kind: str | None = None,
        section: str | None = None,
        replaces: str | None = None,
        cues: Sequence[str] = (),
        until: str | None = None,
        private: bool = False,
    ) -> Outcome:
        """Save a note in a domain. `replaces` holds the outdated words of a note, or its id.

        `kind` is `fact`, `rule`, `safety` or `lesson`. `cues` are other words for which the note matters, and
        `until` is its last day, as `YYYY-MM-DD`. `section` is the topic under which it stands on its page.
        """
        stated = {"kind": kind, "domain": domain, "cues": cues, "until": until, "private": private}
        return self.run(edits.remember.remember, text, replaces, everywhere=False, section=section, **stated)

    def forget(self, text: str, *, purge: bool = False, why: str = "wrong") -> Outcome:
        """Retire the note that the text or an id names, or with `purge` erase it for good."""
        return self.run(edits.purge.purge, text) if purge else self.run(edits.forget.forget, text, why)

    def mark(self, text: str, kind: str) -> Outcome:
        """Say that the note which the text or an id names is a `fact`, a `rule` or a `safety` limit."""
        return self.run(edits.verdicts.mark, text, kind)

    def make_private(self, text: str) -> Outcome:
        """Keep every note that says the text, and the domain that it names, for the owner alone."""
        return self.run(edits.verdicts.make_private, text)

    def release(self, text: str | None = None) -> Outcome:
        """Let a note load though it reads like an attack. With no text or id, `notes` lists such notes."""
        return self.run(edits.verdicts.release, text) if text else self.run(edits.verdicts.list_held_back)

    def import_notes(self, path: str | os.PathLike[str], *, domain: str | None = None) -> Outcome:
        """Bring in the notes of a list, an export or another tool's folder, less those that are known."""
        return self.run(edits.importing.import_path, os.fspath(path), domain)

    def export(self, *, json: bool = False, private: bool = False) -> str:
        """The live notes with their dates and marks, as markdown or JSON. `import_notes` reads either."""
        return self.run(edits.exporting.export, "", is_json=json, private=private)[0]

    def link(self, folder: str | os.PathLike[str]) -> Outcome:
        """Read a folder of notes where it lies, for the owner alone."""
        return self.run(edits.linking.link, os.fspath(folder))

    def unlink(self, folder: str | os.PathLike[str]) -> Outcome:
        """Stop reading a linked folder."""
        return self.run(edits.linking.unlink, os.fspath(folder))

    def checkpoint(
        self, domain: str, done: str, next: str = "", *, paths: Sequence[str] = (), line: bool = False
    ) -> Outcome:
        """Leave a bookmark to resume from. With no `next`, it goes straight to the domain's History."""
        return self.run(edits.work.leave, domain, done, next, _listed(paths), line)

    def close_checkpoint(self, domain: str) -> Outcome:
        """Move a domain's open checkpoint to its History."""
        return self.run(edits.work.close, domain)

    def progress(self, project: str, text: str) -> Outcome:
        """Add a dated line to a project's timeline, creating the project if it is new."""
        return self.run(edits.work.progress, project, text)

    def add_domain(
        self,
        slug: str,
        keywords: Sequence[str],
        *,
        title: str | None = None,
        rules: Sequence[str] = (),
        skills: Sequence[str] = (),
        projects: Sequence[str] = (),
        exceptions: Sequence[str] = (),
        priority: int | None = None,
        private: bool | None = None,
        shared: bool | None = None,
        from_inbox: bool = False,
        repositories: Sequence[str] = (),
    ) -> Outcome:
        """Create a domain's file, and list it in the index and SOUL.md. `exceptions` is the header's `not`."""
        added = _header_lists(keywords, exceptions, skills, projects)
        edit = formats.manifest.DomainEdit(title, private, priority, added, rules=_listed(rules), shared=shared)
        edit.bound = _listed(repositories)
        return self.run(edits.domains.add_domain, slug, edit, from_inbox)

    def set_domain(
        self,
        name: str,
        *,
        keywords: Sequence[str] = (),
        title: str | None = None,
        rules: Sequence[str] = (),
        skills: Sequence[str] = (),
        projects: Sequence[str] = (),
        exceptions: Sequence[str] = (),
        priority: int | None = None,
        private: bool | None = None,
        shared: bool | None = None,
        from_inbox: bool = False,
        repositories: Sequence[str] = (),
        remove_keywords: Sequence[str] = (),
        remove_exceptions: Sequence[str] = (),
        remove_skills: Sequence[str] = (),
        remove_projects: Sequence[str] = (),
        remove_repositories: Sequence[str] = (),
    ) -> Outcome:
        """Add to a domain's lists, remove from them, or change its other fields. `repositories` are folders."""
        added = _header_lists(keywords, exceptions, skills, projects)
        removed = _header_lists(remove_keywords, remove_exceptions, remove_skills, remove_projects)
        edit = formats.manifest.DomainEdit(title, private, priority, added, removed, _listed(rules), shared)
        edit.bound, edit.unbound = _listed(repositories), _listed(remove_repositories)
        return self.run(edits.domains.set_domains, {name: edit}, from_inbox)

    def rename_domain(self, name: str, slug: str) -> Outcome:
        """Rename a domain, and update the links and pointers to it."""
        return self.run(edits.relocate.rename_domain, name, slug)

    def split_domain(
        self, name: str, slug: str, sections: Sequence[str], keywords: Sequence[str], *, title: str = ""
    ) -> Outcome:
        """Move these topics of a domain to a new one with the same readers."""
        return self.run(edits.regrouping.split, name, slug, title, _listed(sections), _listed(keywords))

    def join_domains(self, name: str, into: str) -> Outcome:
        """Move a domain's notes and keywords into another with the same readers, and remove it."""
        return self.run(edits.regrouping.join, name, into)

    def archive_domain(self, name: str) -> Outcome:
        """Move a domain to knowledge/archive/, where it no longer loads."""
        return self.run(edits.relocate.archive_domain, name)

    def memory_add(self, text: str, *, user: bool = False, **stated: Unpack[Stated]) -> Outcome:
        """Add a note to MEMORY.md, making room first.

        It takes `kind`, `domain`, `section`, `cues`, `until` and `private`. A wrong value is skipped and named.
        """
        return self.run(edits.memory.add, text, user, stated)

    def memory_replace(self, old: str, new: str, *, user: bool = False, **stated: Unpack[Stated]) -> Outcome:
        """Replace the whole note that holds `old`, and keep it as an earlier version. Fields as above."""
        return self.run(edits.memory.replace, old, new, user, stated)

    def memory_remove(self, text: str, *, user: bool = False, why: str = "wrong") -> Outcome:
        """Retire the whole note that holds the text. With `why="room"` it is only demoted."""
        return self.run(edits.memory.remove, text, user, why)

    def memory_pin(self, text: str, *, user: bool = False) -> Outcome:
        """Keep a note from being demoted."""
        return self.run(edits.memory.set_pin, text, user, pinned=True)

    def memory_unpin(self, text: str, *, user: bool = False) -> Outcome:
        """Let a note be demoted again."""
        return self.run(edits.memory.set_pin, text, user, pinned=False)

    def memory_restore(self, text: str, *, user: bool = False) -> Outcome:
        """Bring a demoted note back to the hot file that it came from."""
        return self.run(edits.memory.restore, text, user)

    def memory_split(self, *, user: bool = False) -> Outcome:
        """Put a § between notes that have none."""
        return self.run(edits.memory.split, user)

    def tidy(self, plan: Mapping[str, Any] | str) -> Outcome:
        """Check and apply the answer to `tidy_task`: the plan itself, or text that holds it as JSON."""
        return self.run(edits.tidy.tidy, plan)

    def demote(self) -> Outcome:
        """Move older notes out of a hot file that is too full."""
        return self.run(edits.demote.demote)

    def sync(self) -> Outcome:
        """Regenerate the blocks in SOUL.md and the index."""
        return self.run(edits.sync.sync)

    def distill(self) -> Outcome:
        """Keep what the user asked Hermes to remember in new conversations, word for word."""
        return self.run(hosts.hermes.distill.distill)

    def undo(self, id: int | None = None) -> Outcome:
        """Take back the last change, or the one with this id."""
        return self.run(edits.undo.undo, id)


def _listed(values: Sequence[str]) -> list[str]:
    """A lone string is one value, not a list of characters."""
    return [values] if isinstance(values, str) else list(values)


def _header_lists(*lists: Sequence[str]) -> dict[str, list[str]]:
    return dict(zip(("keywords", "not", "skills", "projects"), map(_listed, lists), strict=True))
