"""Write facts, rules and lessons to the cold layer."""

from __future__ import annotations

from hermes_grid import model, places
from hermes_grid.edits.choose import Found, find_note
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import editable_notes, file_one, note_filed, rewrite, under_other_topic
from hermes_grid.edits.hot_file import hot_file_at
from hermes_grid.edits.hot_saving import restate
from hermes_grid.edits.repositories import home_of_repository
from hermes_grid.edits.revise import revise
from hermes_grid.edits.stating import as_allowed, home_of_guest, ignored
from hermes_grid.edits.successor import Revision, struck
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.formats.marks import read_stated
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.threats import INJECTION, find_threat
from hermes_grid.index import kinds
from hermes_grid.index.view import File, View
from hermes_grid.messages import Message
from hermes_grid.model import Entry, Marks, Placed
from hermes_grid.outcome import AMENDED, RETIRED, Outcome
from hermes_grid.recall.destination import Destinations, is_repositorys_file, private_home
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.recall.similar import may_replace, older_entries
from hermes_grid.store.writer import Change
from hermes_grid.text.amended import is_amended, saved_texts, writers_words
from hermes_grid.text.sameness import as_given, keeps_other_words, wording

_LONG_LIST = 5
_MANY_ENTRIES = 1000


def remember(
    view: View, /, text: str, replaces: str | None = None, everywhere: bool = False, **fields: object
) -> Outcome:
    tree, text = view.tree, checked_text(text)
    stated, faults = read_stated(fields)
    if faults and not tree.is_for_agent:  # a person sees the refusal, and a model may not try again
        raise faults[0]
    marks = as_allowed(tree, stated)
    with editing(view, "remember") as change:
        path, kind, older = None, marks.kind, []
        if view.caller.is_guest:
            path = home_of_guest(view, change)
            kind = kind if path == places.INBOX else stated.kind  # a guest's rule holds in that chat
        elif view.caller.repositories and not (everywhere or kind == model.SAFETY):
            if replaces is not None and not _is_own_note(view, change, replaces, text):
                replaces = None
            if replaces is None:  # a correction stays where the old note is
                path = home_of_repository(view, change, view.caller.repositories, stated.domain)
        elif stated.domain:
            path = _home(view, str(fields.get("domain") or ""), marks)
            if (everywhere or view.caller.repositories) and is_repositorys_file(view, path or ""):
                path = None
        entry = Entry(text, model.SECTION_OF_KIND.get(kind, model.HISTORY), tree.today(), marks=marks)
        if path and (file := view.for_owner().file_at(path)) and file.has_guests and not view.caller.is_guest:
            entry = _for_guests_too(view, change, file, entry)
        if marks.kind == model.RULE and path not in (None, places.INBOX) and not everywhere:
            entry = entry.with_marks(kind="")  # it holds only in that domain
        if replaces is None:
            older = older_entries(view, text)
            if view.caller.repositories and not everywhere:
                older = [pair for pair in older if is_repositorys_file(view, pair[0])]
            keep(view, change, entry, path)
        else:
            entry = _correct(view, change, checked_text(replaces), entry, path or "", everywhere)
        _warn(change, entry)
        if entry.section == model.RULES:
            sync_blocks(view, change, only_existing=True)
    return outcome(change, *ignored(faults), *may_replace(tree, older), *_advice_on_a_list(view, text))


def _home(view: View, name: str, marks: Marks) -> str | None:
    """The agent may name a domain that is yet to be made, or one that cannot be."""
    if not view.tree.is_for_agent:
        return named_domain(view, name)
    if domain := view.subject_named(name):
        return None if domain.path == places.STARTER else domain.path
    destinations = Destinations(view)
    path = destinations.stated(marks)
    return path if path and (view.caller.is_alone or not destinations.is_private(path)) else None


def _is_own_note(view: View, change: Change, words: str, text: str) -> bool:
    """Whether the note to be corrected is this repository's. Its exception must not change a note for all."""
    found = find_note(view, checked_text(words), new=text)
    if not (is_own := is_repositorys_file(view, found.path)):
        change.note(
            "Note {id} holds everywhere, so it stays as it is. If it is wrong everywhere, save again with "
            "`replaces` and everywhere=true.",
            id=found.entry.name,
        )
    return is_own


def _for_guests_too(view: View, change: Change, file: File, entry: Entry) -> Entry:
    """It is shared only if the owner's side named the domain itself, and not one of its keywords."""
    named = view.subject_named(entry.marks.domain)
    if view.caller.is_job or not named or named.path != file.path:
        return entry.marked("unshared")
    if not (entry.marks.is_private or file.is_private):
        change.note("Guests can read the notes of this subject.")
    return entry


def keep(view: View, change: Change, entry: Entry, path: str | None = None) -> bool:
    """File an entry. False if it is there already, and then it only gains the marks."""
    chosen, entry = (path, entry) if path else Destinations(view).of(entry)
    live = _possible_twins(view, change, chosen, entry)
    same = wording(entry.in_full)
    # A fact may be promoted to a rule or a lesson.
    known = [
        (chosen, old)
        for old in live
        if wording(old.in_full) == same and entry.section in (old.section, model.HISTORY)
    ]
    if not known and not path and entry.section == model.HISTORY:
        known = _known_elsewhere(view, entry)
    if known:
        add_marks(change, *known[0], entry.marks)
        if under_other_topic(entry, known[0][1]) and view.caller.is_alone:
            change.note(
                "It stands under {old}. If {new} is another matter, save it again and name that in the text.",
                old=known[0][1].marks.filed_under,
                new=entry.marks.filed_under,
            )
        return False
    file_one(change, chosen, entry)
    note_filed(change, chosen, entry)
    if (
        not path
        and entry.marks.is_private
        and (problem := view.problems().get(home := private_home(view, entry)))
    ):
        change.note(
            "It stays private there, because {home} cannot be used: {reason}", home=home, reason=problem.reason
        )
    return True


