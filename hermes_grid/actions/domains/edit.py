"""Add a domain, and change its front matter."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import Filing, editable_notes, rewrite, take_out
from hermes_grid.actions.cold.progress import ensure_project
from hermes_grid.actions.domains.relocate import relabel_checkpoints
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.pointer import unname_in_pointers
from hermes_grid.documents import records
from hermes_grid.documents.domain import read_domain
from hermes_grid.documents.domain_header import new_domain_text, with_field, with_item, without_item
from hermes_grid.documents.manifest import DomainEdit
from hermes_grid.documents.records import Entry, Subject
from hermes_grid.errors import GridError, about
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import private_home
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.store import places
from hermes_grid.store.slugs import require_slug, slugify
from hermes_grid.store.writer import Change
from hermes_grid.text.markup.yaml_edit import flow_list, scalar
from hermes_grid.text.plain import count, one_line, preview
from hermes_grid.text.words.fold import fold
from hermes_grid.text.words.phrases import Phrases
from hermes_grid.text.words.sameness import wording
from hermes_grid.text.words.vocabulary import is_everyday_keyword


def add_domain(view: View, slug: str, edit: DomainEdit, from_inbox: bool) -> Outcome:
    with editing(view, "domain add") as change:
        path = create_domain(view, change, slug, edit)
        _offer_inbox(view, change, path, from_inbox)
        if not (editable_notes(change, path).entries or view.tree.is_for_agent):
            change.note(
                f'It is empty so far. Give it something to load: hermes-grid remember "…" --domain {slug}',
                f'它还是空的。给它一点内容：hermes-grid remember "……" --domain {slug}',
            )
        sync_blocks(view, change)
    return outcome(change)


def name_domain(view: View, name: str, edit: DomainEdit, from_inbox: bool) -> Outcome:
    """For the agent, which may not know whether the domain exists. With no keywords, its name is one."""
    if not view.caller.is_alone_in_person:  # any other answer would tell whether a private domain has the name
        raise GridError("only the owner may add a domain, and not in a group. Save the fact with no domain.")
    if view.subject_named(name):
        return set_domains(view, {name: edit}, from_inbox)
    return add_domain(view, *_as_new(name, edit), from_inbox)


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
                change.note(f"Updated {domain.path}.", f"已更新 {domain.path}。")
            if edit.shared is not None:
                _note_readers(change, domain.path)
            if from_inbox or edit.added.get("keywords"):
                _offer_inbox(view, change, domain.path, from_inbox)
        sync_blocks(view, change)
        if not change.record.notes:
            change.note("Nothing to change.", "没有需要改的。")
    return outcome(change)


def create_domain(view: View, change: Change, slug: str, edit: DomainEdit) -> str:
    path = places.domain_path(slug)
    require_slug(slug)
    if path == places.INBOX:
        raise _reserved()
    namesake = view.subject_named(slug)
    if change.read(path) is not None or (namesake and slugify(namesake.slug) == slugify(slug)):
        raise GridError(
            f"the domain '{slug}' already exists. Change it with `hermes-grid domain set {slug}`.",
            f"域“{slug}”已经存在。要修改请用 `hermes-grid domain set {slug}`。",
        )
    if not edit.added.get("keywords"):
        raise GridError(
            f"the domain '{slug}' needs at least one keyword, or nothing could load it.",
            f"域“{slug}”至少要有一个关键词，否则永远不会被加载。",
        )
    change.write(
        path,
        new_domain_text(slug if edit.title is None else one_line(checked_text(edit.title, "title", "标题"))),
    )
    keywords = preview(", ".join(edit.added["keywords"]))
    change.note(
        f"Created {path}. It loads when a message says: {keywords}",
        f"已新建 {path}。消息里出现这些词就会加载：{keywords}",
    )
    apply_edit(change, Subject(path, slug), edit)
    return path


def apply_edit(change: Change, domain: Subject, edit: DomainEdit) -> None:
    notes = editable_notes(change, domain.path)
    current, text = read_domain(domain.path, notes), notes.text
    title = current.title if edit.title is None else one_line(checked_text(edit.title, "title", "标题"))
    added = {name: _new_values(change, name, values) for name, values in edit.added.items()}
    removed = {
        name: [_present(current, domain, name, value) for value in edit.removed[name]] for name in edit.removed
    }
    with about(change.tree.absolute(domain.path)):
        if title != current.title:
            text = with_field(text, "title", scalar(title))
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
                "it is private, so it cannot be shared. "
                f"First run `hermes-grid domain set {domain.slug} --public`.",
                f"它是私密的，不能共享。请先运行 `hermes-grid domain set {domain.slug} --public`。",
            )
        if is_shared not in (None, current.is_shared):
            text = with_field(text, "shared", str(is_shared).lower())
    change.write(domain.path, text)
    filing, rules = Filing(change), {wording(e.text) for e in notes.entries if e.section == records.RULES}
    for rule in (checked_text(rule, "rule", "规则") for rule in edit.rules):
        if wording(rule) not in rules:
            filing.add(domain.path, Entry(rule, records.RULES))
    filing.save()


def _share_entries(change: Change, path: str) -> None:
    kept_back = [entry for entry in editable_notes(change, path).entries if entry.marks.is_unshared]
    if kept_back:
        rewrite(change, path, {e: e._replace(marks=e.marks._replace(is_unshared=False)) for e in kept_back})


def _note_readers(change: Change, path: str) -> None:
    notes = editable_notes(change, path)
    domain = read_domain(path, notes)
    live = (entry for entry in notes.entries if entry.section != records.LINKS and not entry.is_superseded)
    number = sum(not entry.marks.is_private for entry in live)
    if domain.is_shared:
        change.note(
            f'Every guest can now read "{domain.title}": {count(number, "note")}, '
            "and any that are saved to it by name.",
            f"现在所有访客都能看到「{domain.title}」：现有的 {number} 条，以及日后指定存入这个域的笔记。",
        )
    else:
        change.note(f'"{domain.title}" is not shared.', f"「{domain.title}」没有共享。")


def _new_values(change: Change, name: str, values: list[str]) -> list[str]:
    if name == "projects":
        return [ensure_project(change, value) for value in values]
    names = ("skill", "技能名") if name == "skills" else ("keyword", "关键词")
    texts = [one_line(checked_text(value, *names)) for value in values]
    with_commas = [text for text in texts if name == "keywords" and not set(text).isdisjoint(",，、")]
    for text in with_commas:
        change.note(
            f'"{preview(text)}" counts as one keyword, commas included. '
            "For several, give --keyword once for each.",
            f"「{preview(text)}」连同标点算作一个关键词。想设多个的话，请每个词各写一次 --keyword。",
        )
    return texts


def _present(current: Subject, domain: Subject, name: str, value: str) -> str:
    """The value as the header spells it."""
    spellings = (fold(one_line(value)), fold(f"{places.PROJECTS}/{value}/README.md"))
    if found := next((own for own in current.own[name] if fold(own) in spellings), None):
        return found
    if spellings[0] in map(fold, domain.by_hand.get(name, [])):
        raise GridError(
            f"'{preview(value)}' comes from a row that you wrote in SOUL.md or {places.INDEX}. "
            "Remove it there.",
            f"“{preview(value)}”来自你在 SOUL.md 或 {places.INDEX} 里手写的那一行，请到那里删除。",
        )
    raise GridError(
        f"'{preview(value)}' is not among the {name} of {domain.slug}. "
        f"See `hermes-grid domain show {domain.slug}`.",
        f"{domain.slug} 的 {name} 里没有“{preview(value)}”。"
        f"可以用 `hermes-grid domain show {domain.slug}` 查看。",
    )


def _offer_inbox(view: View, change: Change, path: str, is_wanted: bool) -> None:
    if places.INBOX in view.problems() or not view.caller.is_alone:
        return
    domain = read_domain(path, editable_notes(change, path))
    entries = [entry for entry in view.entries_of(places.INBOX) if is_about(entry, domain)]
    if not domain.is_private:
        entries = [entry for entry in entries if not (entry.marks.is_private or private_home(view, entry))]
    number, english = len(entries), count(len(entries), "entry", "entries")
    if entries and is_wanted:
        take_out(change, places.INBOX, entries)
        filing = Filing(change)
        for entry in entries:
            # A keyword chose it, which must not show it to guests.
            is_guess = view.tree.is_for_agent or domain.is_shared
            filing.add(path, (entry.marked("unshared") if is_guess else entry).out_of_inbox())
        filing.save()
        unname_in_pointers(change, "\n".join(entry.in_full for entry in entries))
        change.note(f"Moved {english} here from the inbox.", f"已从收件箱搬来 {number} 条。")
    elif entries:
        command = f"hermes-grid domain set {domain.slug} --from-inbox"
        if view.tree.is_for_agent:
            command = f'grid_domain_add(slug="{domain.slug}", from_inbox=true)'
        change.note(
            f"The inbox has {english} with these keywords. To move them here: {command}",
            f"收件箱里有 {number} 条含这些关键词。要搬过来请运行：{command}",
        )


def is_about(entry: Entry, domain: Subject) -> bool:
    message = Phrases(entry.in_full)
    return any(message.says(keyword, domain.own["not"]) for keyword in domain.own["keywords"])


def _reserved() -> GridError:
    return GridError(
        "'inbox' is reserved for entries that fit nowhere, and takes no keywords. Choose another name.",
        "“inbox”专门存放无处归类的条目，不能设置关键词。请换个名字。",
    )
