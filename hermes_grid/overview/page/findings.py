"""The findings of `check`, each with where it is and what stands there."""

from __future__ import annotations

import os
import re

from hermes_grid.health.check import RULES, check
from hermes_grid.health.finding import ADVICE, Finding
from hermes_grid.index.view import View
from hermes_grid.overview.page.files import Json, title_of
from hermes_grid.overview.page.notes import NoteCards
from hermes_grid.store import places

_OTHER_PLACE = re.compile(r"((?:knowledge/|memories/|MEMORY|USER)[^:\n]*?\.md):(\d+)")
_MAY_NEED_A_CHOICE = ("merge-markers", "conflict-copy")


def findings(view: View, cards: NoteCards) -> Json:
    faults = [finding for finding in check(view).findings if finding.severity != ADVICE]
    shown = (finding for finding in faults if not cards.withholds(_path_of(view, finding), finding.line))
    return {"findings": [_described(view, cards, finding) for finding in shown]}


def _path_of(view: View, finding: Finding) -> str:
    return places.as_shown(view.tree.home, finding.path).replace(os.sep, "/")


def _described(view: View, cards: NoteCards, finding: Finding) -> Json:
    path = _path_of(view, finding)
    spots = [
        (path, finding.line),
        *((other, int(line)) for other, line in _OTHER_PLACE.findall(finding.message)),
    ]
    has_fix = RULES[finding.rule].fix is not None or finding.rule == "no-separators"
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": path,
        "line": finding.line,
        "title": title_of(view, path),
        "message": finding.message,
        "notes": list(filter(None, (cards.at(*spot) for spot in spots))),
        "has_fix": has_fix and (finding.rule not in _MAY_NEED_A_CHOICE or "check --fix" in finding.message),
    }
