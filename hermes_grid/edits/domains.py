"""Add a domain, and change its front matter."""

from __future__ import annotations

from dataclasses import replace

from hermes_grid import model, places
from hermes_grid.edits.demote import unname_in_pointers
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import Filing, editable_notes, free_domain_path, rewrite, take_out
from hermes_grid.edits.relocate import relabel_checkpoints
from hermes_grid.edits.repositories import bind, unbind
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.work import ensure_project
from hermes_grid.errors import GridError, about
from hermes_grid.formats.header_edit import new_domain_text, with_field, with_item, without_item
from hermes_grid.formats.headers import is_usable_slug, read_domain, require_slug, slugify
from hermes_grid.formats.manifest import DomainEdit
from hermes_grid.formats.masking import glimpse
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message
from hermes_grid.model import Entry, Subject
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import private_home
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.recall.suggest import Suggestions, suggest
from hermes_grid.store.writer import Change
from hermes_grid.text.fold import fold
from hermes_grid.text.phrases import Said
from hermes_grid.text.plain import inert, one_line, preview
from hermes_grid.text.sameness import wording
from hermes_grid.text.vocabulary import is_everyday_keyword
from hermes_grid.text.yaml_edit import flow_list, scalar


def add_domain(view: View, slug: str, edit: DomainEdit, from_inbox: bool) -> Outcome:
    with editing(view, "domain add") as change:
        path = create_domain(view, change, slug, edit)
        _offer_inbox(view, change, path, from_inbox)
        if not (editable_notes(change, path).entries or view.tree.is_for_agent):
            change.note(
                'It is empty so far. Give it something to load: {command[remember]} "…" --domain {slug}',
                slug=slug,
            )
        sync_blocks(view, change)
    return outcome(change)


def add_titled(view: View, title: str, keywords: list[str], is_private: bool, is_shared: bool) -> Outcome:
    """For a person who gives only its name. With no keywords, that is one."""
    if view.subject_named(title := one_line(checked_text(title, Message("title")))):
        raise GridError('there is already one called "{title}". Choose another name.', title=preview(title))
    stem = title if is_usable_slug(slugify(title)) else "page"
    edit = DomainEdit(title, is_private, added={"keywords": keywords or [title]}, shared=is_shared)
    return add_domain(view, places.slug_of(free_domain_path(view.tree, stem)), edit, from_inbox=False)


def name_domain(view: View, name: str, keywords: list[str], title: str, rule: str, from_inbox: bool) -> Outcome:
    """For the agent, which may not know whether the domain exists. With no keywords, its name is one."""
    if not view.caller.is_alone_in_person:  # any other answer would tell whether a private domain has the name
        raise GridError("only the owner may add a subject, and not in a group. Save the fact with no subject.")
    edit = DomainEdit(title or None, added={"keywords": keywords}, rules=[rule] if rule else [])
    if domain := view.subject_named(name):
        if view.caller.repositories and view.is_of_another_repository(domain.path):
            raise GridError("that subject belongs to another repository. Choose another name.")
        return set_domains(view, {name: edit}, from_inbox)
    slug, edit = _as_new(name, edit)
    edit.bound = [view.tree.speaker.worktree] if view.caller.repositories else []
    return add_domain(view, slug, edit, from_inbox)


def _as_new(name: str, edit: DomainEdit) -> tuple[str, DomainEdit]:
    slug = name if "/" in name or "\\" in name else slugify(name)  # a path is refused, not repaired
    own = [] if is_everyday_keyword(name) else [name.replace("-", " ")]
    added = {"keywords": edit.added.get("keywords") or own}
    return slug, DomainEdit(edit.title or name, added=added, rules=edit.rules)


