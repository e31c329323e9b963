"""Keep the generated blocks and the hot files in step with the front matter."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.blocks import current_domains, note_skipped, soul_text, write_blocks
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import Filing
from hermes_grid.edits.hot_file import HotFile, kept_marks
from hermes_grid.errors import GridError, about
from hermes_grid.formats.checkpoint import checkpoint_in
from hermes_grid.formats.generated import NO_BLOCK, TRIGGERS, GeneratedBlock
from hermes_grid.formats.hot import pointer_target
from hermes_grid.index.view import View
from hermes_grid.model import Entry, Subject
from hermes_grid.outcome import Outcome
from hermes_grid.recall.checkpoints import domain_of
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.writer import Change


def sync(view: View) -> Outcome:
    with editing(view, "sync") as change:
        for path in sync_blocks(view, change):
            change.note("Updated the list of subjects in {path}.", path=path)
        for path, error in view.problems().items():
            if path.startswith(places.DOMAINS):
                note_skipped(change, error.at(path))
        if not change.messages:
            change.note("Everything is already in step.")
    return outcome(change)


def switch_soul_block(view: View, *, is_wanted: bool) -> Outcome:
    """It tells the model to use our tools. Once taken out, it stays out until it is wanted again."""
    with editing(view, "sync") as change:
        text = change.read(places.SOUL) or ""
        if is_wanted and NO_BLOCK in text:
            change.write(places.SOUL, text.replace(f"{NO_BLOCK}\n", "").replace(NO_BLOCK, ""))
            sync_blocks(view, change)
        elif not is_wanted:
            with about(view.tree.absolute(places.SOUL)):
                block = GeneratedBlock(text, TRIGGERS)
            if block.exists:
                current = GeneratedBlock(soul_text(view.tree, text, current_domains(view)) or text, TRIGGERS)
                change.write(places.SOUL, block.replaced_by(NO_BLOCK, current.inside))
                change.note("Took our instructions out of SOUL.md. Your own lines stay.")
    return outcome(change)


def sync_blocks(view: View, change: Change, *, only_existing: bool = False, leave: str = "") -> list[str]:
    """Returns the files that changed."""
    domains = current_domains(view, change)
    updated = write_blocks(change, domains, only_existing=only_existing, leave=leave)
    _keep_private_out(view, change, domains)
    return updated


def _keep_private_out(view: View, change: Change, domains: list[Subject]) -> None:
    """Group chats receive the hot files too."""
    tree = view.tree
    private = {domain.path for domain in domains if domain.is_private}
    if not (private or any(entry.marks.is_private for entry in kept_marks(change).values())):
        return
    destinations = Destinations(view)
    for hot_path in tree.layout.entry_files:
        try:
            file = HotFile(change, user=hot_path == tree.layout.user_file)
            pointer = file.pointer_lines
            file.set_pointer([line for line in pointer if pointer_target(line) not in private])
            owners = ((part, domain_of(view, c)) for part in file.parts() if (c := checkpoint_in(part.text)))
            moved = [(part, owner) for part, owner in owners if owner in private]
            notes = {part: file.leaving(part.block) for part in file.parts()}
            homes = {part: _private_home(destinations, entry, private) for part, entry in notes.items()}
            file.remove([part for part, _ in moved] + [part for part in notes if homes[part]])
            file.save()
        except GridError as error:
            note_skipped(change, error)
            continue
        if file.pointer_lines != pointer:
            change.note("Took a private subject out of the pointer in {file}.", file=file.name)
        filing = Filing(change)
        for part, path in moved:
            filing.add(path, Entry(part.text, model.OPEN))
            change.note("Moved a private bookmark from {file} to {path}.", file=file.name, path=path)
        for part, entry in notes.items():
            if path := homes[part]:
                filing.add(path, entry.demoted())
                change.note("Moved a private note from {file} to {path}.", file=file.name, path=path)
        filing.save()


def _private_home(destinations: Destinations, entry: Entry, private: set[str]) -> str:
    """Where a hot entry goes if it was stated to be private, or to belong in a private domain."""
    path = destinations.stated(entry.marks)
    return path if path in private else places.INBOX if entry.marks.is_private else ""
