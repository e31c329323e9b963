"""Erase an entry for good: from the files, the cache and the undo history."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import by_file, editable_notes, rewrite, take_out
from hermes_grid.actions.cold.traces import Traces
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import take_out_hot
from hermes_grid.actions.hot.kept_marks import kept_marks, save_marks
from hermes_grid.actions.hot.pointer import unname_in_pointers
from hermes_grid.actions.revising.choose import (
    NoMatchError,
    editable_entries,
    has_id,
    matching,
    nothing_holds,
    several_fit,
)
from hermes_grid.actions.revising.forget import NOT_EDITED
from hermes_grid.actions.revising.revise import not_ours_to_edit
from hermes_grid.documents.records import Entry
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, verbatim
from hermes_grid.outcome import Outcome
from hermes_grid.recall.versions import versions_before
from hermes_grid.store import history
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import masked
from hermes_grid.text.signs.restating import is_echo, statements_of
from hermes_grid.text.words.sameness import loosely, wording
from hermes_grid.text.words.whole import holds_whole

_MOST_NAMED = 10


def to_be_purged(view: View, words: str) -> list[str]:
    """Lines for someone who is asked to agree."""
    lead = view.tree.say("This erases every undo record that holds the words, and these entries:")
    listed = list(map(_described, _doomed(view, checked_text(words))))
    return [lead, *(listed or [view.tree.say("  none")])]


def purge(view: View, words: str) -> Outcome:
    tree, words = view.tree, checked_text(words)
    with editing(view, "forget --purge") as change:
        doomed = _doomed(view, words)
        traces = Traces(tree, words, [entry for _, entry in doomed])
        _bridge(view, change, doomed)
        _erase(change, doomed, words)
        kept = kept_marks(change)
        save_marks(change, {key: e for key, e in kept.items() if not traces.are_in(", ".join(e.marks.cues))})
        unname_in_pointers(change, "\n".join([words, *(entry.in_full for _, entry in doomed)]))
        sync_blocks(view, change, only_existing=True)
        change.record.is_kept = False
        # The history goes first: if we are killed, the entry is still there to be purged again.
        dropped = traces.in_history()
        change.note(
            "Erased {entries}, the cache and {records}. This cannot be undone.",
            entries=Count(len(doomed), "entry", "entries"),
            records=Count(len(dropped), "undo record", "undo records"),
        )
        change.messages += map(verbatim, map(_described, doomed))
        linked = [file.path for file in view.files(kinds.LINKED)]
        left = traces.in_files(view.for_owner().listed_paths() + linked, change.edited())
        if not tree.dry_run:
            tree.layout.pass_over_messages(traces.are_in_message)
            for number in dropped:
                history.drop_record(tree.home, number)
    if not tree.dry_run:
        view.close()  # Windows cannot delete an open file
        traces.wipe_side_files(dropped)
    if left:
        listed = ", ".join(left[:_MOST_NAMED]) + (", …" if len(left) > _MOST_NAMED else "")
        change.note("The same text is still in: {listed}", listed=listed)
    return outcome(change)


def _doomed(view: View, words: str) -> list[tuple[str, Entry]]:
    """The one live entry that holds the words, its copies and earlier versions, and retired ones with them."""
    view.refresh_pages()
    everything = editable_entries(view, kinds.DOMAIN, kinds.PAGE, kinds.ARCHIVED, with_retired=True)
    holding = [pair for pair in everything if has_id(*pair, words) or holds_whole(pair[1].in_full, words)]
    retired = [pair for pair in holding if pair[1].is_superseded]
    if live := [pair for pair in holding if not pair[1].is_superseded]:
        found = matching(words, live)
        if len({(entry.topic, wording(entry.text)) for _, entry in found}) > 1:
            raise several_fit(view.tree, found)
        doomed = [*_copies_of(found[0][1], everything), *versions_before(view, found[0][1]), *retired]
        return list(dict.fromkeys(doomed))
    # A note that was forgotten first takes its versions along. A version in the middle goes alone.
    ends = [entry for _, entry in retired if not entry.marks.successors]
    retired = list(dict.fromkeys(retired + [pair for entry in ends for pair in versions_before(view, entry)]))
    # It may have been deleted by hand, or undone.
    if retired or Traces(view.tree, words, []).in_history():
        return retired
    for path, entry in view.all_entries(*NOT_EDITED):
        if holds_whole(entry.text, words):
            raise not_ours_to_edit(view.tree, path, entry)
    raise _no_whole_match(words, everything)


def _copies_of(chosen: Entry, everything: list[tuple[str, Entry]]) -> list[tuple[str, Entry]]:
    same, statements = wording(chosen.text), statements_of(chosen.text, chosen.topic)
    return [
        (path, entry)
        for path, entry in everything
        if (entry.topic == chosen.topic and wording(entry.text) == same) or is_echo(entry.text, statements)
    ]


def _no_whole_match(words: str, everything: list[tuple[str, Entry]]) -> NoMatchError:
    shown, loose = preview(words), loosely(words)
    if near := [pair for pair in everything if loose in loosely(pair[1].text)]:
        listed = "\n".join(map(_described, near[:_MOST_NAMED]))
        return NoMatchError(
            'no entry holds "{shown}" as whole words. If you mean one of these, give more of it:\n{listed}',
            shown=shown,
            listed=listed,
        )
    return nothing_holds(words)


def _described(placed: tuple[str, Entry]) -> str:
    path, entry = placed
    return f"  {path}:{entry.line}: {preview(masked(entry.in_full), 200)}"


def _bridge(view: View, change: Change, doomed: list[tuple[str, Entry]]) -> None:
    """The versions before an erased one lead past it."""
    beyond = {entry.key: entry.marks.successors for _, entry in doomed if entry.marks.successors}
    staying = [pair for pair in view.earlier_versions() if pair not in doomed] if beyond else []
    for path, entries in by_file(staying).items():
        changes = {}
        for entry in entries:
            keys = list(entry.marks.successors)
            for key in keys:
                keys += [later for later in beyond.get(key, ()) if later not in keys]
            if (left := tuple(key for key in keys if key not in beyond)) != entry.marks.successors:
                changes[entry] = entry._replace(marks=entry.marks._replace(successors=left))
        rewrite(change, path, changes)


def _erase(change: Change, doomed: list[tuple[str, Entry]], words: str) -> None:
    for path, entries in by_file(doomed).items():
        if path in change.tree.layout.entry_files:
            take_out_hot(change, path, entries)
        else:
            take_out(change, path, entries)
            notes = editable_notes(change, path)
            change.write(path, notes.without_empty_headings(lambda heading: holds_whole(heading, words)))
