"""Read a file or a folder that is to be imported, and keep a list of all that was not read."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.edits.source_folders import READABLE, choose_files, is_kept_from_groups
from hermes_grid.errors import GridError, about
from hermes_grid.formats.exports import Export, is_understood, is_withdrawn, json_in
from hermes_grid.formats.headers import read_domain, read_page
from hermes_grid.formats.lists import POINTERS, read_list
from hermes_grid.formats.marks import clean_cues
from hermes_grid.formats.masking import masked, without_key_bodies
from hermes_grid.formats.notes import Notes
from hermes_grid.formats.other_tools import LeftOut
from hermes_grid.formats.own_export import read_export
from hermes_grid.formats.pasted import unwrapped
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.lines import says_nothing
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.store.files import read_bytes
from hermes_grid.store.tree import Tree, resolved
from hermes_grid.text.decode import Decoded
from hermes_grid.text.fold import squeeze
from hermes_grid.text.markdown import wikilink_targets
from hermes_grid.text.merge_markers import first_conflict
from hermes_grid.text.plain import preview

_NOT_LISTS = (
    ".csv",
    ".tsv",
    ".html",
    ".htm",
    ".rtf",
    ".xml",
    ".yaml",
    ".yml",
    ".pdf",
    ".docx",
    ".xlsx",
    ".zip",
)
_SIGNPOST = re.compile(r"\[[^\]\n]*\]\((?:\./)?([^)\n]+\.md)\)|@(\S+[./]\S+)$")
_CLAUDES_KIND = re.compile(r"^(?:user|feedback|project|reference)_")  # links to a file may leave it out
_MOST_NAMED, _FEW = 20, 5


class Document(NamedTuple):
    name: str  # for messages
    entries: list[Entry]
    title: str = ""  # what they are about
    is_private: bool = False
    own_text: str = ""  # if it is a domain or a page of another tree, whose path there is its name
    keywords: Sequence[str] = ()  # if it is such a domain
    is_titled_by_name: bool = False  # so its title changes when the file is renamed


@dataclass
class Reading:
    tree: Tree
    documents: list[Document] = field(default_factory=list)
    is_own_export: bool = False
    _remarks: list[Message] = field(default_factory=list)
    _left_out: dict[Message, list[str]] = field(default_factory=dict)  # places, by the reason
    _unread_fields: dict[str, None] = field(default_factory=dict)

    @property
    def remarks(self) -> list[Message]:
        """All that is in the source and in none of the documents."""
        remarks = [
            Message("Left out as {why}: {spots}", why=why, spots=named(list(dict.fromkeys(spots)), _FEW))
            for why, spots in self._left_out.items()
        ]
        if names := named(list(self._unread_fields)):
            remarks.append(Message("Fields that were not read: {names}", names=names))
        return remarks + self._remarks

    def add_path(self, path: str) -> None:
        full = resolved(self.tree, os.path.abspath(os.path.expanduser(path)))
        home = resolved(self.tree, ".")
        with about(path):
            if full == home or f"{full}/".startswith(f"{home}/{places.SECRETS}/"):
                raise GridError("this is part of the memory itself. Name a file or folder from elsewhere.")
            if os.path.isdir(full):
                self._add_folder(full)
            else:
                self._add_file(*posixpath.split(full), siblings=set())
        if is_kept_from_groups(full):
            self.documents = [document._replace(is_private=True) for document in self.documents]

    def add_text(self, name: str, text: str, siblings: set[str]) -> None:
        """`siblings` are the other files that are being imported."""
        if "\0" in text or name.lower().endswith(_NOT_LISTS):
            raise GridError(
                "only text, markdown and JSON can be imported. Copy the facts into a text file, one on "
                "each line."
            )
        _refuse_conflict(text)
        text = without_key_bodies(text)
        plain = "\n".join(unwrapped(text.split("\n")))
        values = json_in(plain, is_certain=name.lower().endswith(READABLE[3:]))
        if (files := read_export(text, values)) is not None:
            self.is_own_export = not siblings
            for path, content in files.items():
                self._add_own_text(path, content)
            return
        if values is None:
            self._add_list(name, text, siblings)
            return
        export = Export(plain, values, self.tree.today(), self.tree.day_of)
        self.documents.append(Document(name, export.entries))
        self._leave_out(name, export.left_out)
        self._unread_fields |= export.unread_fields
        if export.unread:
            spots = named([spot or "{…}" for spot in export.unread])
            self.note(
                "{name}: not read, for lack of a field such as memory, content or text: {spots}",
                name=name,
                spots=spots,
            )

    def note(self, template: str, /, **values: object) -> None:
        self._remarks.append(Message(template, **values))

    def _leave_out(self, name: str, lines: list[LeftOut]) -> None:
        for why, line in sorted(lines, key=lambda each: each[1]):
            self._left_out.setdefault(why, []).append(f"{name}:{line}")

    def _add_folder(self, folder: str) -> None:
        choice = choose_files(self.tree, folder)
        siblings = set(choice.chosen)
        for name in choice.chosen:
            try:
                if choice.is_grid and name.startswith(places.PAGE_FOLDERS):
                    self._add_own_text(name, without_key_bodies(self._text(folder, name)))
                else:
                    self._add_file(folder, name, siblings)
            except GridError as error:
                self.note("Not read: {reason}", reason=error.at(name).reason)
        _keep_linked_names(self.documents)
        if choice.others:
            self.note(
                "Not read, since they are not memories or not text: {others}. To bring in one of them, "
                "import it by its own path.",
                others=named(choice.others),
            )

    def _add_file(self, folder: str, name: str, siblings: set[str]) -> None:
        self.add_text(name, self._text(folder, name), siblings)

    def _add_own_text(self, name: str, text: str) -> None:
        notes = Notes(text)
        if name in places.ENTRY_LISTS:  # from an export
            entries = [entry._replace(is_from_user_file=name == places.USER) for entry in notes.entries]
            self.documents.append(Document(name, entries))
            return
        _refuse_conflict(notes.text)
        if not name.endswith(".md"):
            raise GridError("only markdown is taken from here. Copy it by hand.")
        is_domain = name.startswith(f"{places.DOMAINS}/")
        subject = read_domain(name, notes) if is_domain else read_page(name, notes).subject
        title = "" if name == places.INBOX else subject.title
        keywords = subject.all("keywords")
        self.documents.append(Document(name, notes.entries, title, subject.is_private, notes.text, keywords))

    def _add_list(self, name: str, text: str, siblings: set[str]) -> None:
        page = read_page(name, Notes(text))
        listed = read_list(name, text, self.tree.today())
        signposts = {entry for entry in listed.entries if self._is_signpost(name, entry, siblings)}
        entries = [entry for entry in listed.entries if entry not in signposts]
        self._leave_out(name, listed.left_out + [(POINTERS, entry.line) for entry in signposts])
        self._unread_fields |= {each: None for each in page.other_fields if not is_understood(each)}
        if page.description and not entries:
            entries = [Entry(page.description)]
        elif entries and not holds_credential(page.description):
            # In Claude Code's files it says when the notes hold.
            scope = (page.description,) if page.description and page.aliases else ()
            entries = [entry._replace(headings=scope + entry.headings) for entry in entries]
            cues = clean_cues([*entries[0].marks.cues, "" if scope else page.description, *page.tags])
            entries[0] = entries[0]._replace(marks=entries[0].marks._replace(cues=cues))
        if is_withdrawn(page.other_fields):
            entries = [entry.retired() for entry in entries]
        is_profile = posixpath.basename(name) == "USER.md"
        entries = [e._replace(date=e.date or page.date, is_from_user_file=is_profile) for e in entries]
        # Among several files, a name tells one from another. That of a lone file is seldom chosen with care.
        titles = [*page.aliases[:1], listed.title, page.name.replace("_", " ") if siblings else ""]
        title = next((title for title in titles if title and not says_nothing(f"{title} md")), "")
        if listed.title and listed.title.casefold() not in title.casefold():
            entries = [entry._replace(headings=(listed.title, *entry.headings)) for entry in entries]
        document = Document(name, entries, title, page.subject.is_private)
        self.documents.append(document._replace(is_titled_by_name=bool(title) and title not in titles[:-1]))

    def _is_signpost(self, name: str, entry: Entry, siblings: set[str]) -> bool:
        """A line of an index, or an @import, is of no use without its file."""
        link = _SIGNPOST.match(entry.text)
        target = link and (link[1] or link[2])
        if not link or "://" in str(target) or "\n" in entry.text:
            return False
        if posixpath.normpath(posixpath.join(posixpath.dirname(name), str(target))) in siblings:
            return bool(link[2]) or posixpath.basename(name) == "MEMORY.md"
        self.note(
            "{name}:{number} leads to {target}, which was not read. Import that too, or its whole folder.",
            name=name,
            number=entry.line,
            target=target,
        )
        return bool(link[2])

    def _text(self, folder: str, name: str) -> str:
        data = read_bytes(self.tree.home, os.path.join(folder, name))
        if data is None:
            raise GridError("there is no such file or folder. Check the path.")
        decoded = Decoded(data)
        if decoded.is_guessed:
            self.note(
                '{name} is not UTF-8, so its encoding was guessed: {encoding}. If "{sample}" is garbled, undo '
                "this, save the file as UTF-8 and import it again.",
                name=name,
                encoding=decoded.encoding.upper(),
                sample=preview(
                    next((line for line in masked(decoded.text).split("\n") if not line.isascii()), "")
                ),
            )
        return decoded.text


def named(names: list[str], most: int = _MOST_NAMED) -> str:
    more = f", … (+{len(names) - most:,})" if len(names) > most else ""
    return ", ".join(preview(name, 200) for name in names[:most]) + more


def _keep_linked_names(documents: list[Document]) -> None:
    """A file's title becomes its heading. If others link to it by its file name, that becomes a cue."""
    texts = (entry.text for document in documents for entry in document.entries)
    linked = {squeeze(target) for text in texts for target in wikilink_targets(text)}
    for name, entries, title, _, own_text, *_ in documents:
        stem = posixpath.basename(name).rpartition(".")[0]
        names = [each for each in (stem, _CLAUDES_KIND.sub("", stem)) if squeeze(each) != squeeze(title)]
        used = [each for each in names if squeeze(each) in linked]
        if entries and not own_text and used:
            cues = clean_cues([*entries[0].marks.cues, *used])
            entries[0] = entries[0]._replace(marks=entries[0].marks._replace(cues=cues))


def _refuse_conflict(text: str) -> None:
    if line := first_conflict(text):
        raise GridError(
            "a merge was left unfinished here. Keep the right version, then import again.", line=line
        )
