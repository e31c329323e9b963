"""Record where some work stands: a checkpoint to resume from, or a line in a project's timeline."""

from __future__ import annotations

import platform
from collections.abc import Callable, Sequence

from hermes_grid import model, places
from hermes_grid.edits.demote import add_with_room
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import Filing, editable_notes, file_one, take_out
from hermes_grid.edits.hot_file import HotFile
from hermes_grid.edits.repositories import home_of_repository
from hermes_grid.edits.stating import as_allowed, close_for_guest, file_for_guest
from hermes_grid.errors import GridError
from hermes_grid.formats import hot
from hermes_grid.formats.checkpoint import checkpoint_in, means_nothing, write_checkpoint
from hermes_grid.formats.headers import require_slug, slugify
from hermes_grid.formats.masking import glimpse
from hermes_grid.formats.notes import Notes
from hermes_grid.guess import threats
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Checkpoint, Entry, Marks
from hermes_grid.outcome import Outcome
from hermes_grid.recall.checkpoints import (
    NAMELESS,
    domain_of,
    home_of,
    lacks_worktree,
    open_checkpoints,
    opens_here,
)
from hermes_grid.recall.destination import is_private_file, kept_from_guests, private_home
from hermes_grid.store import own_files
from hermes_grid.store.files import read_text
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import inert, one_line, preview

_KEPT_HOT = 3
_LARGEST_HOT_SHARE = 0.4


def leave(
    view: View, domain: str, done: str, next: str = "", paths: Sequence[str] = (), line: bool = False
) -> Outcome:
    tree = view.tree
    domain = one_line(checked_text(domain, Message("subject"))) if domain or not line else ""
    done, next_step = one_line(checked_text(done)), one_line(next.strip() and checked_text(next))
    next_step = "" if means_nothing(next_step) else next_step
    listed = ",".join(one_line(checked_text(path, Message("path"))) for path in paths)
    with editing(view, "checkpoint") as change:
        label, is_private = _label(view, domain)
        is_private = is_private or bool(private_home(view, Entry(f"{done}\n{next_step}")))
        is_line = line and not (is_private or view.caller.is_guest or view.caller.workplace)
        new = Checkpoint(tree.today(), label, done, next_step, listed or (label if is_line else ""), is_line)
        if view.caller.repositories:
            new = new._replace(worktree=tree.speaker.worktree, machine=platform.node())
        new = new._replace(job=tree.speaker.job)
        text = write_checkpoint(new, tree.settings.language)
        if view.caller.is_guest:
            close_for_guest(view, change)
            file_for_guest(view, change, Entry(text, model.OPEN if next_step else model.HISTORY, new.date))
        elif new.workplace:
            _save_apart(view, change, new, text)
        else:
            _save(view, change, new, text, is_private)
    return _finished(change)


def _save(view: View, change: Change, new: Checkpoint, text: str, is_private: bool) -> None:
    home = home_of(view, Checkpoint("", new.label, "", "", ""))
    replaced = _retire(
        view,
        change,
        lambda old: old.is_line if new.is_line else _belongs(view, old, new.label) and not old.workplace,
        replacement=text,
    )
    filing = Filing(change)
    if not (new.next_step or new.is_line):
        filing.add(home, _as_filed(view, home, Entry(text, model.HISTORY, new.date)))
        change.note("Nothing is left to do, so this went to the History of {home}.", home=home)
    elif not is_private and _put_in_memory(view, change, filing, text):
        change.note("Bookmark saved in MEMORY.md.")
    else:
        filing.add(home, _as_filed(view, home, Entry(text, model.OPEN)))
        change.note("Bookmark saved in {home}, under Open.", home=home)
    filing.save()
    for path in replaced[:1]:
        change.note("The one before it is now in the History of {path}.", path=path)


def _save_apart(view: View, change: Change, new: Checkpoint, text: str) -> None:
    """That of a worktree or a job stays out of MEMORY.md, which opens every conversation."""
    home = places.INBOX if new.job else home_of_repository(view, change, view.caller.repositories)
    _retire(view, change, lambda old: _is_own(view, old, new.label), replacement=text)
    entry = Entry(text, model.OPEN) if new.next_step else Entry(text, model.HISTORY, new.date)
    entry = entry._replace(marks=as_allowed(view.tree, Marks()))
    file_one(change, home, _as_filed(view, home, entry) if new.job else kept_from_guests(view, home, entry))
    if new.next_step:
        change.note("Bookmark saved in {home}, under Open.", home=home)
    else:
        change.note("Nothing is left to do, so this went to the History of {home}.", home=home)


