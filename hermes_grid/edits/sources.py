"""Read a file or a folder that is to be imported, and keep a list of all that was not read."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from hermes_grid import places
from hermes_grid.edits.project_files import INSTRUCTIONS
from hermes_grid.errors import GridError, about
from hermes_grid.formats.exports import Export, json_in
from hermes_grid.formats.headers import read_domain, read_page
from hermes_grid.formats.lists import read_list, unwrapped
from hermes_grid.formats.marks import clean_cues
from hermes_grid.formats.masking import masked, without_key_bodies
from hermes_grid.formats.notes import Notes
from hermes_grid.guess.copies import is_leftover
from hermes_grid.guess.credentials import holds_credential
from hermes_grid.guess.lines import says_nothing
from hermes_grid.messages import Message
from hermes_grid.model import Entry
from hermes_grid.store.files import read_text
from hermes_grid.store.own_files import load_text
from hermes_grid.store.tree import PROGRAM_FOLDERS, VAULT_SETTINGS, Tree, is_never_notes, left_out_of, resolved
from hermes_grid.text.fold import squeeze
from hermes_grid.text.markdown import wikilink_targets
from hermes_grid.text.merge_markers import first_conflict
from hermes_grid.text.plain import preview, without_dreams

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
_MOST_NAMED = 20

READABLE = (".md", ".markdown", ".txt", ".json", ".jsonl", ".ndjson")
_OF_A_GRID = (f"{places.KNOWLEDGE}/", f"{places.PROJECTS}/")
_OF_OPENCLAW = ("MEMORY.md", "memory", "USER.md", "IDENTITY.md", places.SOUL)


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
    remarks: list[Message] = field(default_factory=list)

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
        text = without_dreams(without_key_bodies(text))
        plain = "\n".join(unwrapped(text.split("\n")))
        values = json_in(plain, is_certain=name.lower().endswith(READABLE[3:]))
        if values is None:
            self._add_list(name, text, siblings)
            return
        export = Export(plain, values, self.tree.today(), self.tree.day_of)
        self.documents.append(Document(name, export.entries))
        if export.unread:
            spots = named([spot or "{…}" for spot in export.unread])
            self.note(
                "{name}: not read, for lack of a field such as memory, content or text: {spots}",
                name=name,
                spots=spots,
            )

    def note(self, template: str, /, **values: object) -> None:
        self.remarks.append(Message(template, **values))

    def _add_folder(self, folder: str) -> None:
        choice = choose_files(self.tree, folder)
        siblings = set(choice.chosen)
        for name in choice.chosen:
            try:
                if choice.is_grid and name.startswith((f"{places.KNOWLEDGE}/", f"{places.PROJECTS}/")):
                    self._add_own_file(folder, name)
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

    def _add_own_file(self, folder: str, name: str) -> None:
        notes = Notes(without_key_bodies(self._text(folder, name)))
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
        listed = read_list(text, self.tree.today())
        entries = [entry for entry in listed.entries if not self._is_signpost(name, entry, siblings)]
        if siblings and (signposts := len(listed.entries) - len(entries)):
            self.note(
                "{name}: lines that only lead to other files were left out: {signposts}.",
                name=name,
                signposts=signposts,
            )
        if page.description and not entries:
            entries = [Entry(page.description)]
        elif entries and not holds_credential(page.description):
            cues = clean_cues([*entries[0].marks.cues, page.description, *page.tags])
            entries[0] = entries[0]._replace(marks=entries[0].marks._replace(cues=cues))
        is_profile = posixpath.basename(name) == "USER.md"
        entries = [e._replace(date=e.date or page.date, is_from_user_file=is_profile) for e in entries]
        # Among several files, a name tells one from another. That of a lone file is seldom chosen with care.
        titles = [*page.aliases[:1], listed.title, page.name.replace("_", " ") if siblings else ""]
        title = next((title for title in titles if title and not says_nothing(f"{title} md")), "")
        document = Document(name, entries, title, page.subject.is_private)
        self.documents.append(document._replace(is_titled_by_name=bool(title) and title not in titles[:-1]))
        if line := listed.guessed_title:
            words = preview(masked(line.text))
            self.note(
                '{name}:{number}: "{words}" was taken for a title, not a fact.',
                name=name,
                number=line.line,
                words=words,
            )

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
        text = read_text(self.tree.home, os.path.join(folder, name))
        if text is None:
            raise GridError("there is no such file or folder. Check the path.")
        return text


def named(names: list[str]) -> str:
    more = f", … (+{len(names) - _MOST_NAMED:,})" if len(names) > _MOST_NAMED else ""
    return ", ".join(preview(name, 200) for name in names[:_MOST_NAMED]) + more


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


class Choice(NamedTuple):
    """Paths inside the folder. One that ends in a slash stands for all below it."""

    chosen: list[str]
    others: list[str]
    is_grid: bool = False  # so its domains and pages can be taken over as they are


def choose_files(tree: Tree, folder: str) -> Choice:
    def has(name: str) -> bool:
        return os.path.exists(os.path.join(folder, name))

    is_grid, is_vault = has(places.DOMAINS), has(VAULT_SETTINGS)
    ours = _OF_A_GRID if is_grid else ()
    if has(places.MEMORY) or has(places.USER):
        return _among(tree, folder, (*places.ENTRY_LISTS, *ours))._replace(is_grid=is_grid)
    if _is_workspace(folder):
        # OpenClaw itself reads only markdown. The rest is its agent's state, prompts and logs.
        wanted = ("MEMORY.md", "USER.md", "memory/", *ours)
        return _among(tree, folder, wanted, (".md",))._replace(is_grid=is_grid)
    if any(map(has, INSTRUCTIONS)) and not (is_vault or has("MEMORY.md")):
        return _among(tree, folder, INSTRUCTIONS)
    return _among(tree, folder, ("",))


def is_kept_from_groups(path: str) -> bool:
    """OpenClaw's memory is, and a vault was never meant for them."""
    parts = path.split("/")
    above = ["/".join(parts[:length]) for length in range(len(parts), 1, -1)]
    is_in_vault = any(os.path.isdir(f"{folder}/{VAULT_SETTINGS}") for folder in above)
    is_memory = not {"MEMORY.md", "USER.md", "memory"}.isdisjoint(parts[-2:])
    return is_in_vault or any(map(_is_workspace, above[: 3 if is_memory else 1]))


