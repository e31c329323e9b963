"""Turn what the page asks for into one call."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from hermes_grid.errors import GridError
from hermes_grid.outcome import Outcome
from hermes_grid.paged import PagedGrid, Seen
from hermes_grid.store import places

_Value = TypeVar("_Value", str, int, bool)


def apply_edit(grid: PagedGrid, asked: dict[str, Any]) -> Outcome:
    def field(name: str, default: _Value) -> _Value:
        value = asked.get(name, default)
        if not isinstance(value, type(default)):
            raise _malformed()
        return value

    seen = Seen(field("path", ""), field("id", ""), field("seen", ""), field("line", 0))
    text, domain = field("text", ""), places.slug_of(field("domain", ""))
    kind = "safety" if field("safety", False) else "rule" if field("rule", False) else ""
    edits: dict[str, Callable[[], Outcome]] = {
        "correct": lambda: grid.correct_note(seen, text),
        "forget": lambda: grid.forget_note(seen),
        "move": lambda: grid.move_note(seen, domain),
        "pin": lambda: grid.pin_note(seen, field("pinned", True)),
        "mark": lambda: grid.mark_note(
            seen, [field("cues", "")], field("until", ""), kind, field("private", False)
        ),
        "teach": lambda: grid.add_cue(seen, text),
        "add": lambda: grid.remember(text, domain=domain),
        "add-keyword": lambda: grid.set_domain(domain, keywords=[text]),
        "remove-keyword": lambda: grid.set_domain(domain, remove_keywords=[text]),
        "close": lambda: grid.close_checkpoint(text),
        "fix": lambda: grid.fix(text, seen.path),
        "undo": lambda: grid.undo(field("change", 0)),
    }
    if (edit := edits.get(field("action", ""))) is None:
        raise _malformed()
    return edit()


def _malformed() -> GridError:
    return GridError("The page asked for something unknown. Reload it.")
