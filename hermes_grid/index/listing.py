"""List the files that count, each with a stamp that changes when the file does."""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from hermes_grid import guess, places
from hermes_grid.index import kinds, schema
from hermes_grid.store import own_files
from hermes_grid.store.tree import (
    PROGRAM_FOLDERS,
    Tree,
    is_never_notes,
    left_out_of,
    linked_folders,
    require_home,
)

UNKNOWN = 0  # a stamp that never matches, so the file is read again
DEEPEST = 100
_SKIPPED_FOLDERS = {*PROGRAM_FOLDERS, "__pycache__", "@eaDir", "#recycle", "#snapshot"}
_MARKDOWN = (".md", ".MD", ".Md")

TRUSTED_SECONDS = 5.0  # the longest that a turn can miss an edit
REPEAT_SECONDS = 3.0
# A quicker look is made for each turn. A slower one, as over a network, is not worth repeating unasked.
QUICK_SECONDS, _SLOW_SECONDS = 0.003, 1.0


class Listing:
    def __init__(self, tree: Tree, scope: str, outside_domains: list[str]) -> None:
        """`outside_domains` are files beyond the domains folder that hand-written rows lead to."""
        self.tree = tree
        self.scope = scope
        self.stamps: dict[str, int] = {}
        self.passed_over: list[str] = []  # hidden notes, and folders of programs or too deep
        self._outside_domains = outside_domains
        self._visited: set[tuple[int, int]] = set()
        self._left_out = {places.DOMAINS}
        if scope == schema.CORE:
            singles = [places.SETTINGS, *tree.layout.config_files, places.SOUL, places.INDEX, *outside_domains]
            for path in (*singles, tree.layout.memory_file, tree.layout.user_file):
                self._add_file(path)
            self._add_hot_marks()
            for folder in (places.DOMAINS, *tree.layout.note_folders):
                self._add_folder(folder)
            self._add_skills(places.SKILLS)
        elif scope == schema.LINKED:
            for folder in linked_folders(tree):
                self._left_out = left_out_of(tree, folder)
                self._add_folder(folder)
        elif scope == schema.COPIES:
            for path in copies_in(tree):
                self._add_file(path)
        else:
            for folder in (places.KNOWLEDGE, places.PROJECTS):
                self._add_folder(folder)
            for path in (places.INDEX, *outside_domains):
                self.stamps.pop(path, None)

    @property
    def digest(self) -> str:
        names = "\0".join(self.stamps).encode("utf-8", "surrogatepass")
        return f"{zlib.crc32(names)} {hash(tuple(self.stamps.values()))}"

    def kind_of(self, path: str) -> str:
        if self.scope in (schema.LINKED, schema.COPIES):
            return kinds.LINKED if self.scope == schema.LINKED else kinds.COPY
        if self.scope == schema.PAGES:
            return kinds.ARCHIVED if path.startswith(f"{places.ARCHIVE}/") else kinds.PAGE
        if path.startswith(f"{places.DOMAINS}/") or path in self._outside_domains:
            return kinds.DOMAIN
        if path in (self.tree.layout.memory_file, self.tree.layout.user_file):
            return kinds.HOT
        if path.startswith(f"{places.SKILLS}/"):
            return kinds.SKILL
        if path.partition("/")[0] in self.tree.layout.note_folders:
            return kinds.PAGE
        return kinds.SOUL if path == places.SOUL else kinds.OTHER

    def _add_file(self, path: str) -> bool:
        full = os.path.join(self.tree.home, path)
        try:
            self.stamps[path] = _stamp(os.stat(full))
        except OSError:
            if not os.path.islink(full):
                return False
            self.stamps[path] = -1  # listed, so that reading it can say what is wrong
        return True

    def _add_hot_marks(self) -> None:
        """They are read as a part of the hot files."""
        if self._add_file(places.HOT_MARKS):
            stamp = self.stamps.pop(places.HOT_MARKS)
            for path in filter(self.stamps.__contains__, self.tree.layout.entry_files):
                self.stamps[path] = hash((self.stamps[path], stamp)) or 1

    def _add_folder(self, folder: str) -> None:
        for item in self._items(folder):
            name = item.name
            path = f"{folder}/{name}"
            if name[0] == "." or name in _SKIPPED_FOLDERS:
                self._pass_over(path)
            elif path in self._left_out or f"{path}/" == places.DREAMS:
                continue
            elif path.endswith(_MARKDOWN):
                try:
                    self.stamps[path] = _stamp(item.stat())
                except OSError:
                    self._add_file(path)
            elif _is_folder(item) and not (self.scope == schema.LINKED and is_never_notes(name)):
                self._add_folder(path)

    def _add_skills(self, folder: str) -> None:
        for item in self._items(folder):
            is_skipped = item.name[0] == "." or item.name in _SKIPPED_FOLDERS
            if not is_skipped and _is_folder(item) and not self._add_file(f"{folder}/{item.name}/SKILL.md"):
                self._add_skills(f"{folder}/{item.name}")

    def _pass_over(self, path: str) -> None:
        name = path.rpartition("/")[2]
        if name in PROGRAM_FOLDERS or (name.endswith(_MARKDOWN) and not name.startswith(("._", ".#"))):
            self.passed_over.append(path)

    def _items(self, folder: str) -> Iterator[os.DirEntry[str]]:
        full = os.path.join(self.tree.home, folder)
        try:
            status = os.stat(full)
            identity = status.st_dev, status.st_ino
            if folder.count("/") > DEEPEST:
                self.passed_over.append(folder)
                return
            if status.st_ino and identity in self._visited:
                return
            self._visited.add(identity)  # links can form a loop
            with _scanning(full) as items:
                yield from list(items)
        except PermissionError:
            self.stamps[folder] = -1
        except OSError:
            if os.path.islink(full):
                self.stamps[folder] = -1


