"""File what was read from elsewhere as one change, less what the tree holds already or has retired."""

from __future__ import annotations

from collections import Counter
from itertools import count

from hermes_grid import model, places
from hermes_grid.edits.demote import add_with_room
from hermes_grid.edits.editing import checked_text, editing, outcome
from hermes_grid.edits.filing import Filing, as_filed
from hermes_grid.edits.hot_file import HotFile
from hermes_grid.edits.known import Known
from hermes_grid.edits.project_files import is_projects_memory, repository_described
from hermes_grid.edits.remember import named_domain
from hermes_grid.edits.repositories import home_of_repository
from hermes_grid.edits.sources import Document, Reading, named
from hermes_grid.edits.sync import sync_blocks
from hermes_grid.edits.taking_back import name_of_import
from hermes_grid.errors import GridError, about
from hermes_grid.formats import hot
from hermes_grid.formats.masking import glimpse
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.credentials import credential_lines, holds_credential
from hermes_grid.guess.lasting import urgency_of
from hermes_grid.guess.threats import INJECTION, MEMORY, find_threat
from hermes_grid.guess.urgency import RULE
from hermes_grid.index import kinds
from hermes_grid.index.view import View
from hermes_grid.messages import Count, Message, verbatim
from hermes_grid.model import Entry
from hermes_grid.outcome import Outcome
from hermes_grid.recall.destination import Destinations
from hermes_grid.store.repository import address_of
from hermes_grid.store.writer import Change
from hermes_grid.text.dates import DATE
from hermes_grid.text.plain import bullet, one_line

_PROGRESS_STEP = 250
_MOST_FILES_LISTED = 15


def import_path(view: View, path: str, domain: str | None) -> Outcome:
    reading = Reading(view.tree)
    reading.add_path(path)
    described = () if domain else repository_described(path, [document.name for document in reading.documents])
    if not (domain or described) and is_projects_memory(path):
        reading.note(
            "Their repository was not found, so these notes load everywhere. To bind them, undo this, make a "
            "subject with `domain add --repository`, and import with --domain."
        )
    return _bring_in(view, reading, path, domain, described)


def import_text(view: View, text: str, domain: str | None) -> Outcome:
    reading, name = Reading(view.tree), view.tree.say("standard input")
    with about(name):
        reading.add_text(name, text, set())
    return _bring_in(view, reading, name, domain)


def _bring_in(
    view: View, reading: Reading, source: str, domain: str | None, repository: tuple[str, ...] = ()
) -> Outcome:
    if not any(document.entries for document in reading.documents):
        causes = "".join(f"\n{view.tree.say(remark)}" for remark in reading.remarks)
        raise GridError(
            "no facts were found. Give a list with one on each line, or a memory tool's export.{causes}",
            causes=causes,
        ).at(source)
    with editing(view, "import") as change:
        path = named_domain(view, domain) if domain else ""
        if repository:
            path = home_of_repository(view, change, repository)
            change.note(
                "These notes load in the repository {name}. To have them everywhere, import with --domain.",
                name=address_of(repository[0]),
            )
        known = Known(view, only_in=path if repository else "", also_in=path)
        is_restored = reading.is_own_export and not path and _is_new_home(view)
        change.record.origin = "" if is_restored else _free_name(view, source)
        work = _Import(view, change, path, known)
        work.run(reading.documents)
        if work.filed:
            sync_blocks(view, change, only_existing=True)
        work.note_totals(source)
    return outcome(change, *work.advice(is_for_repository=bool(repository)), *reading.remarks)


def _is_new_home(view: View) -> bool:
    files = view.files(kinds.HOT, kinds.DOMAIN, kinds.PAGE)
    return not any(file.size for file in files if file.path != places.STARTER)


def _free_name(view: View, source: str) -> str:
    name, taken = name_of_import(source), view.imports()
    return next(each for each in (name if n == 1 else f"{name}-{n}" for n in count(1)) if each not in taken)