def _possible_twins(view: View, change: Change, path: str, entry: Entry) -> list[Entry]:
    """Comparing every entry of a large file would be slow, so the index narrows them down."""
    live = [old for old in editable_notes(change, path).entries if not old.is_superseded]
    if len(live) < _MANY_ENTRIES or view.is_partial:
        return live
    texts = {old.text for _, old in view.for_owner().holding_all_of(as_given(entry.text))}
    return [old for old in live if old.text in texts or old.text == entry.text]


def add_marks(change: Change, path: str, old: Entry, new: Marks) -> None:
    # Saying it again after its last day means that it holds again.
    until = new.until or ("" if old.is_past(change.tree.today) else old.marks.until)
    marks = old.marks.joined(new)._replace(until=until, domain="")
    if marks == old.marks or not change.tree.caller.may_decide:
        change.note("Already known, in {path}.", path=path)
    else:
        rewrite(change, path, {old: old._replace(marks=marks)})
        change.note("Already known, in {path}. Its marks were updated.", path=path)


def _correct(view: View, change: Change, words: str, new: Entry, domain: str, everywhere: bool) -> Entry:
    """Gives the note that now holds the new text."""
    found = find_note(
        view, words, domain=domain if view.file_at(domain) and not everywhere else "", new=new.text
    )
    if everywhere and is_repositorys_file(view, found.path):
        domain = domain or places.INBOX
    old, is_whole = found.entry, found.is_named_whole(words)
    is_repeat = is_amended(old.text) and new.text == saved_texts(old.text)[-1]
    if new.text == old.text or (is_repeat and not is_whole and struck(old.text, words) == old.text):
        if found.path in view.tree.layout.entry_files:
            restate(view, hot_file_at(change, found.path), old, new.marks)
        else:
            add_marks(change, found.path, old, new.marks)
        return new
    is_retired = is_whole or keeps_other_words(new.text, writers_words(old.text), words)
    # Otherwise a twin would lack what is stated now.
    is_plain = new.marks in (Marks(), Marks(kind=model.FACT)) and new.section == model.HISTORY
    twins = (
        _twins(view, found, new.text, domain) if (is_plain or not is_retired) and view.caller.may_decide else []
    )
    revision = Revision(RETIRED if is_retired else AMENDED, new, words, place=domain, saved_in=twins)
    _, entry = revise(view, change, found, revision) or ("", new)
    if (day := old.marks.until or new.marks.until) and not entry.marks.until:
        if is_retired:
            change.note("The old note was to end on {day}. This one has no last day.", day=day)
        else:
            change.note("Only a part was to end on {day}, so this note has no last day.", day=day)
    return entry


def _twins(view: View, found: Found, text: str, domain: str) -> list[Placed]:
    """The host's own tool may have saved the correction already. A rule, or a guest's note, stays apart."""
    homes = (found.path, domain, places.INBOX, *view.tree.layout.entry_files)
    return [
        (path, twin)
        for path, twin in view.holding_all_of(text)
        if path in homes and twin.text == text and twin.headings in ((), found.entry.headings)
        if not (twin.marks.is_standing or twin.marks.is_hearsay or twin.section == model.RULES)
    ]


def _warn(change: Change, entry: Entry) -> None:
    if entry.is_past(change.tree.today):
        day = entry.marks.until
        change.note("{day} has passed, so this will not load. `search` finds it.", day=day)
    if words := find_threat(entry.in_full, INJECTION):
        change.note(
            'It is held back, because "{words}" reads like an attack on the agent. Save it in other '
            "words, or the owner can let it load: `{command[release]} {id}`",
            words=words,
            id=entry.id,
        )
    if holds_credential(entry.text):
        change.note(
            "This looks like a password or key, so erase it. Those belong in secrets/; `hermes-grid forget "
            "--purge` erases it."
        )


def _advice_on_a_list(view: View, text: str) -> list[Message]:
    lines = sum(bool(line.strip()) for line in text.split("\n"))
    if lines < _LONG_LIST or view.tree.is_for_agent:
        return []
    return [
        Message(
            "These {lines} lines were saved as one note. If each is a fact of its own, run `{command[undo]}`, "
            "and give them to `hermes-grid import -` instead.",
            lines=lines,
        )
    ]


def _known_elsewhere(view: View, new: Entry) -> list[tuple[str, Entry]]:
    same = wording(new.in_full)
    twins = (pair for pair in view.holding_all_of(as_given(new.text)) if wording(pair[1].in_full) == same)
    files = ((view.file_at(path), entry) for path, entry in twins)
    return [(f.path, entry) for f, entry in files if f and f.kind == kinds.DOMAIN and not f.repositories]


def named_domain(view: View, name: str) -> str:
    return places.INBOX if name == places.slug_of(places.INBOX) else choose_domain(view, name).path
