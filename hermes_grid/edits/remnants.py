"""Make a remnant whole again: the note as it was saved, with a Later line for each cut."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.choose import Found, quoted
from hermes_grid.edits.filing import editable_notes, take_out
from hermes_grid.edits.hot_file import hot_file_at
from hermes_grid.edits.revise import revise
from hermes_grid.edits.successor import Revision, struck
from hermes_grid.formats import hot
from hermes_grid.index.view import View
from hermes_grid.model import Entry, without_pin
from hermes_grid.outcome import RETIRED
from hermes_grid.recall.destination import is_private_entry
from hermes_grid.recall.remnants import LEAD, Cut, Remnant
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import is_amended, later_lines, with_later_line


def restore(view: View, change: Change, remnant: Remnant) -> None:
    path, old = remnant.path, remnant.entry
    new, keeps_place = Entry(_amended(view, remnant) + later_lines(old.text)), True
    if path in view.tree.layout.entry_files and not hot.is_pinned(old.text):
        left = hot_file_at(change, path).leaving(old)
        new, keeps_place = left._replace(text=new.text, section=model.DEMOTED), False
    revise(view, change, Found(path, old, [(path, old)]), Revision(RETIRED, new, keeps_place=keeps_place))
    for cut in remnant.cuts:
        _take_out_twin(view, change, cut)
    text = quoted(view.tree, new)
    change.note("In place of that piece stands:\n{text}", text=text)


def _take_out_twin(view: View, change: Change, cut: Cut) -> None:
    """The correction is a Later line now. A second copy could be corrected without it."""
    for path, twin in view.entries_keyed(cut.correction.key) if cut.correction else []:
        is_plain = twin.section == model.HISTORY and not (is_amended(twin.text) or twin.marks.is_standing)
        if is_plain and path.startswith(places.DOMAINS) and not is_private_entry(view, path, twin):
            take_out(change, path, [e for e in editable_notes(change, path).entries if e[:5] == twin[:5]])


def _amended(view: View, remnant: Remnant) -> str:
    tree, language = view.tree, view.tree.settings.language
    text = without_pin(remnant.original)
    if not text:  # to join them would be to guess what the note said
        first = remnant.cuts[0].withdrawn
        doubt = tree.say(
            'This may be only a piece of a note. Beside it was retired: "{first}" Ask the user.', first=first
        )
        return with_later_line(remnant.entry.text, tree.today(), doubt, language)
    # The withdrawn clause of a rule may hold the "not" that governs the others.
    for cut in (cut for cut in remnant.cuts if not (cut.is_rewrite or remnant.is_rule_or_limit)):
        words = cut.withdrawn.rstrip(".。")
        text = struck(text, words if words in text else LEAD.sub("", words, count=1))
    for cut in remnant.cuts:
        text = with_later_line(text, cut.day, _what_changed(view, cut), language)
    return text


def _what_changed(view: View, cut: Cut) -> str:
    say, copies = view.tree.say, view.entries_keyed(cut.correction.key) if cut.correction else []
    if cut.correction and any(
        not (new.is_superseded or is_private_entry(view, path, new)) for path, new in copies
    ):
        lead = say("Rewritten as: ") if cut.is_rewrite else ""
        return lead + without_pin(cut.correction.text)
    if cut.correction or not cut.withdrawn:
        return say("This note was rewritten, so any of it may be outdated.")
    return say('This part was withdrawn: "{withdrawn}"', withdrawn=cut.withdrawn)