class _Import:
    """With no `origin` it restores an export of ours, so the notes stay the user's own."""

    def __init__(self, view: View, change: Change, domain: str, known: Known) -> None:
        self.change, self.tree, self.domain = change, view.tree, domain
        self.view, self.origin = view, change.record.origin
        self.known, self.destinations, self.filing = known, Destinations(view), Filing(change)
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
        self.retired: list[str] = []

    def run(self, documents: list[Document]) -> None:
        self.titles = [document.title for document in documents]
        self.recurring = _said_on_several_days(documents)
        self.total = sum(len(document.entries) for document in documents)
        for document in documents:
            is_archived = document.name.startswith(f"{places.ARCHIVE}/")  # and so must not begin to load
            if document.own_text and (is_archived or not self.domain):
                self._take_over(document)
            elif not self.origin and self.tree.layout.entry_files:
                self._restore_hot(document)
            else:
                former_titles = self._former_titles(document)
                for entry in document.entries:
                    self._file(document, entry, former_titles)
        self.filing.save()

    def _restore_hot(self, document: Document) -> None:
        file = HotFile(self.change, user=document.name == places.USER)
        for entry in (entry for entry in document.entries if self._is_wanted(document, entry, is_known=False)):
            text = hot.as_entry(hot.under_topic(entry))
            if self.tree.layout.is_safe(text, MEMORY) and add_with_room(
                self.view, file, text, self._marked(entry)
            ):
                self.filed[file.path] += 1
            else:
                self._add(document, *self.destinations.of(entry.under(model.DEMOTED)))
        file.save()

    def note_totals(self, source: str) -> None:
        change, total = self.change, self.filed.total()
        if total or self.retired:
            change.note("Imported {facts} from {source}:", facts=Count(total, "note", "notes"), source=source)
        else:
            change.note("Nothing new in {source}.", source=source)
        listed = (+self.filed).most_common(_MOST_FILES_LISTED)
        change.messages += [verbatim(f"  {number:,} → {path}") for path, number in listed]
        if rest := total - sum(number for _, number in listed):
            change.note("  {rest:,} → other files", rest=rest)
        if self.repeats:
            change.note("Already known: {repeats:,}.", repeats=self.repeats)
        if self.retired:
            change.note(
                "Retired in the source, so they are kept and do not load: {number:,} ({spots})",
                number=len(self.retired),
                spots=named(self.retired),
            )
        if not self.origin:
            change.note("This home had no notes, so they are restored as your own.")

    def advice(self, *, is_for_repository: bool) -> list[Message]:
        lines = []
        if self.credentials:
            spots = ", ".join(self.credentials)
            lines.append(
                Message(
                    "Left out, since they look like passwords or keys, which belong in secrets/: {spots}",
                    spots=spots,
                )
            )
        if spots := named(self.unwritable):
            lines.append(
                Message(
                    "Left out, since they hold bytes or markup that cannot be kept as a note: {spots}",
                    spots=spots,
                )
            )
        if spots := named(self.suspects):
            lines.append(
                Message(
                    "Held back, since they read like attacks on the agent (`{command[release]}`): {spots}",
                    spots=spots,
                )
            )
        if texts := named(self.disputed):
            lines.append(
                Message(
                    "Retired there, but still loading here. If they are outdated, `forget` them: {texts}",
                    texts=texts,
                )
            )
        if spots := named(self.retired_here):
            lines.append(
                Message("Left out, since the same words were corrected or forgotten here: {spots}", spots=spots)
            )
        if pairs := named(self.renamed):
            lines.append(
                Message(
                    "Taken to be renamed, so only their new facts came. If not, give each a # title: {pairs}",
                    pairs=pairs,
                )
            )
        if self.rules and is_for_repository:
            lines.append(
                Message(
                    "Worded as rules: {rules:,}. Each comes when it fits. To have one open all work there: "
                    "`{command[mark]} rule WORDS`.",
                    rules=self.rules,
                )
            )
        elif self.rules:
            lines.append(
                Message(
                    "Worded as rules: {rules:,}. They come when a message fits them. To have one in every "
                    "conversation, give some of its words: `{command[mark]} rule WORDS`.",
                    rules=self.rules,
                )
            )
        if self.filed and self.origin and not self.tree.dry_run:
            lines.append(
                Message("`{command[import]} --undo {name}` takes it all back, now or later.", name=self.origin)
            )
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
        if entry.section not in (model.LESSONS, model.SUPERSEDED):
            entry = entry.under(model.HISTORY)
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
                self._add(document, path, entry.in_our_section())
        elif wanted or not document.entries:
            text = Notes(document.own_text).without(list(set(document.entries) - set(wanted)))
            if holds_credential(text):  # in its header or a heading
                self.credentials.append(document.name)
            else:
                notes = Notes(text)
                listed = (entry for entry in notes.entries if entry.section != model.LINKS)
                self.change.write(path, notes.with_rewritten({entry: self._marked(entry) for entry in listed}))
                self._count(document, path, wanted)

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
                self.disputed.append(f'"{glimpse(entry.text, 50)}"')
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
        self.filing.add(path, self._marked(entry))
        self._count(document, path, [entry])
        is_undecided = self.origin and not (entry.is_superseded or entry.marks.kind)
        self.rules += bool(is_undecided and urgency_of(entry.in_full) == RULE)

    def _count(self, document: Document, path: str, entries: list[Entry]) -> None:
        retired = [f"{document.name}:{entry.line}" for entry in entries if entry.is_superseded]
        self.filed[path] += len(entries) - len(retired)
        self.retired += retired

    def _marked(self, entry: Entry) -> Entry:
        """A file cannot release its own notes, nor overrule those that are here."""
        entry = as_filed(self.change, entry.marked(without=["released", "final"])).with_marks(
            domain=entry.marks.domain
        )
        return entry.with_marks(origin=self.origin).marked(model.IMPORTED) if self.origin else entry

    def _show_progress(self) -> None:
        self.done += 1
        is_due = self.done % _PROGRESS_STEP == 0 or self.done == self.total
        if self.tree.on_progress and self.total > _PROGRESS_STEP and is_due:
            self.tree.on_progress(self.done, self.total)


def _said_on_several_days(documents: list[Document]) -> set[str]:
    """Such words report an event, so on yet another day they are news."""
    dated = {(entry.text, entry.date) for document in documents for entry in document.entries if entry.date}
    return {text for text, days in Counter(text for text, _ in dated).items() if days > 1}


def _under_title(title: str, entry: Entry) -> Entry:
    """Headings that our own could not hold, or that would be read as the note's date, open its text."""
    entry = entry._replace(headings=tuple(dict.fromkeys(map(one_line, filter(None, [title, *entry.headings])))))
    if len(entry.topic) > model.LONGEST_TOPIC or (not entry.date and DATE.search(entry.topic)):
        return entry._replace(text=f"{entry.topic}:\n{entry.text}", headings=())
    return entry


def _can_be_kept(entry: Entry) -> bool:
    try:
        checked_text(entry.in_full)
    except GridError:
        return False
    return "\n" not in entry.text or [each.text for each in Notes(bullet(entry.text)).entries] == [entry.text]
