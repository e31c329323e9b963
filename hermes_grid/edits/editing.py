"""What every action shares: a change made on a fresh index, checked input, and the outcome."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from hermes_grid import places
from hermes_grid.edits.blocks import current_domains, write_blocks
from hermes_grid.edits.hot_file import drop_departed, move_old_marks
from hermes_grid.edits.outside_edits import record_edits
from hermes_grid.errors import GridError
from hermes_grid.formats.erased import Erased
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.outcome import Outcome
from hermes_grid.store import page_copies
from hermes_grid.store.own_files import load_text
from hermes_grid.store.writer import Change, changing
from hermes_grid.text.decode import plain_newlines
from hermes_grid.text.fold import fold
from hermes_grid.text.plain import require_within_limit

_TEXT = Message("text")


@contextmanager
def editing(view: View, command: str) -> Iterator[Change]:
    move_old_marks(view.tree)
    with changing(view.tree, command) as change:
        view.refresh()  # another writer may have gone first while we waited
        if change.usage.is_first_look:
            change.usage.see_entries([entry.text for _, entry in view.for_owner().all_entries(kinds.HOT)])
        change.final_keys = view.final_keys()
        change.is_erased = Erased(load_text(view.tree.home, places.ERASED)).day_of
        yield change
        drop_departed(change)
        if change.has_new_domain:
            write_blocks(change, current_domains(view, change), only_existing=False)
        if change.record.is_kept and not view.tree.dry_run:  # our write replaces the copy of what was last seen
            pages = (path for path in change.edited() if path.startswith(places.DOMAINS))
            record_edits(view, [path for path in pages if page_copies.differs(view.tree.home, path)])


def outcome(change: Change, *advice: Message) -> Outcome:
    """Advice is shown with the change's messages, but not kept in the log."""
    tree, record = change.tree, change.record
    changed = [tree.absolute(step.path) for step in record.steps]
    return Outcome(
        [*change.messages, *advice], tree.voice, changed, record.id or None, tree.dry_run, change.revised
    )


def checked_text(text: str, called: Message = _TEXT) -> str:
    require_within_limit(text)
    if not fold(text).strip():
        raise GridError("the {field} is empty. Give some text.", field=called)
    if "\0" in text or (not text.isascii() and text.encode("utf-8", "ignore").decode() != text):
        raise GridError(
            "the {field} has bytes that are not text. Set your terminal to UTF-8 and try again.", field=called
        )
    return plain_newlines(text).strip()
