"""Write facts, rules and lessons to the cold layer, and retire them."""

from __future__ import annotations

from hermes_grid.actions.choose import choose_domain, choose_entry, wording
from hermes_grid.actions.cold import editable_notes, file_one
from hermes_grid.actions.editing import Outcome, checked_text, editing, outcome
from hermes_grid.actions.hot_file import HotFile
from hermes_grid.actions.supersede import supersede_cold, supersede_hot
from hermes_grid.actions.sync import sync_blocks
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index import schema
from hermes_grid.index.queries import Index
from hermes_grid.index.term_tables import make_searchable
from hermes_grid.recall.fit import Filer
from hermes_grid.store import layout
from hermes_grid.store.writer import Change
from hermes_grid.text.credentials import holds_credential
from hermes_grid.text.plain import preview
from hermes_grid.text.terms import all_terms

SECTIONS = {"fact": records.HISTORY, "rule": records.RULES, "lesson": records.LESSONS}


def remember(index: Index, text: str, domain: str | None, kind: str, replaces: str | None) -> Outcome:
    text = checked_text(text)
    if kind not in SECTIONS:
        raise GridError("the kind must be fact, rule or lesson.", "类型只能是 fact、rule 或 lesson。")
    with editing(index, "remember") as change:
        path = _named_domain(index, domain) if domain else None
        section = SECTIONS[kind]
        old = None
        if replaces is not None:
            old_path, old = _supersede(index, change, checked_text(replaces), unless_it_says=text)
            # A correction takes the place of what it corrects.
            path = path or (old_path if old_path.startswith(layout.DOMAINS) else None)
            section = old.section if kind == "fact" and old.section in SECTIONS.values() else section
        keep(index, change, text, section, path)
        if holds_credential(text):
            change.note(
                "This looks like a password or key. Those belong in secrets/; `forget --purge` erases it.",
                "这看起来是密码或密钥，应该放在 secrets/ 里。可以用 `forget --purge` 彻底抹掉。",
            )
        if records.RULES in (section, old and old.section):
            sync_blocks(index, change, only_existing=True)
    return outcome(change)


def forget(index: Index, words: str) -> Outcome:
    words = checked_text(words)
    with editing(index, "forget") as change:
        if _supersede(index, change, words)[1].section in (records.RULES, records.LINKS):
            sync_blocks(index, change, only_existing=True)
    return outcome(change)


def keep(index: Index, change: Change, text: str, section: str, path: str | None = None) -> bool:
    """File an entry. False if it is there already."""
    chosen = path or Filer(index).destination(text)
    same = wording(text)
    held = (entry for entry in editable_notes(change, chosen).entries if wording(entry.text) == same)
    # A fact may be promoted to a rule or a lesson.
    is_here = any(
        e.section == section or (section == records.HISTORY and e.section != records.SUPERSEDED) for e in held
    )
    elsewhere = None if path or section != records.HISTORY else _known_elsewhere(index, text)
    if known := chosen if is_here else elsewhere:
        change.note(f"Already known, in {known}.", f"已经记过了，在 {known} 里。")
        return False
    file_one(change, chosen, section, text, dated=section != records.RULES)
    english, chinese = records.HEADINGS[section]
    change.note(
        f"Saved in {chosen}, under {english}: {preview(text)}",
        f"已存入 {chosen} 的“{chinese}”：{preview(text)}",
    )
    return True


def _known_elsewhere(index: Index, text: str) -> str | None:
    make_searchable(index, schema.DOMAIN)
    holders = index.holders("searchable", max(all_terms(text) or [text], key=len))
    files = index.files({number >> schema.FILE_SHIFT for number in holders})
    live = (
        n for n in holders if n & schema.POSITION and not n & schema.RETIRED and n >> schema.FILE_SHIFT in files
    )
    same = wording(text)
    for number, entry in index.entries(live).items():
        file = files[number >> schema.FILE_SHIFT]
        if file.kind == schema.DOMAIN and wording(entry.text) == same:
            return file.path
    return None


def _named_domain(index: Index, name: str) -> str:
    return layout.INBOX if name == layout.slug_of(layout.INBOX) else choose_domain(index, name)[1].path


def _supersede(index: Index, change: Change, words: str, unless_it_says: str = "") -> tuple[str, Entry]:
    tree = index.tree
    if not tree.shows_unasked:
        raise GridError("only the owner may retire an entry. Save the new fact without `replaces`.")
    copies = choose_entry(words, index.all_entries([schema.DOMAIN, *[schema.HOT] * (not tree.is_openclaw)]))
    if copies[0][1].text == unless_it_says:
        return copies[0]
    cold = [pair for pair in copies if pair[0] not in (tree.memory_file, tree.user_file)]
    supersede_cold(change, cold)
    for path, entry in (pair for pair in copies if pair not in cold):
        file = HotFile(change, user=path == tree.user_file)
        parts = [part for part in file.parts() if (part.topic, part.text) == (entry.topic, entry.text)]
        file.remove(parts)
        file.save()
        if parts and not cold:
            supersede_hot(index, change, entry.text, file.topic_of(parts[0]))
    return (cold or copies)[0]
