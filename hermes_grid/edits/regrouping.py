"""Split a long domain by its topics, or join two. No note gains a reader or loses a rule that came with it."""

from __future__ import annotations

import re

from hermes_grid import model, places
from hermes_grid.edits.domains import apply_edit, create_domain
from hermes_grid.edits.editing import editing, outcome
from hermes_grid.edits.filing import (
    Filing,
    editable_notes,
    file_one,
    older_pages_of,
    relink_versions,
    require_no_twin,
    rewrite,
)
from hermes_grid.edits.hot_file import kept_marks, save_marks
from hermes_grid.edits.relocate import mend_references, movable, relabel_checkpoints
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.tidy_task import LONG_PAGE, declined_ids
from hermes_grid.errors import GridError, about
from hermes_grid.formats.headers import HEADER_LISTS
from hermes_grid.formats.manifest import DomainEdit
from hermes_grid.formats.marks import clean_topic
from hermes_grid.formats.notes import Notes, is_topic
from hermes_grid.formats.sections import entries_within, has_more_than_notes, own_spans, topic_spans, with_spans
from hermes_grid.index.view import View
from hermes_grid.messages import Count
from hermes_grid.model import Entry, Subject
from hermes_grid.outcome import Outcome
from hermes_grid.store.writer import Change
from hermes_grid.text.diff import cut_lines
from hermes_grid.text.fold import fold
from hermes_grid.text.front_matter import read_fields
from hermes_grid.text.vocabulary import is_everyday_keyword

_OUR_FIELDS = ("title", "priority", "private", "shared", *HEADER_LISTS)
_HEADER_COMMENT = re.compile(r"---\n(?:(?!---).*\n)*? *#")


def split(
    view: View,
    name: str,
    slug: str,
    title: str,
    sections: list[str],
    keywords: list[str],
    *,
    is_planned: bool = False,
) -> Outcome:
    with editing(view, "domain split") as change:
        domain = _regroupable(view, change, name, is_planned)
        notes, wanted = editable_notes(change, domain.path), set(map(fold, sections))
        topics = topic_spans(notes)
        if not wanted or not wanted <= {fold(topic) for topic, _ in topics}:
            names = list(dict.fromkeys(topic for topic, _ in topics)) or ["–"]
            raise GridError("name some of the topics of {slug}: {topics}", slug=domain.slug, topics=names)
        spans = [span for topic, span in topics if fold(topic) in wanted]
        entries, moving = notes.entries, entries_within(notes, spans)
        if is_planned:
            _require_worth_splitting(entries, moving)
            keywords = [word for word in keywords if not is_everyday_keyword(word)]
        edit = DomainEdit(
            title or slug, domain.is_private, added={"keywords": keywords}, shared=domain.is_shared
        )
        path = create_domain(view, change, slug, edit)
        change.write(path, with_spans(editable_notes(change, path), notes, spans))
        change.write(domain.path, cut_lines(notes.text, spans))
        placed = (entry for entry in editable_notes(change, path).entries if entry.marks.is_placed)
        rewrite(change, path, {entry: entry.marked("moved") for entry in placed})
        handed_over = [word for word in domain.own["keywords"] if fold(word) in map(fold, keywords)]
        if handed_over != domain.own["keywords"]:
            apply_edit(change, domain, DomainEdit(removed={"keywords": handed_over}))
        file_one(change, domain.path, Entry(f"[[{slug}]]", model.LINKS))
        change.note(
            "Moved {notes} there from {path}.", notes=Count(len(moving), "note", "notes"), path=domain.path
        )
        if any(map(_is_own_rule, set(entries) - set(moving))):
            change.note("Its rules stayed. Move any that the new page needs: `{command[move]}`.")
        sync_blocks(view, change)
    return outcome(change)


def _require_worth_splitting(entries: list[Entry], moving: list[Entry]) -> None:
    live = [entry for entry in entries if not entry.is_superseded]
    if len(live) <= LONG_PAGE or len(moving) == sum(bool(entry.marks.filed_under) for entry in live):
        raise GridError("only a long page is split, and some of its topics must stay.")
    if not all(entry.marks.filed_under for entry in moving):
        raise GridError("only the owner moves notes that were written by hand.")
    if any(map(_is_own_rule, live)):
        raise GridError("its rules would no longer come with the notes that leave.")


