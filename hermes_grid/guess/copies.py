"""The second versions that sync tools, file managers and editors make of a file. They never load."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection

_CONFLICT = "(?i:conflict|konflikt|conflit)|冲突|衝突"
_COPY = "(?i:copy|kopie|copie|copia)|副本|拷贝|複本|コピー"
_COMPUTER = "(?:DESKTOP|LAPTOP)-[A-Z0-9]+|.*(?:-PC|MacBook(?:[- ](?:Pro|Air))?|iMac|Mac[- ]mini)"
# What each adds to the name of the original.
_CONFLICT_ENDINGS = (
    r"\.sync-conflict-.*",  # Syncthing
    # Dropbox, Nextcloud, Google Drive, Seafile, pCloud, Obsidian
    rf" ?[(（\[][^()（）]*(?:{_CONFLICT})(?:(?:ed)?[)）\]]|.*(?:\d|{_COPY})).*",
    r"_conflict-\d.*",  # ownCloud
    r"_.+_(?:Case|Upload|Download)?Conflict(?:_\d+)?",  # Synology
    r"\.(?i:conflict)\d*",  # Resilio, rclone
    r"[-_ ](?:NSConflict|冲突|衝突)(?:副本|文件|[-_ ]).*|.*的冲突副本.*",  # Nutstore, Baidu
)
_ONEDRIVE_ENDING = rf"-(?:{_COMPUTER})(?:-\d+| \(\d+\))?"
_COPY_ENDINGS = (
    *_CONFLICT_ENDINGS,
    r"_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+",  # git mergetool
    rf"(?: -)? (?:{_COPY})(?: ?\(\d+\)| ?\d+)?| ?的?(?:副本|拷贝) ?\d*",  # Finder, Windows
    rf" \((?:\w+ )?(?:{_COPY})(?: \d+)?\)",  # GNOME, KDE
)
_COPY_ENDING = "|".join(_COPY_ENDINGS)
_CONFLICT_ENDING = "|".join(_CONFLICT_ENDINGS)
_NUMBER_ENDING = r" ?[(（]\d{1,2}[)）]"  # browsers, Google Drive
_ICLOUD_ENDING = r" [2-9]"
_BACKUP_ENDING = r"(?:\.md)?\.(?i:bak|backup|orig|old|tmp)[\d.-]*"
_COPY_BEGINNING = r"(?:Copy of |副本 ?)"
_WORKING_BEGINNING = r"[~#]"
_NO_PAGES = ("MEMORY.md", "USER.md", "SOUL.md", "marks.md", "domain-index.md")
_NOT_IN_A_SLUG = re.compile(r"[^a-z0-9-]")


Read = Callable[[str], str]  # the text at a path, or nothing


def is_copy(path: str, paths: Collection[str], read: Read) -> bool:
    """The original must be among the `paths`. Where a person might choose that name, the text decides."""
    # Elsewhere "Chapter 2" beside "Chapter" is more likely a page of its own.
    is_ours = path.startswith(("knowledge/domains/", "memories/")) or "/" not in path
    doubtful = "|".join([_ONEDRIVE_ENDING, _NUMBER_ENDING, *[_ICLOUD_ENDING] * is_ours])
    says_so = _original(path, paths, _COPY_ENDING) or _original_after(path, paths, _COPY_BEGINNING)
    return bool(says_so) or _are_alike(path, _original(path, paths, doubtful), read)


def conflicts_with(path: str, paths: Collection[str], read: Read) -> str:
    """The original, if a sync tool made this copy because both had changed. A copy by hand may be far older."""
    original = _original(path, paths, _ONEDRIVE_ENDING)
    return _original(path, paths, _CONFLICT_ENDING) or (original if _are_alike(path, original, read) else "")


def is_backup(path: str, paths: Collection[str]) -> bool:
    is_lock_file = path.rpartition("/")[2].startswith("~$")
    return is_lock_file or bool(
        _original(path, paths, _BACKUP_ENDING) or _original_after(path, paths, _WORKING_BEGINNING)
    )


def is_leftover(path: str, paths: Collection[str], read: Read) -> bool:
    is_plain = not _NOT_IN_A_SLUG.search(path.rpartition("/")[2].removesuffix(".md"))
    return not is_plain and (is_copy(path, paths, read) or is_backup(path, paths))


def _are_alike(path: str, original: str, read: Read) -> bool:
    """Half the lines of the shorter one are in the other. No page is named after a hot file."""
    if not original or original.rpartition("/")[2] in _NO_PAGES:
        return bool(original)
    ours, theirs = (_lines_of(read(each)) for each in (original, path))
    return 2 * len(ours & theirs) >= max(min(len(ours), len(theirs)), bool(theirs))


def _lines_of(text: str) -> set[str]:
    """Less headings and rules, which unrelated pages have in common."""
    return {
        line.strip() for line in text.split("\n") if any(map(str.isalnum, line)) and not line.startswith("#")
    }


def _original_after(path: str, paths: Collection[str], beginning: str) -> str:
    folder, slash, name = path.rpartition("/")
    begun = re.match(beginning, name)
    original = f"{folder}{slash}{name[begun.end() :]}" if begun else ""
    return original if original in paths else ""


def _original(path: str, paths: Collection[str], ending: str) -> str:
    stem, _, extension = path.rpartition(".")
    cuts = (at for at in range(path.rfind("/") + 2, len(stem)) if f"{stem[:at]}.{extension}" in paths)
    return next((f"{stem[:at]}.{extension}" for at in cuts if re.fullmatch(ending, stem[at:])), "")
