"""Carry out one machine's decisions on the copies that another had moved meanwhile."""

from __future__ import annotations

from contextlib import suppress

from hermes_grid.edits.editing import editing
from hermes_grid.edits.filing import by_file, take_out
from hermes_grid.edits.purge import purge
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.verdicts import close_notes
from hermes_grid.errors import GridError
from hermes_grid.formats.merging import quoted
from hermes_grid.index.cache import run_job
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.recall.decisions import overruled
from hermes_grid.store.tree import Tree


def uphold(tree: Tree, *, is_thorough: bool = True) -> list[Message]:
    found = run_job(tree, overruled, is_thorough=is_thorough)
    messages = run_job(tree, _retire_and_close) if found.outdated or found.exposed else []
    for name in {entry.key: entry.name for _, entry in found.erased}.values():
        with suppress(GridError):  # it went with an earlier one; `check` names any that is left
            run_job(tree, purge, name)
            messages.append(Message("Erased a note that you had erased on another machine."))
    return messages


def _retire_and_close(view: View) -> list[Message]:
    with editing(view, "check --fix") as change:
        found = overruled(view, is_thorough=False)
        for path, entries in by_file(found.outdated).items():
            take_out(change, path, entries)
        close_notes(view, change, [pair for pair in dict.fromkeys(found.exposed) if pair not in found.outdated])
        for _, entry in found.outdated + found.exposed:
            change.note('"{words}" now follows what you decided on another machine.', words=quoted(entry.text))
        sync_blocks(view, change, only_existing=True)
    return change.messages