def _is_own_rule(entry: Entry) -> bool:
    """One that does not open every conversation."""
    return entry.section == model.RULES and not (entry.marks.is_standing or entry.is_superseded)


def join(view: View, name: str, into: str, *, is_planned: bool = False) -> Outcome:
    with editing(view, "domain join") as change:
        source, target = (_regroupable(view, change, each, is_planned) for each in (name, into))
        if source.path == target.path or _readers(source) != _readers(target):
            raise GridError("only two subjects with the same readers can be joined.")
        notes = editable_notes(change, source.path)
        by_hand = [entry for entry in notes.entries if entry.section == model.OTHER]
        if is_planned and (by_hand or any(map(_is_own_rule, notes.entries + view.entries_of(target.path)))):
            raise GridError("only the owner joins a page that has rules, or notes written by hand.")
        if older_pages_of(view.tree.home, source.path):
            raise _would_be_lost(source)
        if unknown := [field for field in read_fields(notes.text) if field not in _OUR_FIELDS]:
            raise GridError(
                "its header has fields that would be lost: {names}. Move those first.", names=unknown
            ).at(source.path)
        relabel_checkpoints(view, change, source.path, target.slug, keep=())
        _move_all(change, source, target.path)
        apply_edit(change, target, DomainEdit(added={field: source.all(field) for field in HEADER_LISTS}))
        view.refresh_pages()
        mend_references(view, change, source, target.slug)
        _rebind_hot_entries(view, change, source, target)
        change.write_bytes(source.path, None)
        change.note("Joined {path} into {new_path}.", path=source.path, new_path=target.path)
        sync_blocks(view, change)
    return outcome(change)


def _regroupable(view: View, change: Change, name: str, is_planned: bool) -> Subject:
    domain = movable(view, change, name)
    if domain.places or domain.path == places.STARTER:
        raise GridError("it belongs to a chat, a repository or hermes-grid itself.").at(domain.path)
    if is_planned and (domain.is_private or domain.is_shared or domain.path in declined_ids(view.tree.home)):
        raise GridError("only the owner splits or joins this one.")
    return domain


def _readers(domain: Subject) -> tuple[bool, bool]:
    return domain.is_private, domain.is_shared


def _would_be_lost(source: Subject) -> GridError:
    return GridError("it has comments or older pages, which would be lost. Move those first.").at(source.path)


def _move_all(change: Change, source: Subject, path: str) -> None:
    """Notes go to their sections and topics. What a person wrote stays together, under its page's title."""
    notes = editable_notes(change, source.path)
    by_hand = {entry for entry in entries_within(notes, own_spans(notes)) if entry.section == model.OTHER}
    ours = [entry for entry in notes.entries if entry not in by_hand]
    if has_more_than_notes(notes, own_spans(notes)) or _HEADER_COMMENT.match(notes.text):
        raise _would_be_lost(source)
    require_no_twin(change, path, ours)
    filing = Filing(change)
    for entry in map(Entry.in_our_section, ours):
        filing.add(path, entry if entry.section == model.LINKS else entry.marked("moved"))
    filing.save()
    rest = Notes(notes.without(ours))
    spans = own_spans(rest)
    if any(rest.lines[number].strip() for span in spans for number in range(*span)):
        title = next(filter(is_topic, map(clean_topic, [notes.title, source.title, f"{source.slug}.md"])))
        with about(source.path):
            change.write(path, with_spans(editable_notes(change, path), rest, spans, under=title))
        relink_versions(change, path, {e.key: e._replace(headings=(title, *e.headings)).key for e in by_hand})


def _rebind_hot_entries(view: View, change: Change, source: Subject, target: Subject) -> None:
    """Or the first of them to be demoted would start the domain again."""
    marks = dict(kept_marks(change))
    for key, entry in marks.items():
        if (
            entry.marks.domain
            and (named := view.subject_named(entry.marks.domain))
            and named.path == source.path
        ):
            marks[key] = entry.with_marks(domain=target.slug)
    save_marks(change, marks)
