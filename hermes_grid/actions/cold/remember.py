"""Write facts, rules and lessons to the cold layer, and retire them."""

from __future__ import annotations

from hermes_grid.actions.choose import choose_entry, editable_entries, wording
from hermes_grid.actions.cold.filing import editable_notes, file_one
from hermes_grid.actions.cold.supersede import supersede_cold, supersede_hot
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import take_out_hot
from hermes_grid.documents import records
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import Destinations
from hermes_grid.recall.domain_info import choose_domain
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview
from hermes_grid.text.signs.credentials import holds_credential
from hermes_grid.text.words.terms import all_terms

SECTIONS = {"fact": records.HISTORY, "rule": records.RULES, "lesson": records.LESSONS}


def remember(view: View, text: str, domain: str | None, kind: str, replaces: str | None) -> Outcome:
    text = checked_text(text)
    if kind not in SECTIONS:
        raise GridError("the kind must be fact, rule or lesson.", "类型只能是 fact、rule 或 lesson。")
    with editing(view, "remember") as change:
        path = _named_domain(view, domain) if domain else None
        section = SECTIONS[kind]
        old = None
        if replaces is not None:
            old_path, old = _supersede(view, change, checked_text(replaces), unless_it_says=text)
            # A correction takes the place of what it corrects.
            path = path or (old_path if old_path.startswith(places.DOMAINS) else None)
            section = old.section if kind == "fact" and old.section in SECTIONS.values() else section
        keep(view, change, Entry(text, section, view.tree.today() if section != records.RULES else ""), path)
        if holds_credential(text):
            change.note(
                "This looks like a password or key. Those belong in secrets/; `forget --purge` erases it.",
                "这看起来是密码或密钥，应该放在 secrets/ 里。可以用 `forget --purge` 彻底抹掉。",
            )
        if records.RULES in (section, old and old.section):
            sync_blocks(view, change, only_existing=True)
    return outcome(change)


def forget(view: View, words: str) -> Outcome:
    words = checked_text(words)
    with editing(view, "forget") as change:
        if _supersede(view, change, words)[1].section in (records.RULES, records.LINKS):
            sync_blocks(view, change, only_existing=True)
    return outcome(change)


def keep(view: View, change: Change, entry: Entry, path: str | None = None) -> bool:
    """File an entry. False if it is there already."""
    text, section = entry.text, entry.section
    chosen = path or Destinations(view).of(entry)
    same = wording(text)
    held = (
        e for e in editable_notes(change, chosen).entries if wording(e.text) == same and not e.is_superseded
    )
    # A fact may be promoted to a rule or a lesson.
    is_here = any(section in (e.section, records.HISTORY) for e in held)
    elsewhere = None if path or section != records.HISTORY else _known_elsewhere(view, text)
    if known := chosen if is_here else elsewhere:
        change.note(f"Already known, in {known}.", f"已经记过了，在 {known} 里。")
        return False
    file_one(change, chosen, entry)
    english, chinese = records.HEADINGS[section]
    change.note(
        f"Saved in {chosen}, under {english}: {preview(text)}",
        f"已存入 {chosen} 的“{chinese}”：{preview(text)}",
    )
    return True


def _known_elsewhere(view: View, text: str) -> str | None:
    holders = view.note_postings(max(all_terms(text) or [text], key=len))
    same = wording(text)
    for posting, entry in view.entries_at(holders).items():
        if posting.file.kind == kinds.DOMAIN and wording(entry.text) == same:
            return posting.file.path
    return None


def _named_domain(view: View, name: str) -> str:
    return places.INBOX if name == places.slug_of(places.INBOX) else choose_domain(view, name).path


def _supersede(view: View, change: Change, words: str, unless_it_says: str = "") -> tuple[str, Entry]:
    tree = view.tree
    if not tree.shows_unasked:
        raise GridError("only the owner may retire an entry. Save the new fact without `replaces`.")
    copies = choose_entry(words, editable_entries(view, kinds.DOMAIN))
    if copies[0][1].text == unless_it_says:
        return copies[0]
    cold = [(path, entry) for path, entry in copies if path not in tree.layout.entry_files]
    supersede_cold(change, cold)
    for path, entry in copies:
        if path in tree.layout.entry_files:
            removed = take_out_hot(change, path, entry)
            if removed and not cold:
                supersede_hot(view, change, removed[0])
    return (cold or copies)[0]
