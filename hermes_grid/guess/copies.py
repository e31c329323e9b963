"""The second versions that sync tools, file managers and editors make of a file. They never load."""

from __future__ import annotations

import re
from collections.abc import Collection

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
    rf"-(?:{_COMPUTER})(?:-\d+| \(\d+\))?",  # OneDrive
)
_COPY_ENDINGS = (
    *_CONFLICT_ENDINGS,
    r"_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+",  # git mergetool
    rf"(?: -)? (?:{_COPY})(?: ?\(\d+\)| ?\d+)?| ?的?(?:副本|拷贝) ?\d*",  # Finder, Windows
    rf" \((?:\w+ )?(?:{_COPY})(?: \d+)?\)",  # GNOME, KDE
    r" ?[(（]\d{1,2}[)）]",  # browsers, Google Drive
)
_COPY_ENDING = "|".join(_COPY_ENDINGS)
_CONFLICT_ENDING = "|".join(_CONFLICT_ENDINGS)
_ICLOUD_ENDING = r" [2-9]"
_BACKUP_ENDING = r"(?:\.md)?\.(?i:bak|backup|orig|old|tmp)[\d.-]*"
_COPY_BEGINNING = r"(?:Copy of |副本 ?)"
_WORKING_BEGINNING = r"[~#]"
_NOT_IN_A_SLUG = re.compile(r"[^a-z0-9-]")


def is_copy(path: str, paths: Collection[str]) -> bool:
    """A name alone proves nothing: the original must be among the `paths`, beside it."""
    # Elsewhere "Chapter 2" beside "Chapter" is more likely a page of its own.
    is_ours = path.startswith(("knowledge/domains/", "memories/")) or "/" not in path
    endings = (_COPY_ENDING, _ICLOUD_ENDING) if is_ours else (_COPY_ENDING,)
    return any(_has_original(path, paths, _COPY_BEGINNING, ending) for ending in endings)


def conflicts_with(path: str, paths: Collection[str]) -> str:
    """The original, if a sync tool made this copy because both had changed. A copy by hand may be far older."""
    return _original(path, paths, _CONFLICT_ENDING)


def is_backup(path: str, paths: Collection[str]) -> bool:
    is_lock_file = path.rpartition("/")[2].startswith("~$")
    return is_lock_file or _has_original(path, paths, _WORKING_BEGINNING, _BACKUP_ENDING)


def is_leftover(path: str, paths: Collection[str]) -> bool:
    is_plain = not _NOT_IN_A_SLUG.search(path.rpartition("/")[2].removesuffix(".md"))
    return not is_plain and (is_copy(path, paths) or is_backup(path, paths))


def _has_original(path: str, paths: Collection[str], beginning: str, ending: str) -> bool:
    folder, slash, name = path.rpartition("/")
    begun = re.match(beginning, name)
    return bool(begun and f"{folder}{slash}{name[begun.end() :]}" in paths) or bool(
        _original(path, paths, ending)
    )


def _original(path: str, paths: Collection[str], ending: str) -> str:
    stem, _, extension = path.rpartition(".")
    cuts = (at for at in range(path.rfind("/") + 2, len(stem)) if f"{stem[:at]}.{extension}" in paths)
    return next((f"{stem[:at]}.{extension}" for at in cuts if re.fullmatch(ending, stem[at:])), "")
