"""File what was read, as one change."""

from __future__ import annotations

from collections import Counter

from hermes_grid.actions.cold.filing import Filing
from hermes_grid.actions.cold.remember import named_domain
from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import checked_text, editing, outcome
from hermes_grid.actions.importing.known import Known
from hermes_grid.actions.importing.reading import Document, Reading, named
from hermes_grid.documents import records
from hermes_grid.documents.notes import Notes
from hermes_grid.documents.records import Entry
from hermes_grid.errors import GridError, about
from hermes_grid.index.view import View
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import Destinations
from hermes_grid.store import places
from hermes_grid.store.writer import Change
from hermes_grid.text.plain import bullet, clip, count, one_line, preview
from hermes_grid.text.signs.credentials import credential_lines, holds_credential
from hermes_grid.text.signs.rules import urgency_of
from hermes_grid.text.signs.threats import INJECTION, find_threat
from hermes_grid.text.signs.urgency import RULE

_PROGRESS_STEP = 250
_LONGEST_HEADING = 120
_MOST_FILES_LISTED = 15


def import_path(view: View, path: str, domain: str | None) -> Outcome:
    reading = Reading(view.tree)
    reading.add_path(path)
    return _bring_in(view, reading, path, domain)


def import_text(view: View, text: str, domain: str | None) -> Outcome:
    reading, name = Reading(view.tree), view.tree.say("standard input", "标准输入")
    with about(name):
        reading.add_text(name, text, set())
    return _bring_in(view, reading, name, domain)


def _bring_in(view: View, reading: Reading, source: str, domain: str | None) -> Outcome:
    if not any(document.entries for document in reading.documents):
        causes = "".join(f"\n{remark}" for remark in reading.remarks)
        raise GridError(
            f"no facts were found. Give a list with one on each line, or a memory tool's export.{causes}",
            f"没有找到可导入的内容。请提供每行一条的列表，或记忆工具导出的文件。{causes}",
        ).at(source)
    with editing(view, "import") as change:
        work = _Import(view, change, named_domain(view, domain) if domain else "")
        work.run(reading.documents)
        if work.filed:
            sync_blocks(view, change, only_existing=True)
        work.note_totals(source)
    return outcome(change, *work.advice(), *reading.remarks)


