"""Rules on how text is stored as bytes."""

from __future__ import annotations

import os
from collections.abc import Iterator

from hermes_grid.health import example
from hermes_grid.health.finding import ERROR, Finding
from hermes_grid.health.fixes import RUN_FIX, RUN_FIX_ZH, Edit, Repair
from hermes_grid.health.rule import Problem, rule
from hermes_grid.health.survey import Survey
from hermes_grid.store import own_files, places
from hermes_grid.text.decode import Decoded


def _convert(repair: Repair) -> None:
    layout, change = repair.view.tree.layout, repair.change
    for path in (places.SOUL, layout.memory_file, layout.user_file):
        if not repair.is_due(path):
            continue
        form = change.form(path)
        change.write_bytes(path, form.as_plain_utf8())
        change.note(f"Saved {path} as plain UTF-8.", f"已把 {path} 转成普通的 UTF-8。")
        if form.is_guessed:
            name = form.encoding.upper()
            change.note(
                f"It was taken for {name}. Look it over, and if it is garbled run `hermes-grid undo`.",
                f"原文件是按 {name} 读的。请看一眼，如有乱码就运行 `hermes-grid undo`。",
            )


def _could_garble(finding: Finding) -> bool:
    return Decoded(own_files.load(*os.path.split(finding.path))).is_guessed


_CONVERT = Edit(_convert, needs_a_person=_could_garble)


@rule(
    "wrong-encoding",
    ERROR,
    "A hot file is not UTF-8, so Hermes cannot read it.",
    fails=example.write(places.MEMORY, "每天备份照片", encoding="gbk"),
    passes=example.write("knowledge/wiki/a.md", "备份照片", encoding="gbk"),
    fix=_CONVERT,
)
def wrong_encoding(survey: Survey) -> Iterator[Problem]:
    for path in (places.SOUL, *survey.hot_files):
        decoded = survey.decoded(path)
        if decoded and decoded.encoding != "utf-8":
            name = decoded.encoding.upper()
            english = f"It is saved as {name}, and Hermes reads only UTF-8. {RUN_FIX}"
            chinese = f"它是 {name} 编码，而 Hermes 只认 UTF-8。{RUN_FIX_ZH}"
            yield Problem(path, 1, english, chinese)


@rule(
    "byte-order-mark",
    ERROR,
    "A byte order mark hides the first entry of MEMORY.md or USER.md.",
    fails=example.write(places.MEMORY, "Tea is at four.", encoding="utf-8-sig"),
    passes=example.write(places.SOUL, "Be kind.", encoding="utf-8-sig") + example.SYNC,
    fix=_CONVERT,
)
def byte_order_mark(survey: Survey) -> Iterator[Problem]:
    for path in survey.hot_files:
        decoded = survey.decoded(path)
        if decoded and decoded.encoding == "utf-8" and decoded.mark:
            english = f"A byte order mark makes Hermes hide the first entry. {RUN_FIX}"
            chinese = f"文件开头的 BOM 会让 Hermes 屏蔽第一条。{RUN_FIX_ZH}"
            yield Problem(path, 1, english, chinese)