def _is_own(view: View, checkpoint: Checkpoint, label: str) -> bool:
    """A job has one checkpoint, whatever each run calls it."""
    is_named = bool(checkpoint.job) or checkpoint.label.casefold() == label.casefold()
    return is_named and checkpoint.workplace == view.caller.workplace != ""


def is_orphaned(checkpoint: Checkpoint) -> bool:
    """Only the machine that had the worktree can tell that it is gone."""
    return lacks_worktree(checkpoint) and checkpoint.machine == platform.node()


def close_orphaned(view: View, change: Change) -> None:
    for path in dict.fromkeys(_retire(view, change, is_orphaned)):
        change.note("A worktree is gone, so its bookmark is now in the History of {path}.", path=path)


def _close_nearest(view: View, change: Change, label: str) -> list[str]:
    """The caller's own. Failing that, the owner may close that of one worktree or job, the oldest first."""

    def is_named(old: Checkpoint) -> bool:
        return _belongs(view, old, label, with_line=True)

    if view.caller.workplace:
        shown = [placed.checkpoint for placed in open_checkpoints(view) if opens_here(view, placed)]
        return _retire(view, change, lambda old: _is_own(view, old, label) or (old in shown and is_named(old)))
    if homes := _retire(view, change, lambda old: is_named(old) and not old.workplace):
        return homes
    others = sorted(old for _, _, old in view.checkpoints() if is_named(old))
    return _retire(view, change, lambda old: old in others[:1])


def close(view: View, domain: str) -> Outcome:
    domain = one_line(checked_text(domain, Message("subject")))
    with editing(view, "checkpoint --close") as change:
        label, _ = _label(view, domain)
        if view.caller.is_guest:
            homes = [domain] if close_for_guest(view, change) else []
        else:
            homes = _close_nearest(view, change, label)
        if not homes:
            raise GridError(
                "'{domain}' has no open bookmark. `hermes-grid resume` lists the open ones.",
                domain=preview(domain),
            )
        change.note("Closed. It is kept in the History of {homes}.", homes=homes[0])
    return _finished(change)


def _as_filed(view: View, path: str, entry: Entry) -> Entry:
    """The owner's work is for no guest, and is private if it speaks of a private subject."""
    is_exposed = private_home(view, entry) and not is_private_file(view, path)
    return kept_from_guests(view, path, entry.marked("private") if is_exposed else entry)


def _finished(change: Change) -> Outcome:
    if not (change.tree.dry_run or change.tree.caller.is_guest or change.tree.caller.is_job):
        own_files.remove(change.tree.absolute(places.PROVISIONAL))
    return outcome(change)


def _label(view: View, name: str) -> tuple[str, bool]:
    """What to call the domain, and whether it is private. A name that is no domain's is still a label."""
    if view.caller.is_guest or view.caller.repositories:
        return name, False
    tree, view = view.tree, view.for_owner()
    # A private domain's keyword must not stand in a hot file either.
    domain = view.subject_named(name) or view.subject_at(private_home(view, Entry(name)))
    if domain is None:
        return name, False
    if problem := view.problems().get(domain.path):
        raise problem.at(tree.absolute(domain.path))
    by_title = view.subject_named(domain.title)
    return domain.title if by_title and by_title.path == domain.path else domain.slug, domain.is_private


def _belongs(view: View, checkpoint: Checkpoint, label: str, *, with_line: bool = False) -> bool:
    if checkpoint.is_line and not with_line:
        return False
    if checkpoint.is_line and label == NAMELESS and not any(checkpoint.names):
        return True
    if domain := view.for_owner().subject_named(label):
        return domain_of(view, checkpoint) == domain.path
    return label.casefold() in map(str.casefold, checkpoint.names)


