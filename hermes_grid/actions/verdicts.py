"""The owner's last word on what a note is. No tool of the agent offers it."""

from __future__ import annotations

from hermes_grid.actions.cold.filing import file_one, rewrite, take_out
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.hot.file import hot_file_at
from hermes_grid.actions.hot.kept_marks import keep_marks
from hermes_grid.actions.revising.choose import Found, NoMatchError, choose_entry, editable_entries, find_note
from hermes_grid.actions.revising.report import quoted
from hermes_grid.documents import hot, records
from hermes_grid.documents.records import Entry, Placed
from hermes_grid.errors import GridError
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.held_back import is_held_back
from hermes_grid.store import places
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import preview
from hermes_grid.text.signs import threats

_MOST_LISTED = 20
_MEANINGS = {
    records.SAFETY: ("a safety limit, and opens every conversation", "安全禁忌，每次对话开头都会带上"),
    records.RULE: ("a rule, and opens every conversation", "长期规则，每次对话开头都会带上"),
    records.FACT: ("a plain fact, and comes only when it fits a message", "普通的事实，提到时才会加载"),
}
_CHINESE_KINDS = {"安全": records.SAFETY, "禁忌": records.SAFETY, "规则": records.RULE, "事实": records.FACT}


def mark(view: View, words: str, kind: str) -> Outcome:
    kind = _CHINESE_KINDS.get(kind, kind.lower())
    if kind not in _MEANINGS:
        raise GridError(
            f"'{preview(kind)}' is no kind. Give fact, rule or safety, and then the note's words or id.",
            f"没有“{preview(kind)}”这种类型。请先写 事实、规则 或 禁忌，再写笔记里的字或它的编号。",
        )
    with editing(view, "mark") as change:
        found = find_note(view, checked_text(words))
        for path, entry in dict(found.copies).items():
            save_verdict(change, path, entry, as_kind(entry, kind))
        (english, chinese), name, text = _MEANINGS[kind], found.entry.id, quoted(view.tree, found.entry)
        change.note(f"Note {name} is now {english}:\n{text}", f"笔记 {name} 现在是{chinese}：\n{text}")
        if found.entry.section == records.RULES:
            sync_blocks(view, change, only_existing=True)
    return outcome(change)


def as_kind(entry: Entry, kind: str) -> Entry:
    """The owner vouches for what they make a rule, and ends every guess about what they call a fact."""
    if kind == records.FACT:
        plain = entry.with_marks(kind=kind, is_harmless=True)
        return plain.under(records.HISTORY) if entry.section == records.RULES else plain
    source = "" if entry.marks.is_hearsay else entry.marks.source
    return entry.with_marks(kind=kind, source=source, is_harmless=False)


def objection_to(tree: Tree, entry: Entry) -> str:
    """The words for which a note is held back."""
    if entry.is_suspect:
        return threats.find_threat(f"{entry.topic}\n{entry.text}", threats.INJECTION)
    if entry.marks.is_released or not tree.layout.strict_files:
        return ""
    # The plugin has Hermes scan what it sends, and as strictly as a hot file if it came from one.
    level = threats.MEMORY if entry.section == records.DEMOTED else threats.INJECTION
    return tree.layout.objection(entry.in_full, level)


def list_held_back(view: View) -> Outcome:
    tree, held = view.tree, _held_back(view)
    lines = [f"{entry.id}  {path}\n{quoted(tree, entry)}" for path, entry in held[:_MOST_LISTED]]
    advice = tree.say(
        f"Held back, since they read like attacks on the agent: {len(held)}. "
        "If you trust one, `hermes-grid release ID` lets it load.",
        f"有 {len(held)} 条像是对助手的恶意指令，暂不加载。"
        "确认哪条没问题，可用 `hermes-grid release 编号` 放行。",
    )
    nothing = tree.say("No note is held back.", "没有被扣下的笔记。")
    return Outcome([*lines, advice] if held else [nothing], [], None, dry_run=False)


def release(view: View, words: str) -> Outcome:
    words = checked_text(words)
    with editing(view, "release") as change:
        try:
            found = Found.among(view.tree, choose_entry(view.tree, words, _held_back(view)))
        except NoMatchError:
            raise GridError(
                f'no note with "{preview(words)}" is held back. `hermes-grid release` lists those that are.',
                f"被扣下的笔记里没有「{preview(words)}」。`hermes-grid release` 会列出所有被扣下的。",
            ) from None
        if places.is_linked(found.path):
            raise GridError(
                "hermes-grid does not edit a linked note. Reword it there, and it will load.",
                "hermes-grid 不会改动链接进来的笔记。请在原文件里换个说法，它就会加载。",
                found.entry.line,
            ).at(found.path)
        for path, entry in dict(found.copies).items():
            save_verdict(change, path, entry, entry.marked("released"))
        name, text = found.entry.id, quoted(view.tree, found.entry)
        change.note(
            f"Note {name} now loads like any other:\n{text}", f"笔记 {name} 已放行，会照常加载：\n{text}"
        )
    return outcome(change)


def _held_back(view: View) -> list[Placed]:
    view.refresh_pages()
    linked = [pair for pair in view.all_entries(kinds.LINKED) if is_held_back(*pair)]
    return linked + [
        pair for pair in editable_entries(view, kinds.DOMAIN, kinds.PAGE) if objection_to(view.tree, pair[1])
    ]


def save_verdict(change: Change, path: str, old: Entry, new: Entry) -> None:
    if path in change.tree.layout.entry_files:
        keep_marks(change, hot.under_topic(old), new.marks, hot_file_at(change, path).leaving(old).date)
    elif new.section == old.section:
        rewrite(change, path, {old: new})
    else:
        take_out(change, path, [old])
        file_one(change, path, new)
