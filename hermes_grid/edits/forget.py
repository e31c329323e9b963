"""Retire a whole note, unless the words may mean only a part of it."""

from __future__ import annotations

from hermes_grid import places
from hermes_grid.edits.choose import Found, NoMatchError, choose_entry, find_note, matching, quoted, several_fit
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.revise import not_ours_to_edit, revise
from hermes_grid.edits.successor import Revision
from hermes_grid.errors import GridError
from hermes_grid.guess.lasting import is_rule_or_limit
from hermes_grid.guess.restating import may_say_several_things
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Message
from hermes_grid.model import Placed
from hermes_grid.outcome import DEMOTED, RETIRED, Outcome
from hermes_grid.recall.versions import versions_before
from hermes_grid.store.tree import Tree

NOT_EDITED = (kinds.SOUL, kinds.SKILL, kinds.HOT, kinds.LINKED)  # for the most part


def forget(view: View, text: str, why: str = "wrong") -> Outcome:
    words = checked_text(text)
    with editing(view, "forget") as change:
        found = _meant(view, words)
        is_more = is_rule_or_limit(found.entry) or may_say_several_things(found.entry.text)
        if why == "room" and found.path not in view.tree.layout.entry_files:
            change.note("It takes up no room where it is, so it stays.")
        elif why != "room" and is_more and not found.is_named_whole(words):
            raise _only_a_part(view.tree, found)
        else:
            revise(view, change, found, Revision(DEMOTED if why == "room" else RETIRED))
    return outcome(change)


def _meant(view: View, words: str) -> Found:
    """A live note, else an earlier version, else a line of SOUL.md."""
    tree = view.tree
    try:
        return find_note(view, words)
    except NoMatchError:
        if versions := matching(
            words, (pair for pair in view.earlier_versions() if not pair[1].marks.is_settled)
        ):
            return _newest(view, versions)
    path, entry = choose_entry(tree, words, view.all_entries(*NOT_EDITED))[0]
    if path != places.SOUL:
        raise not_ours_to_edit(tree, path, entry)
    return Found(path, entry, [(path, entry)])


def _newest(view: View, versions: list[Placed]) -> Found:
    """Several versions of one note are no rivals, and all of them are meant."""
    for path, entry in sorted(
        versions, key=lambda pair: (pair[1].marks.retired_on, pair[1].start), reverse=True
    ):
        if set(versions) <= {(path, entry), *versions_before(view, entry)}:
            return Found(path, entry, [(path, entry), *versions])
    raise several_fit(view.tree, versions)


def _only_a_part(tree: Tree, found: Found) -> GridError:
    name = found.entry.name
    if tree.is_for_agent:
        whole = Message("call this tool with {id}", id=name)
        part = Message("remember what stays, with `replaces` set to {id}", id=name)
    else:
        whole = Message("{command[forget]} {id}", id=name)
        part = Message('{command[remember]} "what stays" --replaces {id}', id=name)
    if found.entry.is_superseded or found.path == places.SOUL:
        part = Message("save what stays, and then forget all of it")
    return GridError(
        "those words are only a part of note {id}, so nothing was changed:\n{text}\n"
        "To forget all of it: {whole}\nTo keep some of it: {part}",
        id=name,
        text=quoted(tree, found.entry),
        whole=whole,
        part=part,
    )
