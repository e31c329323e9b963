"""The one API that every front end calls.

Routing runs before every reply, and its cost is start-up time. So every other job is imported late.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, TypeVar, Unpack

from hermes_grid.hermes.home import find_home
from hermes_grid.hermes.layout import HermesLayout
from hermes_grid.index.cache import with_view
from hermes_grid.openclaw import OpenClawLayout, is_workspace
from hermes_grid.recall.route import Route
from hermes_grid.recall.turn import Conversation, opening_text, take_turn
from hermes_grid.store.backlog import is_behind
from hermes_grid.store.layout import Layout
from hermes_grid.store.speaker import STRANGER
from hermes_grid.store.tree import Tree

if TYPE_CHECKING:
    from hermes_grid.actions.hot.memory import HotEntry
    from hermes_grid.actions.tidy.task import TidyTask
    from hermes_grid.actions.undo import LoggedChange
    from hermes_grid.health.check import Report
    from hermes_grid.index.view import View
    from hermes_grid.outcome import Outcome
    from hermes_grid.overview.status import Status
    from hermes_grid.recall.domain_info import DomainInfo
    from hermes_grid.recall.resume import Opening, Resume
    from hermes_grid.recall.search import Hit
    from hermes_grid.recall.suggest import Suggestions

Result = TypeVar("Result")


class Stated(TypedDict, total=False):
    kind: str | None
    domain: str | None
    cues: Sequence[str]
    until: str | None
    private: bool


class Grid:
    """A memory tree. It holds no state of its own, so one instance can serve many threads."""

    def __init__(self, home: str | os.PathLike[str] | None = None, *, dry_run: bool = False) -> None:
        self.home = find_home(home)
        self.dry_run = dry_run

    def init(self, language: str | None = None, *, manifest: str | os.PathLike[str] | None = None) -> Outcome:
        """Create what is missing from the tree."""
        from hermes_grid.actions.scaffold import init

        return init(self._tree(), language or "", os.path.abspath(manifest) if manifest else "")

    def route(
        self, message: str, *, budget: int | None = None, previous: str | None = None, shared: bool = False
    ) -> Route:
        """What the message loads, and why. A short follow-up is read together with the `previous` message.

        `shared` gives only what any guest would get.
        """
        tree, conversation = self._tree(), Conversation(previous=previous or "")
        if shared:
            tree.speaker = STRANGER
        return with_view(tree, lambda view: Route(take_turn(view, message, conversation, budget).context))

    def opening(self) -> Opening:
        """What a conversation starts with: standing rules, a map of what is kept, and open work."""
        from hermes_grid.recall.resume import Opening

        return Opening(self._run(opening_text))

    def search(self, query: str, limit: int = 10, *, all: bool = False) -> list[Hit]:
        """Entries from the whole tree, best first. `all` includes superseded and archived text."""
        from hermes_grid.recall.search import search

        return self._run(lambda view: search(view, query, limit, everything=all))

    def remember(
        self,
        text: str,
        *,
        domain: str | None = None,
        kind: str | None = None,
        replaces: str | None = None,
        cues: Sequence[str] = (),
        until: str | None = None,
        private: bool = False,
    ) -> Outcome:
        """File a note in the cold layer. Cues are other words for which it matters."""
        from hermes_grid.actions.cold.remember import remember

        stated = {"kind": kind, "domain": domain, "cues": cues, "until": until, "private": private}
        return self._run(lambda view: remember(view, text, replaces, stated))

    def mark(self, text: str, kind: str) -> Outcome:
        """Say, as the owner, that the note which the text or an id names is a fact, rule or safety limit."""
        from hermes_grid.actions.verdicts import mark

        return self._run(lambda view: mark(view, text, kind))

    def make_private(self, text: str) -> Outcome:
        """Keep every note that says the text, and the domain that it names, for the owner alone."""
        from hermes_grid.actions.privacy import make_private

        return self._run(lambda view: make_private(view, text))

    def release(self, text: str | None = None) -> Outcome:
        """Let a note load though it reads like an attack. With no text or id, list such notes."""
        from hermes_grid.actions.verdicts import list_held_back, release

        return self._run(lambda view: release(view, text) if text else list_held_back(view))

    def import_notes(self, path: str | os.PathLike[str], *, domain: str | None = None) -> Outcome:
        """Bring in the facts of a list, an export or another tool's folder, less those that are known."""
        from hermes_grid.actions.importing.bring_in import import_path

        return self._run(lambda view: import_path(view, os.fspath(path), domain))

    def link(self, folder: str | os.PathLike[str]) -> Outcome:
        """Read a folder of notes where it lies, for the owner alone."""
        from hermes_grid.actions.importing.link import link

        return self._run(lambda view: link(view, os.fspath(folder)))

    def unlink(self, folder: str | os.PathLike[str]) -> Outcome:
        """Stop reading a linked folder."""
        from hermes_grid.actions.importing.link import unlink

        return self._run(lambda view: unlink(view, os.fspath(folder)))

    def forget(self, text: str, *, purge: bool = False, why: str = "wrong") -> Outcome:
        """Retire the note that the text or an id names, or erase it for good."""
        from hermes_grid.actions.cold import purge as purging
        from hermes_grid.actions.revising.forget import forget

        return self._run(lambda view: purging.purge(view, text) if purge else forget(view, text, why))

    def checkpoint(
        self, domain: str, done: str, next: str = "", *, paths: Sequence[str] = (), line: bool = False
    ) -> Outcome:
        """Leave a bookmark to resume from. With no `next`, it goes straight to the domain's History."""
        from hermes_grid.actions.hot.checkpoint import leave

        return self._run(lambda view: leave(view, domain, done, next, _listed(paths), line))

    def close_checkpoint(self, domain: str) -> Outcome:
        """Move a domain's open checkpoint to its History."""
        from hermes_grid.actions.hot.checkpoint import close

        return self._run(lambda view: close(view, domain))

    def resume(self) -> Resume:
        """What is open."""
        from hermes_grid.recall.resume import resume

        return self._run(resume)

    def progress(self, project: str, text: str) -> Outcome:
        """Add a dated line to a project's timeline, creating the project if it is new."""
        from hermes_grid.actions.cold.progress import progress

        return self._run(lambda view: progress(view, project, text))

    def domains(self) -> list[DomainInfo]:
        """Every domain."""
        from hermes_grid.recall.domain_info import list_domains

        return self._run(list_domains)

    def domain(self, name: str) -> DomainInfo:
        """One domain, by slug or title."""
        from hermes_grid.recall.domain_info import describe_domain

        return self._run(lambda view: describe_domain(view, name))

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
    ) -> Outcome:
        """Create a domain's file, and list it in the index and SOUL.md."""
        from hermes_grid.actions.domains.edit import add_domain
        from hermes_grid.documents.manifest import DomainEdit

        added = _header_lists(keywords, exceptions, skills, projects)
        edit = DomainEdit(title, private, priority, added, rules=_listed(rules), shared=shared)
        return self._run(lambda view: add_domain(view, slug, edit, from_inbox))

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
        remove_keywords: Sequence[str] = (),
        remove_exceptions: Sequence[str] = (),
        remove_skills: Sequence[str] = (),
        remove_projects: Sequence[str] = (),
    ) -> Outcome:
        """Add to a domain's lists, remove from them, or change its other fields."""
        from hermes_grid.actions.domains.edit import set_domains
        from hermes_grid.documents.manifest import DomainEdit

        added = _header_lists(keywords, exceptions, skills, projects)
        removed = _header_lists(remove_keywords, remove_exceptions, remove_skills, remove_projects)
        edit = DomainEdit(title, private, priority, added, removed, _listed(rules), shared)
        return self._run(lambda view: set_domains(view, {name: edit}, from_inbox))

    def rename_domain(self, name: str, slug: str) -> Outcome:
        """Rename a domain, and update the links and pointers to it."""
        from hermes_grid.actions.domains.relocate import rename_domain

        return self._run(lambda view: rename_domain(view, name, slug))

    def archive_domain(self, name: str) -> Outcome:
        """Move a domain to knowledge/archive/, where it no longer loads."""
        from hermes_grid.actions.domains.relocate import archive_domain

        return self._run(lambda view: archive_domain(view, name))

    def suggest(self, name: str | None = None, *, apply: bool = False) -> Suggestions:
        """Keywords for one domain or for all, and subjects gathering in the inbox."""
        from hermes_grid.actions.domains.adopt_keywords import suggest_keywords

        return self._run(lambda view: suggest_keywords(view, name, apply))

    def tidy_task(self) -> TidyTask:
        """Notes that wait for a domain and cues, with a prompt that any language model can answer."""
        from hermes_grid.actions.tidy.task import tidy_task

        return self._run(tidy_task)

    def tidy(self, plan: Mapping[str, Any] | str) -> Outcome:
        """Check and apply the answer to a task: the plan itself, or text that holds it as JSON."""
        from hermes_grid.actions.tidy.apply import tidy

        return self._run(lambda view: tidy(view, plan))

    def memory_list(self, *, user: bool = False) -> list[HotEntry]:
        """The entries of MEMORY.md, or of USER.md."""
        from hermes_grid.actions.hot.memory import list_entries

        return self._run(lambda view: list_entries(view.tree, user))

    def memory_add(self, text: str, *, user: bool = False, **stated: Unpack[Stated]) -> Outcome:
        """Add a hot entry, making room first. What is stated about it goes with it when it is demoted."""
        from hermes_grid.actions.hot.memory import add

        return self._run(lambda view: add(view, text, user, _known(stated)))

    def memory_replace(self, old: str, new: str, *, user: bool = False, **stated: Unpack[Stated]) -> Outcome:
        """Replace the whole entry that holds `old`, which is kept as an earlier version."""
        from hermes_grid.actions.hot.memory import replace

        return self._run(lambda view: replace(view, old, new, user, _known(stated)))

    def memory_remove(self, text: str, *, user: bool = False, why: str = "wrong") -> Outcome:
        """Retire the whole entry that holds the text. If it only has to make `room`, it is demoted."""
        from hermes_grid.actions.hot.memory import remove

        return self._run(lambda view: remove(view, text, user, why))

    def memory_pin(self, text: str, *, user: bool = False) -> Outcome:
        """Keep an entry from being demoted."""
        from hermes_grid.actions.hot.memory import set_pin

        return self._run(lambda view: set_pin(view, text, user, pinned=True))

    def memory_unpin(self, text: str, *, user: bool = False) -> Outcome:
        """Let an entry be demoted again."""
        from hermes_grid.actions.hot.memory import set_pin

        return self._run(lambda view: set_pin(view, text, user, pinned=False))

    def memory_restore(self, text: str, *, user: bool = False) -> Outcome:
        """Bring a demoted entry back to the hot file that it came from."""
        from hermes_grid.actions.hot.memory import restore

        return self._run(lambda view: restore(view, text, user))

    def memory_split(self, *, user: bool = False) -> Outcome:
        """Turn notes with no § between them into separate entries."""
        from hermes_grid.actions.hot.memory import split

        return self._run(lambda view: split(view, user))

    def demote(self) -> Outcome:
        """Move older entries out of a hot file that is too full."""
        from hermes_grid.actions.hot.demote import demote

        return self._run(demote)

    def sync(self) -> Outcome:
        """Regenerate the blocks in SOUL.md and the index."""
        from hermes_grid.actions.domains.sync import sync

        return self._run(sync)

    def status(self) -> Status:
        """Usage, counts and faults. It works with broken settings too, and lists them as a fault."""
        from hermes_grid.overview.status import status

        return self._run(status, forgives_settings=True)

    def check(self, *, fix: bool = False) -> Report:
        """Find faults, and with `fix` mend those that are safe to mend."""
        from hermes_grid.health.check import RULES, check

        return self._run(lambda view: check(view, RULES if fix else ()), forgives_settings=True)

    def log(self, limit: int = 20) -> list[LoggedChange]:
        """Past changes, newest first."""
        from hermes_grid.actions.undo import log

        return self._run(lambda view: log(view.tree, limit), forgives_settings=True)

    def undo(self, id: int | None = None) -> Outcome:
        """Take back the last change, or the one with this id."""
        from hermes_grid.actions.undo import undo

        return self._run(lambda view: undo(view, id))

    def distill(self) -> Outcome:
        """Keep what the user asked to have remembered in new conversations, word for word."""
        from hermes_grid.hermes.distill import distill

        return self._run(distill)

    def _tree(self, *, forgives_settings: bool = False) -> Tree:
        return Tree(layout_of(self.home), dry_run=self.dry_run, forgives_settings=forgives_settings)

    def _read(self, job: Callable[[View], Result]) -> Result:
        """For a turn, which never changes a markdown file, even to finish an interrupted change."""
        return with_view(self._tree(), job)

    def _run(self, job: Callable[[View], Result], *, forgives_settings: bool = False) -> Result:
        tree = self._tree(forgives_settings=forgives_settings)
        tree.require_home()
        if not self.dry_run and is_behind(self.home):
            from hermes_grid.store.writer import catch_up

            catch_up(tree)
        return with_view(tree, job)


def layout_of(home: str) -> Layout:
    return OpenClawLayout(home) if is_workspace(home) else HermesLayout(home)


def _known(stated: Stated) -> Stated:
    """A misspelt `private` must not pass in silence."""
    for name in stated.keys() - Stated.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument '{name}'")
    return stated


def _listed(values: Sequence[str]) -> list[str]:
    """A lone string is one value, not a list of characters."""
    return [values] if isinstance(values, str) else list(values)


def _header_lists(*lists: Sequence[str]) -> dict[str, list[str]]:
    return dict(zip(("keywords", "not", "skills", "projects"), map(_listed, lists), strict=True))