def set_domains(view: View, edits: dict[str, DomainEdit], from_inbox: bool = False) -> Outcome:
    with editing(view, "domain set") as change:
        for name, edit in edits.items():
            domain = choose_domain(view, name)
            if domain.path == places.INBOX:
                raise _reserved()
            apply_edit(change, domain, edit)
            if edit.private:
                unname_in_pointers(change, editable_notes(change, domain.path).text)
            if edit.shared:
                _share_entries(change, domain.path)
            if edit.title:
                relabel_checkpoints(view, change, domain.path, domain.slug, keep=(domain.slug, edit.title))
            if domain.path in change.edited():
                change.note("Updated {path}.", path=domain.path)
            if edit.shared is not None or edit.private:
                _note_readers(change, domain.path)
            if from_inbox or edit.added.get("keywords"):
                _offer_inbox(view, change, domain.path, from_inbox)
        sync_blocks(view, change)
        if not change.messages:
            change.note("Nothing to change.")
    return outcome(change)


def create_domain(view: View, change: Change, slug: str, edit: DomainEdit) -> str:
    path = places.domain_path(slug)
    require_slug(slug)
    if path == places.INBOX:
        raise _reserved()
    namesake = view.subject_named(slug)
    if change.read(path) is not None or (namesake and slugify(namesake.slug) == slugify(slug)):
        raise GridError(
            "the subject '{slug}' already exists. Change it with `hermes-grid domain set {slug}`.", slug=slug
        )
    if not edit.added.get("keywords"):
        raise GridError("the subject '{slug}' needs at least one keyword, or nothing could load it.", slug=slug)
    change.write(
        path,
        new_domain_text(slug if edit.title is None else one_line(checked_text(edit.title, Message("title")))),
    )
    keywords = preview(", ".join(edit.added["keywords"]))
    change.note("Created {path}. It loads when a message says: {keywords}", path=path, keywords=keywords)
    apply_edit(change, Subject(path, slug), edit)
    return path


def apply_edit(change: Change, domain: Subject, edit: DomainEdit) -> None:
    notes = editable_notes(change, domain.path)
    current, text = read_domain(domain.path, notes), notes.text
    title = current.title if edit.title is None else one_line(checked_text(edit.title, Message("title")))
    added = {name: _new_values(change, name, values) for name, values in edit.added.items()}
    removed = {
        name: [_present(current, domain, name, value) for value in edit.removed[name]] for name in edit.removed
    }
    with about(change.tree.absolute(domain.path)):
        if title != current.title:
            text = with_field(text, "title", scalar(title))
            text = text.replace(f"\n# {inert(current.title)}\n", f"\n# {inert(title)}\n", 1)
        for name, values in added.items():
            known = set(map(fold, current.own[name]))
            new = list({fold(value): value for value in values if fold(value) not in known}.values())
            if known:
                for value in new:
                    text = with_item(text, name, value)
            elif new:
                text = with_field(text, name, flow_list(new))
        for name, values in removed.items():
            for value in values:
                text = without_item(text, name, value)
        if edit.priority not in (None, current.priority):
            text = with_field(text, "priority", str(edit.priority))
        if edit.private not in (None, current.is_private):
            text = with_field(text, "private", str(edit.private).lower())
        is_shared = False if edit.private and edit.shared is None else edit.shared
        if is_shared and (current.is_private if edit.private is None else edit.private):
            raise GridError(
                "it is private, so it cannot be shared. First run `hermes-grid domain set {slug} --public`.",
                slug=domain.slug,
            )
        if is_shared not in (None, current.is_shared):
            text = with_field(text, "shared", str(is_shared).lower())
    change.write(domain.path, text)
    unbind(change, domain.path, edit.unbound)
    bind(change, domain.path, edit.bound)
    filing, rules = Filing(change), {wording(e.text) for e in notes.entries if e.section == model.RULES}
    for rule in (checked_text(rule, Message("rule")) for rule in edit.rules):
        if wording(rule) not in rules:
            filing.add(domain.path, Entry(rule, model.RULES))
    filing.save()


def _share_entries(change: Change, path: str) -> None:
    kept_back = [entry for entry in editable_notes(change, path).entries if entry.marks.is_unshared]
    if kept_back:
        rewrite(change, path, {e: e._replace(marks=e.marks._replace(is_unshared=False)) for e in kept_back})