def _is_workspace(folder: str) -> bool:
    return sum(os.path.exists(f"{folder}/{name}") for name in _OF_OPENCLAW) > 1


def _among(tree: Tree, folder: str, wanted: tuple[str, ...], endings: tuple[str, ...] = READABLE) -> Choice:
    paths = dict.fromkeys(_walk(folder, "", wanted, left_out_of(tree, folder)))
    choice = Choice([], [])
    for path in paths:
        is_note = (
            path.lower().endswith(endings)
            and places.DREAMS not in f"{folder}/{path}"
            and not is_leftover(path, paths, partial(load_text, folder))
        )
        if path not in (places.INDEX, places.STARTER) and not path.endswith(".lock"):
            (choice.chosen if is_note and path.startswith(wanted) else choice.others).append(path)
    return choice


def _walk(root: str, inside: str, wanted: tuple[str, ...], left_out: set[str]) -> Iterator[str]:
    try:
        items = sorted(os.scandir(os.path.join(root, inside)), key=lambda item: item.name)
    except OSError:
        yield inside
        return
    for item in items:
        path = inside + item.name
        leads_on = any(name.startswith(f"{path}/") for name in wanted)
        if item.name.startswith(".") and not leads_on:
            continue
        if not item.is_dir(follow_symlinks=False):
            if f"{root}/{path}" not in left_out:
                yield path
        elif item.name in PROGRAM_FOLDERS or is_never_notes(item.name) or f"{root}/{path}" in left_out:
            yield f"{path}/"
        elif leads_on or f"{path}/".startswith(wanted):
            yield from _walk(root, f"{path}/", wanted, left_out)
        else:
            yield f"{path}/"