def all_paths(tree: Tree) -> dict[str, None]:
    """Every markdown file that is the tree's, with the copies and backups that lie beside them."""
    paths = [path for scope in (schema.CORE, schema.PAGES) for path in Listing(tree, scope, []).stamps]
    beside = [f"memories/{name}" for name in own_files.names_in(tree.home, "memories")]
    beside += [
        name for name in own_files.names_in(tree.home, "") if name.startswith(("SOUL", "MEMORY", "USER"))
    ]
    return dict.fromkeys(paths + [path for path in beside if path.endswith(".md")])


def copies_in(tree: Tree) -> list[str]:
    paths = all_paths(tree)
    return [
        path
        for path in paths
        if guess.copies.is_copy(path, paths, lambda each: own_files.load_text(tree.home, each))
    ]


def fingerprint(tree: Tree) -> str:
    """It changes whenever any of the files does."""
    return " ".join(Listing(tree, scope, []).digest for scope in (schema.CORE, schema.PAGES, schema.LINKED))


@contextmanager
def _scanning(folder: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Where the folder can be held open, each file's `stat` is spared the walk down its whole path."""
    with ExitStack() as closing:
        place: str | int = folder
        if os.scandir in os.supports_fd:
            place = os.open(folder, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0))
            closing.callback(os.close, place)
        yield closing.enter_context(os.scandir(place))


def _stamp(status: os.stat_result) -> int:
    # The change time and inode betray an edit that keeps the size and the modification time.
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)) or 1


def _is_folder(item: os.DirEntry[str]) -> bool:
    try:
        return item.is_dir()
    except OSError:
        return False


class _Look(NamedTuple):
    tree: Tree
    digest: str
    began: float


class LinkedLooks:
    """For one thread. It keeps nothing until it is switched on."""

    def __init__(self) -> None:
        self._is_on = False
        self._by_home: dict[str, _Look] = {}

    def switch_on(self) -> None:
        self._is_on = True

    def look(self, tree: Tree) -> Listing:
        began = time.time()  # not the monotonic clock, which may stand still while a laptop sleeps
        self._by_home.pop(tree.home, None)
        listing = Listing(tree, schema.LINKED, [])
        if self._is_on and listing.stamps and QUICK_SECONDS <= time.time() - began < _SLOW_SECONDS:
            self._by_home[tree.home] = _Look(tree, listing.digest, began)
        return listing

    def recent_digest(self, tree: Tree) -> str | None:
        look = self._by_home.get(tree.home)
        is_recent = look and 0 <= time.time() - look.began < TRUSTED_SECONDS
        return look.digest if look and is_recent and look.tree.settings.linked == tree.settings.linked else None

    def repeat(self) -> None:
        for look in list(self._by_home.values()):
            if abs(time.time() - look.began) >= REPEAT_SECONDS:
                self.look(look.tree)


linked_looks = LinkedLooks()


def note_folders(tree: Tree) -> list[str]:
    """Those in which an edit can matter, whether or not they exist yet."""
    require_home(tree)
    names = (places.KNOWLEDGE, places.PROJECTS, places.SKILLS, "memories", *tree.layout.note_folders)
    return list(map(tree.absolute, names))