def _note_readers(change: Change, path: str) -> None:
    notes = editable_notes(change, path)
    domain = read_domain(path, notes)
    live = (entry for entry in notes.entries if entry.section != model.LINKS and not entry.is_superseded)
    number = sum(not entry.marks.is_private for entry in live)
    if domain.is_shared:
        change.note(
            'Every guest can now read "{title}": {notes}, and any that you save there.',
            title=domain.title,
            notes=Count(number, "note", "notes"),
        )
    elif domain.is_private:
        change.note('"{title}" is private, for you alone.', title=domain.title)
    else:
        change.note('"{title}" is not shared.', title=domain.title)


def _new_values(change: Change, name: str, values: list[str]) -> list[str]:
    if name == "projects":
        return [ensure_project(change, value) for value in values]
    called = Message("skill") if name == "skills" else Message("keyword")
    texts = [one_line(checked_text(value, called)) for value in values]
    with_commas = [text for text in texts if name == "keywords" and not set(text).isdisjoint(",，、")]
    for text in with_commas:
        change.note(
            '"{text}" counts as one keyword, commas included. For several, give --keyword once for each.',
            text=glimpse(text),
        )
    return texts


def _present(current: Subject, domain: Subject, name: str, value: str) -> str:
    """The value as the header spells it."""
    spellings = (fold(one_line(value)), fold(f"{places.PROJECTS}/{value}/README.md"))
    if found := next((own for own in current.own[name] if fold(own) in spellings), None):
        return found
    if spellings[0] in map(fold, domain.by_hand.get(name, [])):
        raise GridError(
            "'{value}' comes from a row that you wrote in SOUL.md or {index}. Remove it there.",
            value=preview(value),
            index=places.INDEX,
        )
    raise GridError(
        "'{value}' is not among the {name} of {slug}. See `{command[domain show]} {slug}`.",
        value=preview(value),
        name=name,
        slug=domain.slug,
    )


def _offer_inbox(view: View, change: Change, path: str, is_wanted: bool) -> None:
    if places.INBOX in view.problems() or not view.caller.is_alone:
        return
    domain = read_domain(path, editable_notes(change, path))
    entries = [entry for entry in view.entries_of(places.INBOX) if is_about(entry, domain)]
    if not domain.is_private:
        entries = [entry for entry in entries if not (entry.marks.is_private or private_home(view, entry))]
    counted = Count(len(entries), "note", "notes")
    if entries and is_wanted:
        take_out(change, places.INBOX, entries)
        filing = Filing(change)
        for entry in entries:
            # A keyword chose it, which must not show it to guests.
            is_guess = view.tree.is_for_agent or domain.is_shared
            filing.add(path, entry.marked("unshared" if is_guess else "moved").out_of_inbox())
        filing.save()
        unname_in_pointers(change, "\n".join(entry.in_full for entry in entries))
        change.note("Moved {entries} here from the inbox.", entries=counted)
    elif entries:
        command = f"hermes-grid domain set {domain.slug} --from-inbox"
        if view.tree.is_for_agent:
            command = f'grid_domain_add(slug="{domain.slug}", from_inbox=true)'
        change.note(
            "The inbox has {entries} with these keywords. To move them here: {how}",
            entries=counted,
            how=command,
        )


def is_about(entry: Entry, domain: Subject) -> bool:
    message = Said(entry.in_full)
    return any(message.says(keyword, domain.own["not"]) for keyword in domain.own["keywords"])


def _reserved() -> GridError:
    return GridError(
        "'inbox' is reserved for notes that fit nowhere, and takes no keywords. Choose another name."
    )


def suggest_keywords(view: View, name: str | None, apply: bool) -> Suggestions:
    found = suggest(view, choose_domain(view, name) if name else None)
    edits = {slug: DomainEdit(added={"keywords": words}) for slug, words in found.keywords.items() if words}
    if not (apply and edits):
        return found
    set_domains(view, edits)
    return replace(found, applied=not view.tree.dry_run)