def _retire(
    view: View, change: Change, is_meant: Callable[[Checkpoint], bool], replacement: str = ""
) -> list[str]:
    """Move checkpoints to their domains' History, from MEMORY.md and from Open sections. Returns where to."""
    retired: list[tuple[str, Entry, Checkpoint]] = []
    if view.tree.layout.entry_files:
        memory = HotFile(change)
        found = [(part, c) for part in memory.parts() if (c := checkpoint_in(part.text)) and is_meant(c)]
        memory.remove([part for part, _ in found])
        memory.save()
        retired += [(home_of(view, checkpoint), Entry(part.text), checkpoint) for part, checkpoint in found]
    for file in dict.fromkeys(file for file, _, c in view.for_owner().checkpoints() if is_meant(c)):
        if file.kind == kinds.DOMAIN:
            waiting = (
                entry for entry in editable_notes(change, file.path).entries if entry.section == model.OPEN
            )
            meant = [(entry, c) for entry in waiting if (c := checkpoint_in(entry.text)) and is_meant(c)]
            take_out(change, file.path, [entry for entry, _ in meant])
            retired += [(file.path, entry, checkpoint) for entry, checkpoint in meant]
    filing = Filing(change)
    for path, entry, checkpoint in retired:
        if entry.text != replacement:
            closed = Entry(entry.text, model.HISTORY, checkpoint.date, marks=entry.marks.of_audience)
            filing.add(path, _as_filed(view, path, closed))
    filing.save()
    return [path for path, _, _ in retired]


def _put_in_memory(view: View, change: Change, filing: Filing, text: str) -> bool:
    if not view.tree.layout.entry_files or not view.tree.layout.is_safe(text, threats.MEMORY):
        return False
    memory = HotFile(change)
    if len(text) > memory.limit * _LARGEST_HOT_SHARE:
        return False
    others = [
        (c, part)
        for part in memory.parts()
        if (c := checkpoint_in(part.text)) and c.next_step and not c.is_line
    ]
    others.sort(key=lambda pair: pair[0].date)
    room = _KEPT_HOT if text.startswith("last:") else _KEPT_HOT - 1
    older = [pair for pair in others[:-room] if not hot.is_pinned(pair[1].text)]
    memory.remove([part for _, part in older])
    for checkpoint, part in older:
        home = home_of(view, checkpoint)
        filing.add(home, _as_filed(view, home, Entry(part.text, model.OPEN)))
    is_added = add_with_room(view, memory, text)
    memory.save()
    return is_added


def progress(view: View, project: str, text: str) -> Outcome:
    text = checked_text(text)
    with editing(view, "progress") as change:
        entry = Entry(text, model.TIMELINE, view.tree.today(), marks=as_allowed(view.tree, Marks()))
        heading = one_line(checked_text(project, Message("project")))
        in_a_domain = entry._replace(section=model.HISTORY, headings=(heading,))
        if view.caller.is_guest:
            file_for_guest(view, change, in_a_domain)
        elif view.caller.repositories:
            path = home_of_repository(view, change, view.caller.repositories)
            file_one(change, path, kept_from_guests(view, path, in_a_domain))
            change.note("Saved in {path}.", path=path)
        else:
            path, words = ensure_project(change, project), glimpse(text)
            file_one(change, path, entry)
            change.note("Added to the timeline of {path}: {words}", path=path, words=words)
    return outcome(change)


def _title(change: Change, folder: str) -> str:
    try:
        return Notes(read_text(change.tree.home, f"{places.PROJECTS}/{folder}/README.md") or "").title
    except GridError:
        return ""


def ensure_project(change: Change, project: str) -> str:
    """The path of a project's README.md, which is created if it is new."""
    name = (
        checked_text(project, Message("project")).removeprefix(f"{places.PROJECTS}/").removesuffix("/README.md")
    )
    name = name.rstrip("/")
    existing = own_files.names_in(change.tree.home, places.PROJECTS)
    folder = (
        name if name in existing else next((other for other in existing if slugify(other) == slugify(name)), "")
    )
    folder = folder or next((other for other in existing if _title(change, other) == name), "")
    is_path = "/" in name or "\\" in name or name.startswith(".")
    if is_path or not folder:
        folder = name if is_path else slugify(name) or name
        require_slug(folder)
    path = f"{places.PROJECTS}/{folder}/README.md"
    if change.read(path) is None:
        change.write(path, f"# {inert(name)}\n")
        change.note("Created the project {path}.", path=path)
    return path
