"""What `check --fix` may do: only what is safe, and never a judgement about content."""

from __future__ import annotations

import os
from collections.abc import Callable

from hermes_grid.actions.domains.sync import sync_blocks
from hermes_grid.actions.editing import editing
from hermes_grid.actions.hot.demote import demote_overflow
from hermes_grid.actions.hot.file import HotFile
from hermes_grid.errors import GridError
from hermes_grid.health.finding import Finding
from hermes_grid.index.view import View
from hermes_grid.store import own_files, places
from hermes_grid.store.tree import Tree
from hermes_grid.store.writer import Change
from hermes_grid.text.decode import Decoded

_Due = set[tuple[str, str]]  # rule and absolute path


def mend(view: View, findings: list[Finding]) -> list[str]:
    """All in one change, so that one `undo` takes it back. A fix that is refused does not stop the others."""
    due = {(finding.rule, finding.path) for finding in findings}
    fixes = [fix for rules, fix in _FIXES if any(rule in rules for rule, _ in due)]
    notes = _close_vault(view.tree) if any(rule == "open-vault" for rule, _ in due) else []
    while fixes:
        running = None
        try:
            with editing(view, "check --fix") as change:
                for running in fixes:
                    running(view, change, due)
                running = None
            return notes + (change.record.notes if change.record.steps else [])
        except GridError as error:
            notes.append(view.tree.say(f"Could not fix {error.english}", f"未能修复 {error.chinese}"))
            fixes = [fix for fix in fixes if running and fix is not running]
    return notes


def is_guessed(path: str) -> bool:
    """Whether converting the file could garble it, so that a person should be there to see the result."""
    return Decoded(own_files.load(*os.path.split(path))).is_guessed


def _convert(view: View, change: Change, due: _Due) -> None:
    tree = view.tree
    for path in (places.SOUL, tree.layout.memory_file, tree.layout.user_file):
        if {(rule, tree.absolute(path)) for rule in ("wrong-encoding", "byte-order-mark")} & due:
            form = change.form(path)
            change.write_bytes(path, form.as_plain_utf8())
            change.note(f"Saved {path} as plain UTF-8.", f"已把 {path} 转成普通的 UTF-8。")
            if form.is_guessed:
                name = form.encoding.upper()
                change.note(
                    f"It was taken for {name}. Look it over, and if it is garbled run `hermes-grid undo`.",
                    f"原文件是按 {name} 读的。请看一眼，如有乱码就运行 `hermes-grid undo`。",
                )


def _tidy(view: View, change: Change, due: _Due) -> None:
    for path in places.ENTRY_LISTS:
        if ("loose-separators", view.tree.absolute(path)) in due:
            HotFile(change, user=path == places.USER).save(tidy=True)
            change.note(f"Removed the blank space around § in {path}.", f"已去掉 {path} 里 § 前后的空白。")


def _demote(view: View, change: Change, due: _Due) -> None:
    demote_overflow(view, change)


def _sync(view: View, change: Change, due: _Due) -> None:
    # A block would make a SOUL.md that was lost look healthy.
    leave = places.SOUL if ("soul-reset", view.tree.absolute(places.SOUL)) in due else ""
    for path in sync_blocks(view, change, leave=leave):
        change.note(f"Updated the generated block in {path}.", f"已更新 {path} 里自动生成的部分。")


_FIXES: list[tuple[tuple[str, ...], Callable[[View, Change, _Due], None]]] = [
    (("wrong-encoding", "byte-order-mark"), _convert),
    (("loose-separators",), _tidy),
    (("memory-full", "over-limit"), _demote),
    (("stale-block", "private-in-hot"), _sync),
]


def _close_vault(tree: Tree) -> list[str]:
    path = tree.absolute(places.SECRETS)
    mode = os.stat(path).st_mode & 0o777
    if not tree.dry_run:
        os.chmod(path, 0o700)
    return [
        tree.say(
            f"Closed secrets/ to other users (its mode was {mode:o}).",
            f"已禁止其他用户进入 secrets/（原权限 {mode:o}）。",
        )
    ]