class _Import:
    def __init__(self, view: View, change: Change, domain: str) -> None:
        self.change, self.tree, self.domain = change, view.tree, domain
        self.known, self.destinations, self.filing = Known(view), Destinations(view), Filing(change)
        self.filed = Counter[str]()
        self.repeats = self.rules = self.done = self.total = 0
        self.titles: list[str] = []
        self.recurring: set[str] = set()
        self.disputed: list[str] = []
        self.renamed: list[str] = []
        # Each holds places in the source.
        self.credentials: list[str] = []
        self.suspects: list[str] = []
        self.unwritable: list[str] = []
        self.retired_here: list[str] = []

    def run(self, documents: list[Document]) -> None:
        self.titles = [document.title for document in documents]
        self.recurring = _said_on_several_days(documents)
        self.total = sum(len(document.entries) for document in documents)
        for document in documents:
            is_archived = document.name.startswith(f"{places.ARCHIVE}/")  # and so must not begin to load
            if document.own_text and (is_archived or not self.domain):
                self._take_over(document)
            else:
                former_titles = self._former_titles(document)
                for entry in document.entries:
                    self._file(document, entry, former_titles)
        self.filing.save()

    def note_totals(self, source: str) -> None:
        change, total = self.change, self.filed.total()
        if total:
            change.note(f"Imported {count(total, 'fact')} from {source}:", f"已从 {source} 导入 {total} 条：")
        else:
            change.note(f"Nothing new in {source}.", f"{source} 里没有新内容。")
        listed = self.filed.most_common(_MOST_FILES_LISTED)
        change.record.notes += [f"  {number:,} → {path}" for path, number in listed]
        if rest := total - sum(number for _, number in listed):
            change.note(f"  {rest:,} → other files", f"  {rest:,} → 其他文件")
        if self.repeats:
            change.note(f"Already known: {self.repeats:,}.", f"已经记过的有 {self.repeats} 条。")

    def advice(self) -> list[str]:
        say, lines = self.tree.say, []
        if self.credentials:
            spots = ", ".join(self.credentials)
            english = f"Left out, since they look like passwords or keys, which belong in secrets/: {spots}"
            lines.append(say(english, f"这些像是密码或密钥，没有导入（它们应放在 secrets/ 里）：{spots}"))
        if spots := named(self.unwritable):
            english = f"Left out, since they hold bytes or markup that cannot be kept as a note: {spots}"
            lines.append(say(english, f"这些含有无法存成笔记的字节或标记，没有导入：{spots}"))
        if spots := named(self.suspects):
            english = f"Held back, since they read like attacks on the agent (`hermes-grid release`): {spots}"
            lines.append(
                say(
                    english,
                    f"这些像是对助手的恶意指令，已保存，但暂不发给助手（见 `hermes-grid release`）：{spots}",
                )
            )
        if texts := named(self.disputed):
            english = f"Retired there, but still loading here. If they are outdated, `forget` them: {texts}"
            lines.append(
                say(english, f"这些在来源里已经停用，在这里却仍会加载。如果过时了，请用 `forget` 忘掉：{texts}")
            )
        if spots := named(self.retired_here):
            english = f"Left out, since the same words were corrected or forgotten here: {spots}"
            lines.append(say(english, f"同样的内容在这里已被更正或忘掉，所以没有导入：{spots}"))
        if pairs := named(self.renamed):
            english = f"Taken to be renamed, so only their new facts came. If not, give each a # title: {pairs}"
            chinese = f"这些文件像是改过名，只导入了其中的新内容。如果不是，请给它们加上 # 标题：{pairs}"
            lines.append(say(english, chinese))
        if self.rules:
            english = (
                f"Worded as rules: {self.rules:,}. An imported note opens every conversation only once "
                "tidying or you call it a rule: `hermes-grid mark rule WORDS`."
            )
            chinese = (
                f"其中 {self.rules} 条像是规则。导入的笔记要经过整理，或由你确认，才会在每次对话开头带上："
                "`hermes-grid mark rule 词语`。"
            )
            lines.append(say(english, chinese))
        if self.filed and not self.tree.dry_run:
            lines.append(say("`hermes-grid undo` takes it all back.", "运行 `hermes-grid undo` 可以全部撤销。"))
        return lines

    def _former_titles(self, document: Document) -> list[str]:
        """It may have come before under another title, or under none."""
        former = self.known.former_title(document.entries)
        titles = [""] if len(self.titles) == 1 or former == "" else []
        if former and former not in self.titles and document.is_titled_by_name:
            self.renamed.append(f'{document.name} = "{former}"')
            titles.append(former)
        return titles

    def _file(self, document: Document, as_read: Entry, former_titles: list[str]) -> None:
        entry = _under_title(document.title, as_read)
        is_known = self.known.has(entry) or any(
            self.known.has(_under_title(title, as_read), exactly=True) for title in former_titles
        )
        if entry.date and entry.text in self.recurring and self.known.has_only_on_other_days(entry):
            is_known = False
        if not self._is_wanted(document, entry, is_known):
            return
        if entry.section not in (records.LESSONS, records.SUPERSEDED):
            entry = entry.under(records.HISTORY)
        path = self.domain
        if not path:
            path, entry = self.destinations.of(entry)
            entry = entry if path == places.INBOX else entry.marked("unshared")
        self._add(document, path, entry)

    def _take_over(self, document: Document) -> None:
        """A file of another tree keeps its place, and its entries their sections."""
        path = self._place_of(document)
        is_new = not self.tree.exists(path)
        # A new domain comes whole: two of them may each say "the port is 22".
        if is_new and path != places.INBOX:
            known = [entry for entry in document.entries if self.known.has_retired(entry)]
            self.retired_here += [f"{document.name}:{entry.line}" for entry in known]
        else:
            known = list(filter(self.known.has, document.entries))
        repeats = set(known)
        wanted = [e for e in document.entries if self._is_wanted(document, e, e in repeats, may_repeat=True)]
        if not is_new:
            for entry in wanted:
                self._add(
                    document, path, entry.under(records.HISTORY) if entry.section == records.OTHER else entry
                )
        elif wanted or not document.entries:
            text = Notes(document.own_text).without(list(set(document.entries) - set(wanted)))
            if holds_credential(text):  # in its header or a heading
                self.credentials.append(document.name)
            else:
                notes = Notes(text)
                listed = (
                    entry for entry in notes.entries if entry.section not in (records.LINKS, records.OPEN)
                )
                self.change.write(path, notes.with_rewritten({entry: _as_imported(entry) for entry in listed}))
                self.filed[path] += len(wanted)

    def _place_of(self, document: Document) -> str:
        """A domain may have been archived or renamed here since it last came."""
        path = document.name
        if self.tree.exists(path) or not path.startswith(places.DOMAINS):
            return path
        if self.tree.exists(archived := f"{places.ARCHIVE}/{places.slug_of(path)}.md"):
            return archived
        return self.known.renamed_domain(document.keywords, document.entries) or path

    def _is_wanted(self, document: Document, entry: Entry, is_known: bool, *, may_repeat: bool = False) -> bool:
        self._show_progress()
        place = f"{document.name}:{entry.line}"
        if holds_credential(entry.in_full):
            inner = credential_lines(entry.in_full)[0] - 1 if entry.end else 0
            self.credentials.append(f"{document.name}:{entry.line + inner}")
        elif is_known or (not may_repeat and self.known.is_repeat(entry)):
            self.repeats += 1
            if entry.is_superseded and self.known.still_believes(entry):
                self.disputed.append(f'"{preview(entry.text, 50)}"')
        elif not _can_be_kept(entry):
            self.unwritable.append(place)
        else:
            if find_threat(entry.in_full, INJECTION):
                self.suspects.append(place)
            return True
        return False

    def _add(self, document: Document, path: str, entry: Entry) -> None:
        if document.is_private and not self.destinations.is_private(path):
            entry = entry.marked("private")
        self.filing.add(path, _as_imported(entry))
        self.filed[path] += 1
        self.rules += bool(not entry.is_superseded and urgency_of(entry.in_full) == RULE)

    def _show_progress(self) -> None:
        self.done += 1
        is_due = self.done % _PROGRESS_STEP == 0 or self.done == self.total
        if self.tree.on_progress and self.total > _PROGRESS_STEP and is_due:
            self.tree.on_progress(self.done, self.total)


def _as_imported(entry: Entry) -> Entry:
    """A file cannot release its own notes."""
    return entry.marked(records.IMPORTED, without=["released"])


def _said_on_several_days(documents: list[Document]) -> set[str]:
    """Such words report an event, so on yet another day they are news."""
    dated = {(entry.text, entry.date) for document in documents for entry in document.entries if entry.date}
    return {text for text, days in Counter(text for text, _ in dated).items() if days > 1}


def _under_title(title: str, entry: Entry) -> Entry:
    names = dict.fromkeys(filter(None, [title, *entry.headings]))
    return entry._replace(headings=tuple(clip(one_line(name), _LONGEST_HEADING) for name in names))


def _can_be_kept(entry: Entry) -> bool:
    try:
        checked_text(entry.in_full)
    except GridError:
        return False
    return "\n" not in entry.text or [each.text for each in Notes(bullet(entry.text)).entries] == [entry.text]
