"""Checks on files as files: whether they can be read, who may read them, and what they are called."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from hermes_grid.health.finding import Finding
from hermes_grid.health.hot_files import FIX
from hermes_grid.health.survey import Survey
from hermes_grid.store import own_files, places
from hermes_grid.store.slugs import is_slug, slugify
from hermes_grid.text.signs.credentials import holds_credential

_MERGE_MARKER = re.compile(r"^<{7}(?: .*)?$", re.MULTILINE)
_CODE_FENCE = re.compile(r"^```", re.MULTILINE)


def unreadable(survey: Survey) -> Iterator[Finding]:
    ours = set(survey.paths)
    for path, error in survey.problems.items():
        is_readable = survey.decoded(path) is not None
        if path in ours and not (is_readable and path == places.SOUL):
            rule = "broken-header" if is_readable else "unreadable-file"
            yield survey.finding(
                rule, path, error.line, error.english[0].upper() + error.english[1:], error.chinese
            )


def permissions(survey: Survey) -> Iterator[Finding]:
    if os.name == "posix":
        tree = survey.tree
        secrets = tree.absolute(places.SECRETS)
        if os.path.isdir(secrets) and os.stat(secrets).st_mode & 0o077:
            english, chinese = (
                "Other users of this computer may enter this folder.",
                "这台电脑的其他用户可以进入这个文件夹。",
            )
            yield survey.finding("open-vault", places.SECRETS, 1, f"{english} {FIX[0]}", chinese + FIX[1])
        # Hermes runs as whoever owns the files that only it writes.
        witnesses = (tree.absolute(name) for name in ("state.db", *tree.layout.config_files, ""))
        hermes = os.stat(next(filter(os.path.exists, witnesses)))
        for path in survey.paths:
            if path not in survey.problems and not _may_read(hermes, os.stat(tree.absolute(path))):
                command = f"chown {hermes.st_uid} FILE && chmod u+rw FILE"
                english = (
                    f"Hermes runs as user {hermes.st_uid}, "
                    f"who may not read this and would take it for empty. Run: {command}"
                )
                chinese = (
                    f"Hermes 以用户 {hermes.st_uid} 的身份运行，读不了这个文件，"
                    f"会把它当成空的。请运行：{command}"
                )
                yield survey.finding("hermes-cannot-read", path, 1, english, chinese)


def credentials(survey: Survey) -> Iterator[Finding]:
    for path in survey.paths:
        text = survey.own_text(path)
        for number, line in enumerate(text.split("\n") if holds_credential(text) else [], 1):
            if holds_credential(line):
                yield survey.finding(
                    "credential",
                    path,
                    number,
                    "This looks like a key or password, and notes are sent to the model. "
                    "Put it in secrets/, then erase it here with `hermes-grid forget --purge`.",
                    "这看起来是密钥或密码，而笔记会发给模型。请把它存进 secrets/，"
                    "再用 `hermes-grid forget --purge` 抹掉这里的。",
                )


def merge_markers(survey: Survey) -> Iterator[Finding]:
    for path in survey.paths:
        text = survey.text(path)
        markers = (found.start() for found in _MERGE_MARKER.finditer(text) if "\n>>>>>>>" in text)
        at = next((at for at in markers if len(_CODE_FENCE.findall(text, 0, at)) % 2 == 0), None)
        if at is not None:
            english = (
                "A merge was left unfinished. Keep the right version, and delete the <<<, === and >>> lines."
            )
            chinese = "这里有一次没做完的合并。请留下正确的版本，删掉 <<<、=== 和 >>> 那几行。"
            yield survey.finding("merge-markers", path, text.count("\n", 0, at) + 1, english, chinese)


def conflict_copies(survey: Survey) -> Iterator[Finding]:
    tree = survey.tree
    paths = survey.view.listed_paths()
    paths += [f"memories/{name}" for name in own_files.names_in(tree.home, "memories")]
    paths += [name for name in own_files.names_in(tree.home, "") if name.startswith(("SOUL", "MEMORY", "USER"))]
    for path in dict.fromkeys(paths):
        if path.endswith(".md") and places.is_copy(path):
            english = (
                "This is a second copy of a file, and never loads. "
                "Merge what you need into the original, and delete it."
            )
            yield survey.finding(
                "conflict-copy",
                path,
                1,
                english,
                "这是某个文件的副本，不会被加载。请把需要的内容并入原文件，再删掉它。",
            )


def names(survey: Survey) -> Iterator[Finding]:
    for name in own_files.names_in(survey.tree.home, places.DOMAINS):
        if name.endswith(".md.txt"):  # Notepad adds this, and Windows hides it
            english = f"Its name ends in .txt, so it never loads. Rename it to {name[:-4]}."
            chinese = f"文件名以 .txt 结尾，所以不会被加载。请改名为 {name[:-4]}。"
            yield survey.finding("file-name", f"{places.DOMAINS}/{name}", 1, english, chinese)
    for path in survey.paths:
        top, _, rest = path.partition("/")
        if top == places.KNOWLEDGE:
            name = rest.rpartition("/")[2][:-3]
        elif top == places.PROJECTS and rest.count("/") == 1 and rest.endswith("/README.md"):
            name = rest.partition("/")[0]
        else:
            continue
        if name != "README" and not all(map(is_slug, name.split("."))):
            better = slugify(name) or "notes"
            is_domain = path.startswith(f"{places.DOMAINS}/")
            remedy = f'hermes-grid domain rename "{name}" {better}' if is_domain else better
            english = (
                f"Names that are not lower-case with hyphens can clash between systems. Rename it: {remedy}"
            )
            yield survey.finding(
                "file-name",
                path,
                1,
                english,
                f"名称最好用小写加连字符，否则在不同系统间容易冲突。请改名：{remedy}",
            )


def _may_read(user: os.stat_result, file: os.stat_result) -> bool:
    """Root may read anything, but a file that nobody may read is a mistake all the same."""
    if user.st_uid == 0:
        return bool(file.st_mode & 0o444)
    bit = 0o400 if file.st_uid == user.st_uid else 0o040 if file.st_gid == user.st_gid else 0o004
    return bool(file.st_mode & bit)


CHECKS = (unreadable, permissions, credentials, merge_markers, conflict_copies, names)
